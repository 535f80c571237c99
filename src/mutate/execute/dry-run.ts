// What is known of a test file from running it with no mutant.
import type { PlannedMutant } from "../plan/mutant.ts";
import { reliableKeys, type TestFile } from "../plan/test-files.ts";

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

const LEAST_MILLISECONDS = 10_000;
const TIME_FACTOR = 10;

export const timeLimitFor = (usual: number): number => LEAST_MILLISECONDS + TIME_FACTOR * usual;

/** Whether switching the mutant on does what writing it into the file would. */
export function hasSwitch({ switches, readers }: DryRun, { number }: PlannedMutant): boolean {
  return (switches?.has(number) ?? true) && !readers.has(number);
}

export function newDryRun(testFile: TestFile): DryRun {
  return {
    testFile,
    reached: new Map(),
    scripts: [],
    outOfReach: new Set(),
    readers: new Map(),
    budget: Number.MAX_SAFE_INTEGER,
    milliseconds: timeLimitFor(testFile.milliseconds),
    ordered: false,
    alone: false,
    pollutions: 0,
    noisy: false,
  };
}

/** The tests whose outcome the mutant can change: those that reach it, or all where its effect outlasts a test. */
export function testsFor(dryRun: DryRun, { tests, shared, lingers }: MutantCoverage): string[] {
  const reliable = reliableKeys(dryRun.testFile);
  if (dryRun.ordered || shared || lingers) return reliable;
  const reaching = new Set(tests);
  return reliable.filter((key) => reaching.has(key));
}
