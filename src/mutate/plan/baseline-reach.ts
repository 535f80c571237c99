// Who reaches a mutant that has no switch to say so.
import type { Combined } from "../../model/combine.ts";
import { unpack } from "../../model/int-set.ts";
import { countBelow } from "../../model/lists.ts";
import type { PlannedMutant } from "./mutant.ts";
import { mayReach, type TestFile, touchesOf } from "./test-files.ts";

/** Gives the keys of the tests that the baseline saw run a mutant's line. A line that no tool lists goes with the one above. */
export function baselineReach(facts: Combined, testFile: TestFile): (mutant: PlannedMutant) => string[] {
  const all = testFile.tests.map(({ key }) => key);
  const unseen = testFile.tests.filter(({ evidence }) => evidence.touches === null).map(({ key }) => key);

  function linesOf(path: string): { lines: number[]; testsByLine: Map<number, Set<string>> } {
    const index = facts.files.findIndex((file) => file.path === path);
    const { lines = "", loaded = "" } = facts.files[index] ?? {};
    const testsByLine = new Map(unpack(loaded).map((line) => [line, new Set(all)]));
    for (const { key, evidence } of testFile.tests) {
      for (const touch of touchesOf(facts, evidence).filter(({ file }) => file === index)) {
        for (const line of unpack(touch.lines)) testsByLine.set(line, (testsByLine.get(line) ?? new Set()).add(key));
      }
    }
    return { lines: unpack(lines), testsByLine };
  }

  const files = new Map<string, ReturnType<typeof linesOf>>();
  return (mutant) => {
    const { file, line, holder, operator } = mutant;
    if (!mayReach(testFile, mutant)) return [];
    if (!holder) return all;
    const known = files.get(file) ?? linesOf(file);
    files.set(file, known);
    const listed = known.lines[countBelow(known.lines, line + 1) - 1] ?? 0;
    if (operator !== "empty-body" && listed > holder.line)
      return [...new Set([...(known.testsByLine.get(listed) ?? []), ...unseen])];
    const inBody = known.lines.filter((each) => holder.line <= each && each <= holder.endLine);
    const entered = new Set(inBody.flatMap((each) => [...(known.testsByLine.get(each) ?? []), ...unseen]));
    return entered.size > 0 ? [...entered] : all;
  };
}
