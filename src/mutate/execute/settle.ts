// What a dry run settles. Most pairs need no trial: no test reaches the mutant, or it changes nothing where one does.
import type { Combined } from "../../model/combine.ts";
import { unpack } from "../../model/int-set.ts";
import { groupBy } from "../../model/lists.ts";
import { baselineReach } from "../plan/baseline-reach.ts";
import type { PlannedMutant } from "../plan/mutant.ts";
import { functionsIn, holderKey, type TestFile, touchesOf } from "../plan/test-files.ts";
import type { Pair } from "../results/kill-matrix.ts";
import { type DryRun, hasSwitch } from "./dry-run.ts";
import { type MutantResult, OUT_OF_REACH, UNLOADED } from "./try-mutant.ts";

export interface Settled {
  results: [pair: Pair, result: MutantResult, reachedBy: string[]][];
  /** The pairs whose mutant has no switch that works, each with the tests that ran its line. */
  unswitched: Map<Pair, string[]>;
}

export type Settle = (dryRun: DryRun, pairs: Pair[]) => Settled;

export function settler(facts: Combined, mutants: PlannedMutant[]): Settle {
  const byStart = groupBy(mutants, ({ file, start }) => `${file}:${start}`);
  const byHolder = groupBy(mutants, holderKey);
  const missed = new Map(
    facts.files.map(({ path, lines, covered }) => {
      const hit = new Set(unpack(covered));
      return [path, new Set(unpack(lines).filter((line) => !hit.has(line)))];
    }),
  );

  /** The functions that the baseline saw a test enter, and the dry run did not. "Not covered" would be false of them. */
  function unseenIn(dryRun: DryRun): Set<string | undefined> {
    const touches = dryRun.testFile.tests.flatMap(({ reliable, evidence }) => (reliable && evidence.touches) || []);
    const unseen = [...functionsIn(facts, touches)].filter((key) => {
      const own = byHolder.get(key) ?? [];
      const isWatched = own.some((mutant) => mutant.operator === "empty-body" && hasSwitch(dryRun, mutant));
      return isWatched && !own.some(({ number }) => dryRun.reached.has(number));
    });
    return new Set(unseen);
  }

  /**
   * Where test files share a process, as Mocha's do, the baseline has each load all that any of them loaded. Gives
   * whether that alone may be why this one is said to load a file: it ran none of it, and started no process.
   */
  function sharedLoadsOf({ path, tests }: TestFile): (file: string) => boolean {
    const { sharedProcess, read } = facts.testFiles.find((each) => each.path === path) ?? {};
    if (!sharedProcess || read === undefined) return () => false;
    const touches = tests.flatMap(({ evidence }) => touchesOf(facts, evidence));
    const touched = new Set(touches.map(({ file }) => facts.files[file]?.path));
    return (file) => !touched.has(file);
  }

  return (dryRun, pairs) => {
    const settled: Settled = { results: [], unswitched: new Map() };
    const idle = pairs.filter(
      ({ mutant }) => !hasSwitch(dryRun, mutant) || !dryRun.reached.get(mutant.number)?.differs,
    );
    if (idle.length === 0) return settled;
    const unseen = unseenIn(dryRun);
    const testsOnLineOf = baselineReach(facts, dryRun.testFile);
    const isSharedLoad = sharedLoadsOf(dryRun.testFile);
    for (const pair of idle) {
      const { number, file, line, coveredWith } = pair.mutant;
      const isMissed = missed.get(file)?.has(line) === true;
      if (!hasSwitch(dryRun, pair.mutant)) {
        const hasRun = dryRun.scripts.some((url) => url.includes(`/${file}`));
        const wasLoaded = dryRun.testFile.isLoadedKnown || hasRun;
        const tests = dryRun.readers.get(number) ?? (isMissed || !wasLoaded ? [] : testsOnLineOf(pair.mutant));
        const isUnloaded = !hasRun && !dryRun.readers.has(number) && isSharedLoad(file);
        if (tests.length === 0) settled.results.push([pair, { status: "passed" }, []]);
        else if (isUnloaded) settled.results.push([pair, UNLOADED, []]);
        else settled.unswitched.set(pair, tests);
      } else if (unseen.has(holderKey(pair.mutant)) && !isMissed) {
        settled.results.push([pair, OUT_OF_REACH, []]);
      } else {
        const companion = byStart.get(`${file}:${coveredWith}`)?.[0].number ?? number;
        const reached = dryRun.reached.get(number) ?? dryRun.reached.get(companion);
        settled.results.push([pair, { status: "passed" }, reached?.tests ?? []]);
      }
    }
    return settled;
  };
}
