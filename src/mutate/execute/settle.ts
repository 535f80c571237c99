// Most pairs need no trial: no test reaches the mutant, or it changes nothing where one does.
import type { Combined } from "../../model/combine.ts";
import { unpack } from "../../model/int-set.ts";
import { groupBy } from "../../model/lists.ts";
import type { PlannedMutant } from "../plan/mutant.ts";
import { functionsIn, holderKey } from "../plan/test-files.ts";
import type { Pair } from "../results/kill-matrix.ts";
import type { DryRun } from "./dry-run.ts";
import type { MutantResult } from "./try-mutant.ts";

export type Settle = (dryRun: DryRun, pairs: Pair[]) => [pair: Pair, result: MutantResult, reachedBy: string[]][];

const OUT_OF_REACH: MutantResult = {
  status: "error",
  cause: "A test runs it where no mutant can be switched on: in a child process, or past the runner's own loader.",
};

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
  function unseenIn({ testFile, reached }: DryRun): Set<string | undefined> {
    const touches = testFile.tests.flatMap(({ reliable, evidence }) => (reliable && evidence.touches) || []);
    const unseen = [...functionsIn(facts, touches)].filter((key) => {
      const own = byHolder.get(key) ?? [];
      return own.some(({ operator }) => operator === "empty-body") && !own.some(({ number }) => reached.has(number));
    });
    return new Set(unseen);
  }

  return (dryRun, pairs) => {
    const idle = pairs.filter(({ mutant }) => !dryRun.reached.get(mutant.number)?.differs);
    const unseen = idle.length > 0 ? unseenIn(dryRun) : new Set();
    return idle.map((pair) => {
      const { number, file, line, coveredWith } = pair.mutant;
      if (unseen.has(holderKey(pair.mutant)) && !missed.get(file)?.has(line)) return [pair, OUT_OF_REACH, []];
      const companion = byStart.get(`${file}:${coveredWith}`)?.[0].number ?? number;
      return [pair, { status: "passed" }, (dryRun.reached.get(number) ?? dryRun.reached.get(companion))?.tests ?? []];
    });
  };
}
