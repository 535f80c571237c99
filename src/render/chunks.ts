// What the dashboard's script reads. It comes in chunks, each gzipped apart, so that a view unpacks only what it shows.
import type { Run } from "../analyse/queries/line-index.ts";
import type { IntSet } from "../model/int-set.ts";
import type { Judgment } from "../model/judgments.ts";
import type { ReadJudgments } from "../model/judgments-file.ts";
import type { Mutant } from "../model/mutation.ts";
import type { Opinion } from "../model/opinion.ts";
import type { Count } from "../model/primitives.ts";
import type { Comparison, Finding, Report, TestReport } from "../model/report.ts";
import type { TestEvidence } from "../model/test-evidence.ts";
import type { Fate, State } from "../model/words.ts";
import type { FunctionRow } from "./function-rows.ts";
import type { ShownDiff } from "./shown-diff.ts";

/** Routes of the service that hosts the page, all on the page's own origin. */
export interface ServiceLinks {
  home?: { label: string; url: string };
  /** GET lists the marks; PUT and DELETE on `<marks>/<id>` change one. Without it, marks stay in the browser. */
  marks?: string;
  readOnly?: boolean;
  /** GET lists the share links, POST makes one. */
  shares?: string;
  /** DELETE on `<revoke>/<id>` revokes one. */
  revoke?: string;
  /** Sent with every request. */
  headers?: Record<string, string>;
}

/** A finding with its rule's words, so that the browser needs no list of rules. */
export interface ShownFinding extends Finding {
  title: string;
  /** Missing data blocks nothing, and is no mere warning either. */
  tone: "bad" | "lost" | "warn";
  label: string;
}

export type GoneFinding = ShownFinding & { fate: Fate };

export interface FileRow {
  path: string;
  state: State;
  lines: Count;
  branches: Count | null;
  owners: string[];
  /** Its functions are `count` in a row, from `first`. */
  functions: { first: number; count: number };
  /** The number of the `texts` chunk that holds it. */
  chunk: number;
}

export interface Core extends Pick<Report, "verdict" | "reasons" | "totals" | "waivers" | "patch"> {
  findings: ShownFinding[];
  baseline?: Omit<Comparison, "fixedFindings"> & { fixedFindings: GoneFinding[] };
  title: string;
  commit?: string;
  uncommitted?: true;
  source: boolean;
  /** Why the report is incomplete, where it is. */
  incomplete?: string;
  /** Whether the evidence says which test ran what. */
  perTest: boolean;
  files: FileRow[];
  /** Test files, with the number of the `texts` chunk that holds each. */
  testFiles: [path: string, chunk: number][];
  /** The keys of the change's edits that can be marked. */
  edits?: string[];
  judgments: Judgment[];
  judgmentsFile?: Omit<ReadJudgments, "judgments">;
  projectKey?: string;
  /** In milliseconds since 1970. */
  writtenAt?: number;
  opinions: Opinion[];
  service?: ServiceLinks;
}

export interface TestRow extends Omit<TestReport, "entered" | "outcome" | "timeout"> {
  /** Null where the input tells what it ran, but not how it ended. */
  outcome: TestEvidence["outcome"];
  milliseconds?: number;
  endLine?: number;
  /** Indexes into the functions. Null where the input has outcomes only. */
  entered: IntSet | null;
  traced?: true;
  /** It executed no assertion, and checks types. */
  types?: true;
}

export interface Coverage {
  covered: IntSet;
  missed: IntSet;
  loaded: IntSet;
  /** Lines with a branch that was not taken, and the keys of those. */
  partial: [line: number, total: number, untaken: string[]][];
  runs: Run[];
}

export interface TestDetail
  extends Pick<
    TestEvidence,
    "checks" | "contacts" | "leaks" | "error" | "timeout" | "trace" | "unreached" | "expectedFailure"
  > {
  /** Of its own text, where that is at hand. */
  fingerprint?: string;
}

/** One source or test file. */
export interface Text {
  path: string;
  /** Of the version that ran, where that is known. */
  hash?: string;
  source?: string;
  coverage?: Coverage;
  /** By index into the tests. */
  tests?: Record<number, TestDetail>;
}

export interface Chunks {
  core: Core;
  /** Only in the report of a change. */
  diff: ShownDiff;
  functions: FunctionRow[];
  tests: TestRow[];
  mutants: Omit<Mutant, "passedBy">[];
  [texts: `texts-${number}`]: Text[];
}
