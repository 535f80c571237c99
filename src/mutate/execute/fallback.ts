// Switches go in before the project's compilers, and one of those may refuse or misread a switch, or a test may read the
// code's text. Such switches are found by halving, and their mutants are tried the plain way: written into the file, in
// a process of their own. Both change the served text, so no other worker may run meanwhile.

import type { PlannedMutant } from "../plan/mutant.ts";
import { reliableKeys, type TestFile } from "../plan/test-files.ts";
import { type DryRun, newDryRun } from "./dry-run.ts";
import { findFlaky, isClean, runTrial } from "./run-trial.ts";
import type { Addition, ServedText } from "./served-text.ts";
import { type MutantResult, OUT_OF_REACH, tryMutant } from "./try-mutant.ts";
import type { WorkerSlot } from "./worker-slot.ts";

/** Those that must go for the rest to pass together. `passes` must hold for none at all. */
export async function culpritsAmong<Item>(items: Item[], passes: (some: Item[]) => Promise<boolean>): Promise<Item[]> {
  const kept: Item[] = [];
  const culprits: Item[] = [];
  async function sift(some: Item[], isKnownToFail: boolean): Promise<void> {
    if (!isKnownToFail && (await passes([...kept, ...some]))) {
      for (const item of some) kept.push(item);
    } else if (some.length <= 1) {
      culprits.push(...some);
    } else {
      const half = some.length >> 1;
      const before = culprits.length;
      await sift(some.slice(0, half), false);
      await sift(some.slice(half), culprits.length === before);
    }
  }
  await sift(items, false);
  return culprits;
}

/**
 * For a test file that failed its dry run. Tests that fail on the project's own text too are unreliable from now on,
 * and what fails the others is withdrawn. Gives whether anything was.
 */
export async function withdrawCulprits(slot: WorkerSlot, served: ServedText, testFile: TestFile): Promise<boolean> {
  const dryRun = newDryRun(testFile);
  async function passesWith(additions: Addition[]): Promise<boolean> {
    await slot.closeWorker();
    served.serve(additions);
    return isClean(dryRun, await runTrial(slot, dryRun, { mutant: null, tests: reliableKeys(testFile), bail: true }));
  }

  try {
    served.serve([]);
    await findFlaky(slot, dryRun);
    const culprits = await culpritsAmong(served.additionsFor(testFile), passesWith);
    served.withdraw(culprits);
    return culprits.length > 0;
  } finally {
    await slot.closeWorker();
    served.serve();
  }
}

/** `tests` are those that the baseline saw run the mutant's line. */
export async function tryPlainMutant(
  slot: WorkerSlot,
  served: ServedText,
  dryRun: DryRun,
  mutant: PlannedMutant,
  tests: string[],
): Promise<MutantResult> {
  if (dryRun.outOfReach.has(mutant.file)) return OUT_OF_REACH;
  let wasCompiled = false;
  const plainSlot: WorkerSlot = {
    ...slot,
    async run(testFile, options, milliseconds) {
      await slot.closeWorker();
      const isMutated = options.mutant !== null;
      if (isMutated) served.servePlain(mutant);
      else served.serve();
      const result = await slot.run(testFile, { ...options, listSwitches: isMutated }, milliseconds);
      wasCompiled ||= isMutated && result.compiled?.switches.includes(mutant.number) === true;
      return { ...result, missed: false };
    },
  };
  try {
    // Starting the process costs more than the tests do, so all of them run.
    const coverage = { tests, differs: true, shared: true, lingers: false };
    const result = await tryMutant(plainSlot, dryRun, mutant.number, coverage);
    if (result.status !== "passed" || wasCompiled) return result;
    dryRun.outOfReach.add(mutant.file);
    return OUT_OF_REACH;
  } finally {
    await slot.closeWorker();
    served.serve();
  }
}
