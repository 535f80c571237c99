// What the parts of `agent build` share.
import { analyse } from "../../analyse/analyse.ts";
import { verify } from "../../guard/verify/verify.ts";
import type { BuildReport } from "../../model/build-report.ts";
import type { Config } from "../../model/config.ts";
import type { Analysis } from "../../model/report.ts";
import { describeStop, type Limits } from "../../system/watchdog.ts";
import type { Run } from "../engine/run.ts";
import { RunStopped } from "../engine/stopped.ts";
import type { Requirement } from "./requirements.ts";

export interface BuildOptions {
  config: Config;
  /** The whole text of the requirements' file. */
  page: string;
  requirements: Requirement[];
  rounds: number;
  unattended: boolean;
  diagnosticsFile: string;
  limits(): Limits;
  say(line: string): void;
}

export interface Step {
  title: string;
  requirements: string[];
}

export interface AcceptanceTest {
  requirement: string;
  file: string;
  name: string;
  repeat?: number;
  line?: number;
}

export interface Plan {
  design: string;
  steps: Step[];
  /** Requirements that hold already. They are in no step, and each step must keep them. */
  kept?: string[];
  tests: AcceptanceTest[];
  /** The text of each hidden file, by its path. */
  files: Record<string, string>;
  /** The project's own test files that fail with the stubs. */
  red: string[];
  /** With the stubs, the tests and their lock. */
  commit: string;
}

/** A `fake` passed, and was found to prove nothing. */
export type Result = "passed" | "failed" | "fake" | "no-result";

/** What `verify` and the reviewer made of one attempt at a step. */
export interface Judged {
  commit: string;
  /** For the builder. */
  objections: string[];
  review?: string;
  /** For the person alone, as they may quote a hidden test. */
  reasons: string[];
  /** One for each of the plan's tests. Absent where none ran. */
  results?: Result[];
  /** All that stands against it is a matter of judgment. */
  canAccept?: boolean;
  /** It passed our gates, and the reviewer gave no verdict. */
  isUnreviewed?: boolean;
}

/** Of work that a person may accept, though our own gates kept it from the reviewer. */
export const UNREAD = "No reviewer has read this attempt.";

export interface Built extends Step {
  /** Attempts after the first that our gates or the reviewer asked for. */
  repairs: number;
  /** How often a person sent it back at a gate. */
  revisions: number;
  outcome: "passed" | "accepted" | "failed";
  judged?: Judged;
}

/** All that has happened so far. The report is drawn from it, however the run ends. */
export interface Progress {
  /** The commit from which the run started. */
  base?: string;
  branch?: string;
  plan?: Plan;
  steps: Built[];
  gates: BuildReport["gates"];
  /** The director's questions, with a person's answers. */
  answers: { questions: string; answer: string }[];
  /** Why the run was given up. */
  failure?: string;
}

export interface Job extends BuildOptions {
  run: Run;
  progress: Progress;
  /** What runs the project's tests. */
  runners: string[];
  /** What a person wrote, for builders and reviewers. */
  notes: string[];
}

/** `verify --strict`, in a checkout of our own that holds the hidden tests. */
export async function verifyCommit(job: Job, commit: string, base: string): Promise<Analysis> {
  const { run, diagnosticsFile } = job;
  const limits = job.limits();
  const request = { root: run.root, commit, base, strict: true, accept: [], args: [], ours: [run.out] };
  const { evidence, stop } = await verify({ ...request, ...limits, diagnosticsFile, say: () => {} });
  // Code that hangs would hang again on each resume, so it goes back to its author.
  if (stop && stop !== "stall") throw new RunStopped(`the tests were stopped: ${describeStop(stop, limits)}`, stop);
  return analyse(evidence, { stop });
}
