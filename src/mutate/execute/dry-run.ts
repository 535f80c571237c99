// Before any mutant is tried on a test file, it is run without one, forwards and backwards, in the worker that will try them.

import querystring from "node:querystring";
import { slashed } from "../../system/paths.ts";
import type { PlannedMutant } from "../plan/mutant.ts";
import { reliableKeys, type TestFile } from "../plan/test-files.ts";
import { EngineError } from "./engine.ts";
import type { TrialResult } from "./worker/protocol.ts";
import { nameOfKey } from "./worker/test-keys.ts";
import type { TrialOptions, WorkerSlot } from "./worker-slot.ts";

export interface MutantCoverage {
  /** The keys of the tests that reach the mutant. */
  tests: string[];
  /** False where every time it was reached, the values at hand show that it would have changed nothing. */
  differs: boolean;
  /** It is reached outside any one test, as by loading. */
  shared: boolean;
  /** Who reaches it depends on the order, so some test can see its effect without reaching it: through a cache, say. */
  lingers: boolean;
}

export interface DryRun {
  testFile: TestFile;
  reached: Map<number, MutantCoverage>;
  /** The switches that came through the compilers. Absent where the engine needs none. */
  switches?: Set<number>;
  /** The paths or URLs of the scripts that ran. */
  scripts: string[];
  /** The source files that were run without the text that we served. */
  outOfReach: Set<string>;
  /** For each mutant in a function whose text is read, the tests that run or read it. */
  readers: Map<number, string[]>;
  budget: number;
  /** How long a trial may take. It only ends a hang that takes no steps, and outlasts the runners' own limits. */
  milliseconds: number;
  /** Some test needs those before it. */
  ordered: boolean;
  /** Its tests pass only once in a process, so each trial gets a process of its own. */
  alone: boolean;
  /** How often a mutant has left the process unfit for its tests. */
  pollutions: number;
  /** The file fails with no mutant though its tests pass, so a failure of no single test shows nothing. */
  noisy: boolean;
}

const LEAST_STEPS = 2_000_000;
const STEP_FACTOR = 100;
const LEAST_MILLISECONDS = 10_000;
const TIME_FACTOR = 10;

/** The keys that did not pass. A test that should have run and did not has not passed. */
export function failuresIn({ tests }: TrialResult, keys: string[]): string[] {
  const passed = new Set(tests.filter(({ outcome }) => outcome === "passed").map(({ key }) => key));
  return keys.filter((key) => !passed.has(key));
}

export async function runTrial(slot: WorkerSlot, dryRun: DryRun, options: TrialOptions): Promise<TrialResult> {
  if (dryRun.alone) await slot.closeWorker();
  const { tests, names } = dryRun.testFile;
  const isWhole = !options.dryRun && options.tests?.length === reliableKeys(dryRun.testFile).length;
  const leftOut = isWhole ? tests.filter(({ reliable }) => !reliable).map(({ key }) => key) : undefined;
  const trial = { budget: dryRun.budget, leftOut, names: names.changing.length > 0 ? names : undefined, ...options };
  const result = await slot.run(dryRun.testFile, trial, dryRun.milliseconds);
  const renamed = absentFrom(result, options).filter((name) => !names.changing.includes(name));
  if (renamed.length === 0) return result;
  names.changing = names.changing.concat(renamed);
  return runTrial(slot, dryRun, options);
}

/** The names of the tests that were asked for, and neither ran nor had a reason not to. */
function absentFrom(result: TrialResult, { tests, bail }: TrialOptions): string[] {
  const hasBailed = bail && result.tests.some(({ outcome }) => outcome !== "passed");
  if (hasBailed || result.endless || result.lost || result.broken !== undefined) return [];
  const ran = new Set(result.tests.map(({ key }) => key));
  return (tests ?? []).filter((key) => !ran.has(key)).map(nameOfKey);
}

export function isClean({ testFile, noisy }: DryRun, result: TrialResult): boolean {
  return failuresIn(result, reliableKeys(testFile)).length === 0 && (noisy || result.broken === undefined);
}

/** Whether switching the mutant on does what writing it into the file would. */
export function hasSwitch({ switches, readers }: DryRun, { number }: PlannedMutant): boolean {
  return (switches?.has(number) ?? true) && !readers.has(number);
}

/**
 * After a failure with no mutant, tells a flaky test from a polluted process: twice, in a new process, the whole file.
 * Tests that fail there are unreliable from now on. Gives whether any were found.
 */
export async function findFlaky(slot: WorkerSlot, dryRun: DryRun): Promise<boolean> {
  const tests = reliableKeys(dryRun.testFile);
  for (let round = 0; round < 2; round++) {
    await slot.closeWorker();
    const outcome = await runTrial(slot, dryRun, { mutant: null, tests });
    if (markUnreliable(dryRun, outcome, tests)) return true;
  }
  return false;
}

function markUnreliable(dryRun: DryRun, outcome: TrialResult, tests: string[]): boolean {
  if (outcome.lost || (outcome.tests.length === 0 && tests.length > 0)) {
    const cause = outcome.broken ?? (outcome.lost ? "it gave no answer" : "no test ran");
    throw new EngineError(`${dryRun.testFile.path} does not run again with no mutant: ${cause}`);
  }
  const failed = new Set(failuresIn(outcome, tests));
  for (const test of dryRun.testFile.tests) if (failed.has(test.key)) test.reliable = false;
  const isNews = failed.size > 0 || (outcome.broken !== undefined && !dryRun.noisy);
  dryRun.noisy ||= outcome.broken !== undefined;
  return isNews;
}

function reachedIn(
  { tests, shared = [] }: TrialResult,
  keys: string[],
): Map<number, MutantCoverage & { print: string[] }> {
  const reached = new Map<number, MutantCoverage & { print: string[] }>();
  const wanted = new Set(keys);
  for (const { key, reach = [] } of [{ key: undefined, reach: shared }, ...tests]) {
    if (key !== undefined && !wanted.has(key)) continue;
    for (const [mutant, hits, differences] of reach) {
      const entry = reached.get(mutant) ?? { tests: [], differs: false, shared: false, lingers: false, print: [] };
      reached.set(mutant, entry);
      entry.differs ||= differences > 0;
      entry.print.push(`${hits} ${differences} ${key}`);
      if (key === undefined) {
        entry.shared = true;
        entry.tests = keys;
      } else if (!entry.shared && entry.tests.at(-1) !== key) entry.tests.push(key);
    }
  }
  return reached;
}

export function newDryRun(testFile: TestFile): DryRun {
  return {
    testFile,
    reached: new Map(),
    scripts: [],
    outOfReach: new Set(),
    readers: new Map(),
    budget: Number.MAX_SAFE_INTEGER,
    milliseconds: LEAST_MILLISECONDS + TIME_FACTOR * testFile.milliseconds,
    ordered: false,
    alone: false,
    pollutions: 0,
    noisy: false,
  };
}

/** Gives nothing where the file fails and `mayBeOurs`, as then what we added to the source has to be ruled out first. */
export async function performDryRun(
  slot: WorkerSlot,
  testFile: TestFile,
  mayBeOurs: boolean,
): Promise<DryRun | undefined> {
  const dryRun = newDryRun(testFile);
  const unmutated = (more?: Partial<TrialOptions>): Promise<TrialResult> =>
    runTrial(slot, dryRun, { mutant: null, tests: reliableKeys(testFile), dryRun: true, ...more });

  const wasUsed = slot.isUsed();
  let forwards = await unmutated({ listSwitches: true });
  if (!isClean(dryRun, forwards) && mayBeOurs) return undefined;
  if (!isClean(dryRun, forwards) && wasUsed) {
    await findFlaky(slot, dryRun);
    await slot.closeWorker();
    forwards = await unmutated({ listSwitches: true });
  }
  markUnreliable(dryRun, forwards, reliableKeys(testFile));

  const keys = reliableKeys(testFile);
  const reached = reachedIn(forwards, keys);
  const began = performance.now();
  const backwards = await unmutated({ reversed: true });
  dryRun.milliseconds = Math.max(dryRun.milliseconds, LEAST_MILLISECONDS + TIME_FACTOR * (performance.now() - began));
  if (!isClean(dryRun, backwards)) {
    dryRun.ordered = true;
    if (!isClean(dryRun, await unmutated()) && !(await findFlaky(slot, dryRun))) dryRun.alone = true;
  }
  const again = reachedIn(backwards, keys);
  for (const [mutant, { print, ...entry }] of reached) {
    const lingers = print.sort().join() !== again.get(mutant)?.print.sort().join();
    dryRun.reached.set(mutant, { ...entry, lingers, differs: entry.differs || lingers });
  }
  dryRun.switches = forwards.compiled && new Set(forwards.compiled.switches);
  dryRun.scripts = forwards.compiled?.urls.map((url) => slashed(querystring.unescape(url))) ?? [];
  for (const mutant of forwards.readAsText ?? []) dryRun.readers.set(mutant, reached.get(mutant)?.tests ?? keys);
  dryRun.budget = LEAST_STEPS + STEP_FACTOR * forwards.steps;
  return dryRun;
}

/** The tests whose outcome the mutant can change: those that reach it, or all where its effect outlasts a test. */
export function testsFor(dryRun: DryRun, { tests, shared, lingers }: MutantCoverage): string[] {
  const reliable = reliableKeys(dryRun.testFile);
  if (dryRun.ordered || shared || lingers) return reliable;
  const reaching = new Set(tests);
  return reliable.filter((key) => reaching.has(key));
}
