import { listSome, plural } from "../../model/phrases.ts";
import { lacksExtension } from "../../ownership/owner-path.ts";
import type { Choice, Plan } from "../plan/plan.ts";
import type { BaselineTest } from "../plan/test-files.ts";
import type { KillMatrix } from "./kill-matrix.ts";
import { isOpen } from "./kill-matrix.ts";

const NAMED_TESTS = 20;

/** What a reader of the counts should know. */
export function notesOn(
  plan: Plan,
  matrix: KillMatrix,
  unreliable: BaselineTest[],
  { sample, seed = 1 }: Choice,
): string[] {
  const notes: string[] = [];
  if (plan.foreign.length > 0) {
    const known = plan.foreign.some(lacksExtension) ? ", each known by its extension" : "";
    notes.push(
      `Only JavaScript, TypeScript, Vue, Svelte and Lua files are mutated, and those of a pytest or go test suite${known}. Left out: ${listSome(plan.foreign)}.`,
    );
  } else if (plan.wanted.length + plan.arid === 0) notes.push("There was no code to mutate.");
  if (plan.arid > 0) {
    notes.push(
      `Left out: ${plural(plan.arid, "mutant")} of logging, metrics and the like. mutation.arid in the config decides that.`,
    );
  }
  if (sample !== undefined && sample < plan.wanted.length) {
    notes.push(`The mutants are a sample of ${sample} from ${plan.wanted.length}, with seed ${seed}.`);
  }
  if (unreliable.length > 0) {
    const names = unreliable.map(({ evidence: { name, file } }) => (name === file ? file : `"${name}" in ${file}`));
    notes.push(`Red or flaky with no mutant, so counted as killing nothing: ${listSome(names, NAMED_TESTS)}.`);
  }
  const open = [...matrix.pairsOfMutant.values()].filter((pairs) => pairs.some(isOpen)).length;
  if (open > 0) {
    notes.push(
      `The run ended with ${plural(open, "mutant")} still to test. Kills are found first, so the rates so far are too high. The same command resumes it.`,
    );
  }
  return notes;
}
