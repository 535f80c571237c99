// Judges one mutant on one test file. Every verdict rests on a fresh load of the modules, because a second run in the
// same modules sees the first one's caches and counters, and can be wrong either way. Reruns only find whom to ask.

import { failuresIn, findFlaky, type Reached, type Survey, testsFor, tryOut } from "./dry-run.ts";
import type { Outcome } from "./engine.ts";
import type { Lane } from "./worker-slot.ts";

export type Verdict =
  { status: "passed" } | { status: "killed" | "timeout"; by: string[] } | { status: "error"; cause: string };
type Kill = Extract<Verdict, { by: string[] }>;

const PASSED: Verdict = { status: "passed" };
/** A search only names a suspect, so it need not wait out the whole step budget. */
const SEARCH_BUDGET_SHARE = 10;

/** Where the file fails as a whole, all the tests that were asked for have failed. */
export function killIn(outcome: Outcome, tests: string[], { noisy }: Survey): Kill | undefined {
  const failed = outcome.tests.find(({ key, outcome }) => outcome !== "passed" && tests.includes(key));
  if (outcome.endless || outcome.lost === "hung" || failed?.outcome === "late") {
    const culprit = failed ?? outcome.tests.findLast(({ key }) => tests.includes(key));
    return { status: "timeout", by: culprit ? [culprit.key] : tests };
  }
  if (failed) return { status: "killed", by: [failed.key] };
  const isBroken = outcome.broken !== undefined && (!noisy || failuresIn(outcome, tests).length > 0);
  return isBroken ? { status: "killed", by: tests } : undefined;
}

function verdictOf(outcome: Outcome, tests: string[], survey: Survey): Verdict {
  const kill = killIn(outcome, tests, survey);
  return kill ?? (outcome.tests.length > 0 ? PASSED : { status: "error", cause: "No test ran with it." });
}

async function passesUnmutated(lane: Lane, survey: Survey, tests: string[], warm = false): Promise<boolean> {
  const outcome = await tryOut(lane, survey, { mutant: null, tests, warm, bail: true });
  return !killIn(outcome, tests, survey) && failuresIn(outcome, tests).length === 0;
}

async function withMutant(lane: Lane, survey: Survey, mutant: number, tests: string[]): Promise<Verdict> {
  return verdictOf(await tryOut(lane, survey, { mutant, tests, bail: true }), tests, survey);
}

/** Those that ran up to the failure, which are the conditions that it happened in. */
function upTo(tests: string[], outcome: Outcome, kill: Kill): string[] {
  if (kill.by.length !== 1 || outcome.lost) return tests;
  const ran = new Set([...outcome.tests.map(({ key }) => key), ...kill.by]);
  return tests.filter((key) => ran.has(key));
}

/** A mutant that the survey reached and this trial did not is behind something that the process does only once. */
async function firstTry(lane: Lane, survey: Survey, mutant: number, tests: string[]): Promise<Outcome> {
  const outcome = await tryOut(lane, survey, { mutant, tests, bail: true });
  if (!outcome.missed || killIn(outcome, tests, survey)) return outcome;
  await lane.retire();
  return tryOut(lane, survey, { mutant, tests, bail: true });
}

/**
 * The tests failed with no mutant. Gives "spoiled" where a new process cures that, and "changed" where the survey had to
 * drop a flaky test or widen to the whole file.
 */
async function diagnose(lane: Lane, survey: Survey, tests: string[]): Promise<"spoiled" | "changed" | "unsteady"> {
  await lane.retire();
  if (await passesUnmutated(lane, survey, tests)) {
    // A flaky test looks the same, so the first time, the second, the fourth and so on, it gets its chance to show.
    const isDue = Number.isInteger(Math.log2(++survey.spoiled));
    return isDue && (await findFlaky(lane, survey)) ? "changed" : "spoiled";
  }
  if (await findFlaky(lane, survey)) return "changed";
  if (survey.ordered) return "unsteady";
  survey.ordered = true;
  return "changed";
}

/**
 * A kill is a failure with the mutant, a pass without it, and the failure again. The pass rules out state that an
 * earlier mutant left. The second failure rules out a flaky test, a busy machine, and state that the first run used up.
 */
export async function judge(lane: Lane, survey: Survey, mutant: number, reached: Reached): Promise<Verdict> {
  const all = testsFor(survey, reached);
  if (all.length === 0) return PASSED;
  let outcome = await firstTry(lane, survey, mutant, all);
  let [passed, isSpoiling] = [[] as string[], false];
  // More than twice only where another test fails each time, and those are ever later ones.
  for (;;) {
    const kill = killIn(outcome, all, survey);
    if (!kill || kill.by.every((key) => passed.includes(key))) {
      if (kill && isSpoiling) await lane.retire();
      return verdictOf(outcome, all, survey);
    }
    passed = [...new Set([...passed, ...upTo(all, outcome, kill)])];
    if (!(await passesUnmutated(lane, survey, passed))) {
      const cause = await diagnose(lane, survey, passed);
      if (cause === "changed") return judge(lane, survey, mutant, reached);
      if (cause === "unsteady")
        return { status: "error", cause: `${survey.unit.path} fails now and then with no mutant.` };
      isSpoiling = true;
    }
    outcome = await firstTry(lane, survey, mutant, all);
  }
}

/** Tries a test that killed it in an earlier run, where that test can be run alone. */
export async function askAgain(lane: Lane, survey: Survey, mutant: number, reached: Reached, key: string) {
  if (!reached.tests.includes(key)) return undefined;
  const verdict = await judge(lane, survey, mutant, { ...reached, tests: [key] });
  return "by" in verdict ? verdict : undefined;
}

/**
 * Gives a function that looks for a killer among the loaded tests of a file, at about a millisecond a mutant and no
 * load. It gives a verdict only after a failure; a mutant that passes here has yet to pass on a fresh load.
 */
export function searcher(
  lane: Lane,
  survey: Survey,
): (mutant: number, reached: Reached) => Promise<Verdict | undefined> {
  const runOnce = new Set<string>();
  let loaded = false;
  return async (mutant, reached) => {
    const all = testsFor(survey, reached);
    const tests = all.filter((key) => reached.tests.includes(key) && !runOnce.has(key));
    if (!lane.reruns(survey.unit) || survey.alone || reached.shared || tests.length === 0) return undefined;
    if (!loaded) await tryOut(lane, survey, { mutant: null, tests: [] });
    loaded = true;
    const order = { mutant, tests, warm: true, bail: true, budget: survey.budget / SEARCH_BUDGET_SHARE };
    const kill = killIn(await tryOut(lane, survey, order), tests, survey);
    if (!kill) return undefined;

    if (await passesUnmutated(lane, survey, kill.by, true)) {
      const verdict = await withMutant(lane, survey, mutant, testsFor(survey, { ...reached, tests: kill.by }));
      if ("by" in verdict && verdict.by.every((key) => kill.by.includes(key))) return verdict;
    } else if (
      (await passesUnmutated(lane, survey, kill.by)) &&
      !(await passesUnmutated(lane, survey, kill.by, true))
    ) {
      for (const key of kill.by) runOnce.add(key);
    }
    const verdict = await judge(lane, survey, mutant, reached);
    loaded = false;
    return verdict;
  };
}
