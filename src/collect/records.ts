// What test processes tell the collector. Each appends JSON lines to its own log as things happen, because a killed
// process writes nothing at exit.
import type { IntSet } from "../model/int-set.ts";
import type { Contact, Scope, TestError, Timeout, Trace, TracedCall } from "../model/test-evidence.ts";
import type { Outcome } from "../model/words.ts";

/** A test file as the runner runs it: once in each of its projects. */
export interface Spec {
  file: string;
  project?: string;
}

export function specKey({ file, project }: Spec): string {
  return JSON.stringify([file, project ?? ""]);
}

/** The project under which a file's tests are listed when a later command of the test script runs it again. */
export const projectAgain = (project: string | undefined, command: number): string =>
  `${project ?? ""} (command ${command})`.trim();
export const isRunAgain = (project = ""): boolean => /\(command \d+\)$/.test(project);

export interface ExpectedTest {
  /** The runner's own, unique within the spec. */
  id: string;
  name: string;
  /** The test's own title, by which its place in the file is found. */
  title?: string;
  line?: number;
  skipped?: boolean;
}

export interface Result {
  outcome: Outcome;
  milliseconds?: number;
  flaky?: boolean;
  expectedFailure?: boolean;
  error?: TestError;
  /** An owner named in the test's metadata. */
  claim?: string;
}

/** A module's key, and the index of one of its probes or sites. */
export type Ref = [module: string, index: number];

export interface CheckTally {
  site: Ref;
  count: number;
  /** It looks like a tautology but was none: product code ran inside it, or it proved that a callback was reached. Or it looks weak, and asked for the truth of a boolean. */
  meaningful: boolean;
  swallowed: boolean;
}

/** Work is numbered within its log. Several records with one number add up. */
export interface Work {
  type: "work";
  id: number;
  kind: Scope["kind"] | "own" | "loading";
  hits: Record<string, IntSet>;
  checks: CheckTally[];
  contacts: Contact[];
  /** The folders of the processes and threads that it started. */
  children?: string[];
}

export interface RecordedCall extends TracedCall {
  /** For one that is `shared`: the test whose callback it came from. */
  site?: Ref;
}

export interface RecordedTrace extends Pick<Trace, "events" | "dropped"> {
  calls: RecordedCall[];
  callees: Ref[];
}

export interface TestEnd extends Result {
  type: "end";
  id: string;
  own: number;
  /** Ids of work that also counts for it. */
  shared: number[];
  /** Those of them that are the own work of tests above it. Their assertions and contacts are not its own. */
  parents?: number[];
  /** One of its subtests was skipped, so it did not get to do all that it stands for. */
  skippedSome?: boolean;
  /** Assertions that the runner counted beyond those in instrumented code. */
  unseenAssertions: number;
  /** The run bore out that its assertions examine only what it made itself. */
  ownValues?: boolean;
  /** The source files that are only there to serve tests. */
  serving?: string[];
  /** The `test(…)` call that it came from. */
  site?: Ref;
  timeout?: { kind: Timeout["kind"]; path: Ref[] };
  trace?: RecordedTrace;
}

export type LogRecord =
  /** From the process that plans the run: every test file that the runner knows, those that it is to run, and those left for another launch. */
  | { type: "specs"; all: Spec[]; selected: Spec[]; later?: Spec[] }
  /** The records that follow in this log are about this spec. `probed` is false where only outcomes follow. */
  | { type: "file"; spec: Spec; pid: number; probed: boolean }
  /** The process turns to another file, and will come back to this one. */
  | { type: "file-pause" }
  /** The runner's patterns take it in, and it holds no test: it is there for the others. */
  | { type: "support"; spec: Spec }
  | { type: "instrumented"; key: string }
  | { type: "expected"; tests: ExpectedTest[] }
  | { type: "start"; id: string }
  /** If this log stays silent for so long, its process is stuck where no probe can interrupt it. */
  | { type: "deadline"; milliseconds: number }
  | Work
  | TestEnd
  /** A limit of the data, which changes no verdict. */
  | { type: "note"; message: string }
  /** Files that the runner itself says it ran, but those known to hold probes. Each source among them must have registered. */
  | { type: "ran-plain"; paths: string[] }
  | { type: "leak"; id: string; what: string }
  /** The runner's last word on a test, which wins over the probe's. */
  | ({ type: "result"; spec: Spec; id: string; name: string } & Result)
  /** `loaded` has the keys of the product modules, and `unprobed` the paths of those that ran with no probes. */
  | { type: "file-end"; loaded: string[]; unprobed: string[]; read: string[] }
  | { type: "fault"; kind: "test-file" | "run" | "error"; spec?: Spec; message: string; line?: number };
