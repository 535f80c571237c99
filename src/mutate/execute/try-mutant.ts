// Tries one mutant on one test file. Every result rests on a fresh load of the modules, because a second run in the
// same modules sees the first one's caches and counters, and can be wrong either way. Reruns only find whom to ask.

import { type DryRun, type MutantCoverage, testsFor } from "./dry-run.ts";
import { failuresIn, findFlaky, runTrial } from "./run-trial.ts";
import type { TrialResult } from "./worker/protocol.ts";
import { nameOfKey } from "./worker/test-keys.ts";
import type { WorkerSlot } from "./worker-slot.ts";

export type MutantResult =
  | { status: "passed" }
  | { status: "killed" | "timeout"; by: string[] }
  | { status: "error"; cause: string; isUnloaded?: true };
type Kill = Extract<MutantResult, { by: string[] }>;

export const OUT_OF_REACH = {
  status: "error",
  cause: "A test runs it where no mutant can be put in: in a child process, or past the runner's own loader.",
} satisfies MutantResult;
/** Alone, the test file did not load the mutant's file. That is a doubt only if no other test file reached the mutant. */
export const UNLOADED: MutantResult = { ...OUT_OF_REACH, isUnloaded: true };
const PASSED: MutantResult = { status: "passed" };
/** A search only names a suspect, so it need not wait out the whole step budget. */
const SEARCH_BUDGET_SHARE = 10;

/** Where the file fails as a whole, all the tests that were asked for have failed. */
export function killIn(outcome: TrialResult, tests: string[], { noisy }: DryRun): Kill | undefined {
  const failed = outcome.tests.find(({ key, outcome }) => outcome !== "passed" && tests.includes(key));
  if (outcome.endless || outcome.lost === "hung" || failed?.outcome === "late") {
    const culprit = failed ?? outcome.tests.findLast(({ key }) => tests.includes(key));
    return { status: "timeout", by: culprit ? [culprit.key] : tests };
  }
  if (failed) return { status: "killed", by: [failed.key] };
  const isBroken = outcome.broken !== undefined && (!noisy || failuresIn(outcome, tests).length > 0);
  return isBroken ? { status: "killed", by: tests } : undefined;
}

function resultOf(outcome: TrialResult, tests: string[], dryRun: DryRun): MutantResult {
  const kill = killIn(outcome, tests, dryRun);
  if (kill) return kill;
  if (outcome.tests.length === 0) return { status: "error", cause: outcome.invalid ?? "No test ran with it." };
  // A test that the mutant skips or takes away might have been the one to notice it.
  const [absent] = failuresIn(outcome, tests);
  if (absent === undefined) return PASSED;
  return { status: "error", cause: `With it, the test ${JSON.stringify(nameOfKey(absent))} does not run.` };
}

async function passesUnmutated(slot: WorkerSlot, dryRun: DryRun, tests: string[], warm = false): Promise<boolean> {
  const outcome = await runTrial(slot, dryRun, { mutant: null, tests, warm, bail: true });
  return !killIn(outcome, tests, dryRun) && failuresIn(outcome, tests).length === 0;
}

async function withMutant(slot: WorkerSlot, dryRun: DryRun, mutant: number, tests: string[]): Promise<MutantResult> {
  return resultOf(await runTrial(slot, dryRun, { mutant, tests, bail: true }), tests, dryRun);
}

/** Those that ran up to the failure, which are the conditions that it happened in. */
function upTo(tests: string[], outcome: TrialResult, kill: Kill): string[] {
  if (kill.by.length !== 1 || outcome.lost) return tests;
  const ran = new Set([...outcome.tests.map(({ key }) => key), ...kill.by]);
  return tests.filter((key) => ran.has(key));
}

/** A mutant that the dry run reached and this trial did not is behind something that the process does only once. */
async function firstTry(slot: WorkerSlot, dryRun: DryRun, mutant: number, tests: string[]): Promise<TrialResult> {
  const outcome = await runTrial(slot, dryRun, { mutant, tests, bail: true });
  if (!outcome.missed || killIn(outcome, tests, dryRun)) return outcome;
  await slot.closeWorker();
  return runTrial(slot, dryRun, { mutant, tests, bail: true });
}

/**
 * The tests failed with no mutant. Gives "polluted" where a new process cures that, and "changed" where the dry run had to
 * drop a flaky test or widen to the whole file.
 */
async function diagnose(
  slot: WorkerSlot,
  dryRun: DryRun,
  tests: string[],
): Promise<"polluted" | "changed" | "unsteady"> {
  await slot.closeWorker();
  if (await passesUnmutated(slot, dryRun, tests)) {
    // A flaky test looks the same, so the first time, the second, the fourth and so on, it gets its chance to show.
    const isDue = Number.isInteger(Math.log2(++dryRun.pollutions));
    return isDue && (await findFlaky(slot, dryRun)) ? "changed" : "polluted";
  }
  if (await findFlaky(slot, dryRun)) return "changed";
  if (dryRun.ordered) return "unsteady";
  dryRun.ordered = true;
  return "changed";
}

/**
 * A kill is a failure with the mutant, a pass without it, and the failure again. The pass rules out state that an
 * earlier mutant left. The second failure rules out a flaky test, a busy machine, and state that the first run used up.
 */
export async function tryMutant(
  slot: WorkerSlot,
  dryRun: DryRun,
  mutant: number,
  reached: MutantCoverage,
): Promise<MutantResult> {
  const all = testsFor(dryRun, reached);
  if (all.length === 0) return PASSED;
  let outcome = await firstTry(slot, dryRun, mutant, all);
  let passed = [] as string[];
  let isPolluting = false;
  // More than twice only where another test fails each time, and those are ever later ones.
  for (;;) {
    const kill = killIn(outcome, all, dryRun);
    if (!kill || kill.by.every((key) => passed.includes(key))) {
      if (kill && isPolluting) await slot.closeWorker();
      return resultOf(outcome, all, dryRun);
    }
    passed = [...new Set([...passed, ...upTo(all, outcome, kill)])];
    if (!(await passesUnmutated(slot, dryRun, passed))) {
      const cause = await diagnose(slot, dryRun, passed);
      if (cause === "changed") return tryMutant(slot, dryRun, mutant, reached);
      if (cause === "unsteady")
        return { status: "error", cause: `${dryRun.testFile.path} fails now and then with no mutant.` };
      isPolluting = true;
    }
    outcome = await firstTry(slot, dryRun, mutant, all);
  }
}

/** Tries a test that killed it in an earlier run, where that test can be run alone. */
export async function tryPastKiller(
  slot: WorkerSlot,
  dryRun: DryRun,
  mutant: number,
  reached: MutantCoverage,
  key: string,
) {
  if (!reached.tests.includes(key)) return undefined;
  const result = await tryMutant(slot, dryRun, mutant, { ...reached, tests: [key] });
  return "by" in result ? result : undefined;
}

/**
 * Gives a function that looks for a killer among the loaded tests of a file, at about a millisecond a mutant and no
 * load. It gives a result only after a failure; a mutant that passes here has yet to pass on a fresh load.
 */
export function killerSearch(
  slot: WorkerSlot,
  dryRun: DryRun,
): (mutant: number, reached: MutantCoverage) => Promise<MutantResult | undefined> {
  const runOnce = new Set<string>();
  let loaded = false;
  return async (mutant, reached) => {
    const all = testsFor(dryRun, reached);
    const tests = all.filter((key) => reached.tests.includes(key) && !runOnce.has(key));
    if (!slot.reruns(dryRun.testFile) || dryRun.alone || reached.shared || tests.length === 0) return undefined;
    if (!loaded) await runTrial(slot, dryRun, { mutant: null, tests: [] });
    loaded = true;
    const options = { mutant, tests, warm: true, bail: true, budget: dryRun.budget / SEARCH_BUDGET_SHARE };
    const kill = killIn(await runTrial(slot, dryRun, options), tests, dryRun);
    if (!kill) return undefined;

    if (await passesUnmutated(slot, dryRun, kill.by, true)) {
      const result = await withMutant(slot, dryRun, mutant, testsFor(dryRun, { ...reached, tests: kill.by }));
      if ("by" in result && result.by.every((key) => kill.by.includes(key))) return result;
    } else if (
      (await passesUnmutated(slot, dryRun, kill.by)) &&
      !(await passesUnmutated(slot, dryRun, kill.by, true))
    ) {
      for (const key of kill.by) runOnce.add(key);
    }
    const result = await tryMutant(slot, dryRun, mutant, reached);
    loaded = false;
    return result;
  };
}
