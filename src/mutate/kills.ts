import { type Collected, type CollectRequest, collect } from "../collect/collect.ts";
import type { Start } from "../collect/detect/starts.ts";
import { capLeft } from "../collect/ending.ts";
import { methodOf } from "../collect/method.ts";
import { planSuites, type SuitesRequest } from "../collect/suites/plan-suites.ts";
import { combine } from "../model/combine.ts";
import type { Evidence } from "../model/evidence.ts";
import { unpack } from "../model/int-set.ts";
import type { Mutant } from "../model/mutation.ts";
import type { Stop } from "../model/words.ts";
import { hasScript } from "../source/kinds.ts";
import { mutate } from "./mutate.ts";
import { scopeOfFunctions } from "./plan/scope.ts";

export interface KillsRequest
  extends Pick<CollectRequest, "runners" | "root" | "home" | "config" | "runner" | "args" | "cap" | "stall"> {
  /** The function, by its source file and the contract's name. */
  target: { file: string; name: string };
  testFiles: string[];
  /** A run of just those files, to save making another. */
  baseline?: Evidence;
  /** How that run started its runners. Without them, tests of Python or Go are run again, and that run is the evidence. */
  launches?: Collected["launches"];
  signal?: AbortSignal;
}

export interface Kills {
  /** All the function's mutants. Their ids are the same for any tests, while the function's text is. */
  mutants: Mutant[];
  /** The ids of those that the tests killed, or that timed out under them. */
  killed: string[];
  /** The tests that fail on no mutant of what they entered, by name. Only those that entered no other function are tried. */
  failedOnNone: string[];
  /** False where some mutant or test has no result, so that "killed nothing" would not be a fact. */
  complete: boolean;
  /** The run of the tests, with the mutants in it: ready for `analyse`. */
  evidence: Evidence;
  stop: Stop | null;
}

/** Undefined where only a run tells how the runner is started. */
async function launchesOf(request: SuitesRequest, testFiles: string[]): Promise<Start[] | undefined> {
  if (!testFiles.every(hasScript)) return undefined;
  const { javaScript } = await planSuites(request);
  return javaScript?.suites.flatMap(({ starts }) => starts);
}

/** Which mutants of one function a set of test files kills. `cap` holds for the tests and the mutants together. */
export async function findKills({
  target,
  testFiles,
  baseline,
  launches: given,
  signal,
  ...request
}: KillsRequest): Promise<Kills> {
  const began = performance.now();
  const method = methodOf(request, request.config);
  const each = method.kind === "each" ? method : undefined;
  const launches = baseline && (each ? [] : ((await launchesOf(request, testFiles)) ?? given));
  const first =
    baseline && launches
      ? { evidence: baseline, stop: null, launches }
      : await collect({ ...request, only: testFiles });
  const cap = capLeft(request.cap, began);
  const { evidence, stop } = first.stop
    ? first
    : await mutate(first.evidence, {
        ...request,
        launches: first.launches,
        each,
        cap,
        signal,
        scope: scopeOfFunctions([target]),
      });
  const { mutation, tests, faults } = combine(evidence);
  const mutants = mutation?.mutants ?? [];
  return {
    mutants,
    killed: mutants.filter(({ status }) => status === "killed" || status === "timeout").map(({ id }) => id),
    failedOnNone: unpack(mutation?.failedOnNone ?? "").map((index) => tests[index]?.name ?? ""),
    complete: !stop && faults.length === 0 && mutants.every(({ status }) => status !== "error"),
    evidence,
    stop,
  };
}
