// Judges one mutant on one test file. Every verdict rests on a fresh load of the modules, because a second run in the
// same modules sees the first one's caches and counters, and can be wrong either way. Reruns only find whom to ask.
import type { Outcome } from "./engine.ts";
import type { Lane } from "./lane.ts";
import { failuresIn, findFlaky, type Reached, type Survey, sharesProcess, testsFor, tryOut } from "./survey.ts";

export type Verdict =
  { status: "passed" } | { status: "killed" | "timeout"; by: string[] } | { status: "error"; cause: string };
type Kill = Extract<Verdict, { by: string[] }>;

const PASSED: Verdict = { status: "passed" };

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

/**
 * A kill is a failure with the mutant, a pass without it, and the failure again. The pass rules out state that an
 * earlier mutant left. The second failure rules out a flaky test, a busy machine, and state that the first run used up.
 */
export async function judge(lane: Lane, survey: Survey, mutant: number, reached: Reached): Promise<Verdict> {
  for (;;) {
    const all = testsFor(survey, reached);
    if (all.length === 0) return PASSED;
    const first = await tryOut(lane, survey, { mutant, tests: all, bail: true });
    const kill = killIn(first, all, survey);
    if (!kill) return verdictOf(first, all, survey);
    const tests = upTo(all, first, kill);

    if (!(await passesUnmutated(lane, survey, tests))) {
      await lane.retire();
      if (!(await passesUnmutated(lane, survey, tests))) {
        // Each turn of the loop drops a test or widens to the whole file, so it ends.
        if (await findFlaky(lane, survey)) continue;
        if (survey.ordered) return { status: "error", cause: `${survey.unit.path} fails now and then with no mutant.` };
        survey.ordered = true;
        continue;
      }
      if (sharesProcess(survey) && (await findFlaky(lane, survey))) continue;
      survey.spoiled++;
      await lane.retire();
    }
    const again = await withMutant(lane, survey, mutant, all);
    if (again.status === "passed" || again.status === "error") return again;
    if (again.by.every((key) => tests.includes(key))) return again;
    // Another test failed this time, so that one has to pass without the mutant too.
    if (await passesUnmutated(lane, survey, all)) return again;
    if (!(await findFlaky(lane, survey))) return { status: "error", cause: "Its tests gave different results." };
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
    if (!lane.reruns || !sharesProcess(survey) || reached.shared || tests.length === 0) return undefined;
    if (!loaded) await tryOut(lane, survey, { mutant: null, tests: [] });
    loaded = true;
    const kill = killIn(await tryOut(lane, survey, { mutant, tests, warm: true, bail: true }), tests, survey);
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
