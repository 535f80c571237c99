// Where a case fails on the function and passes on a mutant, the mutant may be the right code. To kill it pins the bug.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { analyse } from "../../analyse/analyse.ts";
import { placeFile } from "../../guard/candidate/place-file.ts";
import type { Objection, SuspectedBug } from "../../model/writing.ts";
import { parseMutable } from "../../mutate/plan/mutable-file.ts";
import { applyEdit } from "../../mutate/plan/mutant.ts";
import { mutantsIn } from "../../mutate/plan/plan.ts";
import { type Bench, runTests } from "./bench.ts";
import type { FailedCase } from "./suspected-bugs.ts";
import type { Target } from "./targets.ts";

/** Each costs a run of the owner file, and one that hangs costs the cap. */
const MOST_TRIED = 40;

/** Gives each case the mutants on which it passes, along with all in `passed`. It leaves the bench changed. */
export async function addMendingMutants(
  bench: Bench,
  { file, open }: Target,
  cases: FailedCase[],
  { passed, cap }: { passed: string[]; cap: number },
): Promise<FailedCase[]> {
  const [first] = cases;
  if (!first) return [];
  const source = readFileSync(join(bench.root, file), "utf8");
  const tried = mutantsIn(await parseMutable(file, source))
    // An emptied body is nobody's fix, and any test kills it.
    .filter(({ id, replacement }) => replacement !== "{}" && open.some((each) => each.id === id))
    .slice(0, MOST_TRIED);
  const found = cases.map((each) => ({ ...each, passesOn: [] as string[] }));
  placeFile(bench.root, first.path, first.text);
  for (const mutant of tried) {
    placeFile(bench.root, file, applyEdit(file, source, mutant));
    const { evidence, stop } = await runTests(bench, { only: [first.path], cap, expectsFailures: true });
    const green = analyse(evidence).report.tests.flatMap(({ name, outcome }) => (outcome === "passed" ? name : []));
    if (stop || !passed.every((name) => green.includes(name))) continue;
    for (const each of found) if (green.includes(each.test)) each.passesOn.push(mutant.id);
  }
  return found;
}

export function withoutMending<Item extends { id?: string }>(mutants: Item[], bugs: SuspectedBug[]): Item[] {
  return mutants.filter(({ id = "" }) => !bugs.some(({ passesOn }) => passesOn?.includes(id)));
}

/** Killing some of a case's mutants is honest work, as most are wrong in other ways too. Killing all leaves it no way to be right. */
export function pinsIn(survivors: { id?: string }[], open: { id: string }[], bugs: SuspectedBug[]): Objection[] {
  const hasAny = (mutants: { id?: string }[], bug: SuspectedBug): boolean =>
    withoutMending(mutants, [bug]).length < mutants.length;
  return bugs
    .filter((bug) => hasAny(open, bug) && !hasAny(survivors, bug))
    .map(({ test }) => ({
      gate: "bent",
      message: `It pins the behaviour that "${test}" put in doubt: it fails on every mutant on which that case passes. Take out what asserts that behaviour: a person will decide who is right.`,
    }));
}
