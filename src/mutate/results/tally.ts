// From the results of each pair to one status for each mutant.
import { pack } from "../../model/int-set.ts";
import type { Mutant } from "../../model/mutation.ts";
import type { BaselineTest } from "../plan/test-files.ts";
import { adviceFor, weaknessOf } from "./advice.ts";
import { isKill, isOpen, type KillMatrix, type Pair } from "./kill-matrix.ts";

const LONGEST_TEXT = 2000;

const reachersOf = (pairs: Pair[]): BaselineTest[] =>
  pairs.flatMap(({ result }) => result?.reachedBy ?? []).filter(({ reliable }) => reliable);

/** A mutant that is still undecided is an error, with `unfinished` as its cause. `indexOf` gives a test's place in the evidence. */
export function tally(matrix: KillMatrix, indexOf: (test: BaselineTest) => number, unfinished: string): Mutant[] {
  const setOf = (tests: BaselineTest[]): string => pack(tests.map(indexOf));
  const shortened = (text: string): string => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);

  return [...matrix.pairsOfMutant].map(([mutant, pairs]): Mutant => {
    const kills = pairs.filter(isKill).sort((a, b) => Number(b.owned) - Number(a.owned));
    const reachedBy = reachersOf(pairs);
    const doubted = pairs.find(({ result }) => result?.cause && !(result.isUnloaded && reachedBy.length > 0));
    const doubt = pairs.some(isOpen) ? unfinished : doubted?.result?.cause;
    const cause = kills.length > 0 ? undefined : doubt;
    const unkilled = cause ? "error" : reachedBy.length > 0 ? "survived" : "not-covered";
    const status = (kills[0]?.result?.status as "killed" | "timeout" | undefined) ?? unkilled;
    const { id, file, line, column, endLine, endColumn, operator } = mutant;
    return {
      ...{ id, file, line, column, endLine, endColumn, operator, status },
      function: mutant.holder?.name,
      original: shortened(mutant.original),
      replacement: shortened(mutant.replacement),
      reachedBy: setOf(reachedBy),
      killedBy: setOf(kills.flatMap(({ result }) => result?.killedBy.filter(({ reliable }) => reliable) ?? [])),
      passedBy: setOf(reachersOf(pairs.filter(({ result }) => result?.status === "passed"))),
      weakness: weaknessOf(mutant),
      advice: status === "survived" || status === "not-covered" ? adviceFor(mutant) : undefined,
      cause,
    };
  });
}
