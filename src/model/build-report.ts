// agent/build.json, the report of `agent build`.
import type { Verdict } from "./words.ts";

/** A `fake` passed, and proves nothing. A test is `not-built` until its requirement's step has been verified. */
export type TestResult = "passed" | "failed" | "no-result" | "fake" | "not-built";

export interface BuiltRequirement {
  id: string;
  text: string;
  /** From 1. */
  step?: number;
  /** The design says that it holds already. It is in no step, and its tests passed before the first. */
  isKept?: boolean;
  /** The worst of its tests'. */
  result: TestResult | "no-test";
  tests: { file: string; name: string; line?: number; result: TestResult }[];
}

export interface BuildReport {
  formatVersion: 1;
  verdict: Verdict;
  reasons: string[];
  warnings: string[];
  /** The commit from which the run started, and the branch that has its commits. */
  base?: string;
  branch?: string;
  requirements: BuiltRequirement[];
  steps: {
    title: string;
    requirements: string[];
    /** `accepted`: a person let it in over the objections. `no-result`: its tests pass, and the reviewer gave no verdict. */
    outcome: "passed" | "accepted" | "failed" | "no-result" | "not-built";
    repairs: number;
    revisions: number;
    commit?: string;
    /** It got in with no change to any file, and so has no commit. */
    isUnchanged?: boolean;
    objections: string[];
  }[];
  gates: { gate: string; answer: string; by: "person" | "unattended"; notes?: string[] }[];
  /** The director's questions, with a person's answers. */
  answers?: { questions: string; answer: string }[];
}
