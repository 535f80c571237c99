// What the plugin writes. Paths are from the root, and work is numbered within its log. Work 0 is loading.
import type { Place } from "../../../model/primitives.ts";
import type { Contact } from "../../../model/test-evidence.ts";

export interface Failure {
  message: string;
  /** The project's own, innermost first. */
  frames: (Place & { name: string })[];
  /** Of a failed `==`, as they stand in the assertion. */
  sides?: [string, string];
}

/** Several records with one number add up. */
export interface WorkRecord {
  type: "work";
  id: number;
  /** Of the source. */
  lines: Record<string, number[]>;
  entered: [file: string, firstLine: number, name: string][];
  /** Of test code: one entry for each instruction that began a line, in the order in which they first did. */
  steps: [file: string, line: number, instruction: number, count: number][];
  /** Of test code: where an AssertionError came through. */
  failures: [file: string, line: number, count: number][];
  contacts: Contact[];
  /** As they were given to `open`. */
  read: string[];
  /** Another tracer took the plugin's place for a part of it, or it ran another version of the source. */
  isPartial: boolean;
}

export interface Expected {
  id: string;
  file: string;
  name: string;
  /** Where its function begins, decorators included. Null for a doctest, or a test that a library defines. */
  definition: Place | null;
}

export interface End {
  type: "end";
  id: string;
  /** Absent where the run was interrupted. */
  outcome?: "passed" | "failed" | "skipped";
  milliseconds: number;
  own: number;
  /** The work of its fixtures that outlive a test, and of those that run for every test. */
  shared?: number[];
  forAll?: number[];
  expectedFailure?: boolean;
  flaky?: boolean;
  skippedSome?: boolean;
  leaks: string[];
  error?: Failure;
}

export type PluginRecord =
  | WorkRecord
  | End
  | { type: "collecting" | "skipped-file"; file: string }
  /** `hasTests` is from before any are deselected. */
  | { type: "file"; file: string; work: number; isLeftOut: boolean; hasTests: boolean }
  | { type: "unloadable"; file: string; error: Failure }
  | { type: "expected"; tests: Expected[] }
  | { type: "start"; id: string }
  /** `stale` are the source files of which another version ran. */
  | { type: "finished"; stale: string[] };
