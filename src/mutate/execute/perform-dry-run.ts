// Before any mutant is tried on a test file, it is run without one, forwards and backwards, in the worker that will try them.
import querystring from "node:querystring";
import { slashed } from "../../system/paths.ts";
import { reliableKeys, type TestFile } from "../plan/test-files.ts";
import { type DryRun, type MutantCoverage, newDryRun, timeLimitFor } from "./dry-run.ts";
import { findFlaky, isClean, markUnreliable, runTrial } from "./run-trial.ts";
import type { TrialResult } from "./worker/protocol.ts";
import type { TrialOptions, WorkerSlot } from "./worker-slot.ts";

const LEAST_STEPS = 2_000_000;
const STEP_FACTOR = 100;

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
  dryRun.milliseconds = Math.max(dryRun.milliseconds, timeLimitFor(performance.now() - began));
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
