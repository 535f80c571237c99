// A change's diff as the dashboard's script reads it.
import type { WrittenTest } from "../model/change.ts";
import type { ChangedFile, Diff } from "../model/diff.ts";
import type { FunctionReport } from "../model/report.ts";

/** How many of a file's changed lines never ran, have a branch that was never taken, or have a surviving mutant. */
export interface Gaps {
  unrun: number;
  untaken: number;
  survived: number;
}

/** A test of the change, with its result on each side. One that fails on the new code is not tried on the old. */
export interface TriedTest extends Pick<WrittenTest, "file" | "name" | "line" | "atBase" | "failure"> {
  /** Index into the report's tests. */
  index?: number;
  kind?: WrittenTest["kind"];
  fails?: true;
}

export interface ChangedFunction extends Pick<FunctionReport, "name" | "line" | "endLine"> {
  /** Indexes into the diff's `tests`. Null where the evidence does not say which test entered what. */
  tests: number[] | null;
  /** Nothing executed it, though its one line is covered: declaring it ran. */
  isIdleOneLiner?: true;
}

export interface ShownFile extends ChangedFile {
  functions: ChangedFunction[];
  /** It was saved again while the tests ran, so their facts are about other lines. */
  outdated?: true;
  gaps: Gaps;
}

export interface ShownDiff extends Omit<Diff, "files"> {
  files: ShownFile[];
  tests: TriedTest[];
  /** False where the runs across base and branch were not made, so that no test is known to be new. */
  crossed: boolean;
}
