// Before any mutant is tried on a test file, it is run without one, forwards and backwards, in the worker that will try them.

import { reliableKeys, type Unit } from "../plan/units.ts";
import { EngineError, type Outcome } from "./engine.ts";
import type { Lane, Order } from "./worker-slot.ts";

export interface Reached {
  /** The keys of the tests that reach the mutant. */
  tests: string[];
  /** False where every time it was reached, the values at hand show that it would have changed nothing. */
  differs: boolean;
  /** It is reached outside any one test, as by loading. */
  shared: boolean;
  /** Who reaches it depends on the order, so some test can see its effect without reaching it: through a cache, say. */
  lingers: boolean;
}

export interface Survey {
  unit: Unit;
  reached: Map<number, Reached>;
  budget: number;
  /** How long a trial may take. It only ends a hang that takes no steps, and outlasts the runners' own limits. */
  milliseconds: number;
  /** Some test needs those before it. */
  ordered: boolean;
  /** Its tests pass only once in a process, so each trial gets a process of its own. */
  alone: boolean;
  /** How often a mutant has left the process unfit for its tests. */
  spoiled: number;
  /** The file fails with no mutant though its tests pass, so a failure of no single test shows nothing. */
  noisy: boolean;
}

const LEAST_STEPS = 2_000_000;
const STEP_FACTOR = 100;
const LEAST_MILLISECONDS = 10_000;
const TIME_FACTOR = 10;

/** The keys that did not pass. A test that should have run and did not has not passed. */
export function failuresIn({ tests }: Outcome, keys: string[]): string[] {
  const passed = new Set(tests.filter(({ outcome }) => outcome === "passed").map(({ key }) => key));
  return keys.filter((key) => !passed.has(key));
}

export async function tryOut(lane: Lane, survey: Survey, order: Order): Promise<Outcome> {
  if (survey.alone) await lane.retire();
  const { tests } = survey.unit;
  const isWhole = !order.survey && order.tests?.length === reliableKeys(survey.unit).length;
  const leftOut = isWhole ? tests.filter(({ reliable }) => !reliable).map(({ key }) => key) : undefined;
  return lane.run(survey.unit, { budget: survey.budget, leftOut, ...order }, survey.milliseconds);
}

/**
 * After a failure with no mutant, tells a flaky test from a spoiled process: twice, in a new process, the whole file.
 * Tests that fail there are unreliable from now on. Gives whether any were found.
 */
export async function findFlaky(lane: Lane, survey: Survey): Promise<boolean> {
  const tests = reliableKeys(survey.unit);
  for (let round = 0; round < 2; round++) {
    await lane.retire();
    const outcome = await tryOut(lane, survey, { mutant: null, tests });
    if (distrust(survey, outcome, tests)) return true;
  }
  return false;
}

function distrust(survey: Survey, outcome: Outcome, tests: string[]): boolean {
  if (outcome.lost || (outcome.tests.length === 0 && tests.length > 0)) {
    const cause = outcome.broken ?? (outcome.lost ? "it gave no answer" : "no test ran");
    throw new EngineError(`${survey.unit.path} does not run again with no mutant: ${cause}`);
  }
  const failed = new Set(failuresIn(outcome, tests));
  for (const test of survey.unit.tests) if (failed.has(test.key)) test.reliable = false;
  const isNews = failed.size > 0 || (outcome.broken !== undefined && !survey.noisy);
  survey.noisy ||= outcome.broken !== undefined;
  return isNews;
}

function reachedIn({ tests, shared = [] }: Outcome, keys: string[]): Map<number, Reached & { print: string[] }> {
  const reached = new Map<number, Reached & { print: string[] }>();
  const wanted = new Set(keys);
  for (const { key, reach = [] } of [{ key: undefined, reach: shared }, ...tests]) {
    if (key !== undefined && !wanted.has(key)) continue;
    for (const [mutant, hits, differences] of reach) {
      const entry = reached.get(mutant) ?? { tests: [], differs: false, shared: false, lingers: false, print: [] };
      reached.set(mutant, entry);
      entry.differs ||= differences > 0;
      entry.print.push(`${hits} ${differences} ${key}`);
      if (key === undefined) [entry.shared, entry.tests] = [true, keys];
      else if (!entry.shared && entry.tests.at(-1) !== key) entry.tests.push(key);
    }
  }
  return reached;
}

export async function surveyOf(lane: Lane, unit: Unit): Promise<Survey> {
  const milliseconds = LEAST_MILLISECONDS + TIME_FACTOR * unit.milliseconds;
  const budget = Number.MAX_SAFE_INTEGER;
  const survey: Survey = {
    unit,
    reached: new Map(),
    budget,
    milliseconds,
    ordered: false,
    alone: false,
    spoiled: 0,
    noisy: false,
  };
  const unmutated = (more?: Partial<Order>): Promise<Outcome> =>
    tryOut(lane, survey, { mutant: null, tests: reliableKeys(unit), survey: true, ...more });
  const isClean = (outcome: Outcome): boolean =>
    failuresIn(outcome, reliableKeys(unit)).length === 0 && (survey.noisy || outcome.broken === undefined);

  const wasUsed = lane.isUsed();
  let forwards = await unmutated();
  if (!isClean(forwards) && wasUsed) {
    await findFlaky(lane, survey);
    await lane.retire();
    forwards = await unmutated();
  }
  distrust(survey, forwards, reliableKeys(unit));

  const keys = reliableKeys(unit);
  const reached = reachedIn(forwards, keys);
  const began = performance.now();
  const backwards = await unmutated({ reversed: true });
  survey.milliseconds = Math.max(milliseconds, LEAST_MILLISECONDS + TIME_FACTOR * (performance.now() - began));
  if (!isClean(backwards)) {
    survey.ordered = true;
    if (!isClean(await unmutated()) && !(await findFlaky(lane, survey))) survey.alone = true;
  }
  const again = reachedIn(backwards, keys);
  for (const [mutant, { print, ...entry }] of reached) {
    const lingers = print.sort().join() !== again.get(mutant)?.print.sort().join();
    survey.reached.set(mutant, { ...entry, lingers, differs: entry.differs || lingers });
  }
  survey.budget = LEAST_STEPS + STEP_FACTOR * forwards.steps;
  return survey;
}

/** The tests whose outcome the mutant can change: those that reach it, or all where its effect outlasts a test. */
export function testsFor(survey: Survey, { tests, shared, lingers }: Reached): string[] {
  const reliable = reliableKeys(survey.unit);
  if (survey.ordered || shared || lingers) return reliable;
  const reaching = new Set(tests);
  return reliable.filter((key) => reaching.has(key));
}
