// The order of the work. A test file is only ever in one worker at a time, as under its own runner, so that its
// ports and temporary files stay its own.

import { reliableKeys, type TestFile } from "../plan/test-files.ts";
import { isOpen, type KillMatrix, type Pair } from "../results/kill-matrix.ts";
import { runSuspects } from "../results/suspects.ts";
import { type DryRun, type MutantCoverage, performDryRun } from "./dry-run.ts";
import { EngineError } from "./engine.ts";
import type { Settle } from "./settle.ts";
import { killerSearch, type MutantResult, tryMutant, tryPastKiller } from "./try-mutant.ts";
import type { WorkerSlot } from "./worker-slot.ts";

type Method = (
  slot: WorkerSlot,
  dryRun: DryRun,
) => (pair: Pair, reached: MutantCoverage) => Promise<MutantResult | undefined>;

const pastKillers: Method = (slot, dryRun) => async (pair, reached) =>
  pair.pastKiller === undefined ? undefined : tryPastKiller(slot, dryRun, pair.mutant.number, reached, pair.pastKiller);
const reruns: Method = (slot, dryRun) => {
  const search = killerSearch(slot, dryRun);
  return (pair, reached) => search(pair.mutant.number, reached);
};
const freshLoads: Method = (slot, dryRun) => (pair, reached) => tryMutant(slot, dryRun, pair.mutant.number, reached);

interface Stage {
  takes(pair: Pair): boolean;
  methods: Method[];
  /** It goes to each test file that still has suspects, too. */
  withSuspects?: boolean;
}

const STAGES: Stage[] = [
  { takes: (pair) => pair.owned, methods: [pastKillers, reruns, freshLoads], withSuspects: true },
  { takes: (pair) => pair.pastKiller !== undefined, methods: [pastKillers] },
  { takes: () => true, methods: [reruns] },
  { takes: () => true, methods: [freshLoads] },
];

/** About what loading a file costs, so that a file of instant tests does not count as free. */
const LOAD_MILLISECONDS = 50;

/** Settles every open pair, and gives the causes for which whole test files could not be used. */
export async function schedule(
  slots: WorkerSlot[],
  matrix: KillMatrix,
  settle: Settle,
): Promise<Map<TestFile, string>> {
  const dryRuns = new Map<TestFile, DryRun>();
  const unusable = new Map<TestFile, string>();
  const openIn = (testFile: TestFile): Pair[] => (matrix.pairsOfTestFile.get(testFile) ?? []).filter(isOpen);

  async function visit(slot: WorkerSlot, testFile: TestFile, stage: Stage): Promise<void> {
    const dryRun = dryRuns.get(testFile) ?? (await performDryRun(slot, testFile));
    dryRuns.set(testFile, dryRun);
    matrix.record(testFile, settle(dryRun, openIn(testFile)));
    const suspects = matrix.suspects.get(testFile);
    if (suspects) matrix.recordSuspects(testFile, await runSuspects(slot, dryRun, suspects));
    for (const method of stage.methods) {
      const attempt = method(slot, dryRun);
      for (const pair of openIn(testFile).filter(stage.takes)) {
        // Another worker may have killed it meanwhile.
        const reached = isOpen(pair) ? dryRun.reached.get(pair.mutant.number) : undefined;
        const result = reached && (await attempt(pair, reached));
        if (result) matrix.record(testFile, [[pair, result, reached.tests]]);
      }
    }
  }

  async function visitOrGiveUp(slot: WorkerSlot, testFile: TestFile, stage: Stage): Promise<void> {
    const reliable = reliableKeys(testFile).length;
    try {
      await visit(slot, testFile, stage);
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      unusable.set(testFile, error.message);
      matrix.suspects.delete(testFile);
      const result: MutantResult = { status: "error", cause: error.message };
      const unsettled = (matrix.pairsOfTestFile.get(testFile) ?? []).filter((pair) => !pair.result || isOpen(pair));
      matrix.record(
        testFile,
        unsettled.map((pair) => [pair, result, []]),
      );
    } finally {
      if (reliableKeys(testFile).length < reliable) matrix.recordUnreliable(testFile);
    }
  }

  async function run(stage: Stage): Promise<void> {
    const hasSuspects = (testFile: TestFile): boolean => stage.withSuspects === true && matrix.suspects.has(testFile);
    const work = (testFile: TestFile): number => openIn(testFile).filter(stage.takes).length;
    // The files that reach the most mutants for their time go first, as each kill spares all the others.
    const queue = [...matrix.pairsOfTestFile.keys()]
      .map((testFile) => ({ testFile, worth: work(testFile) / (testFile.milliseconds + LOAD_MILLISECONDS) }))
      .sort((a, b) => b.worth - a.worth);
    const ended = await Promise.allSettled(
      slots.map(async (slot) => {
        for (let next = queue.shift(); next; next = queue.shift()) {
          if (hasSuspects(next.testFile) || work(next.testFile) > 0) await visitOrGiveUp(slot, next.testFile, stage);
        }
      }),
    );
    for (const each of ended) if (each.status === "rejected") throw each.reason;
  }

  // More than once only where a killer turned out to be flaky.
  do {
    for (const stage of STAGES) await run(stage);
  } while ([...matrix.pairsOfTestFile.keys()].some((testFile) => openIn(testFile).length > 0));
  return unusable;
}
