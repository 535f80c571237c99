import fc from "fast-check";
import { expect, test } from "vitest";
import { diffTexts } from "../../../../../src/guard/change/diff-texts.ts";
import { rowsOf } from "../../../../../src/render/diff-rows.ts";

const textOf = (lines: string[]) => lines.map((line) => `${line}\n`).join("");

test("hunks lead from any text to any other, even where lines look like a diff's own", () => {
  const line = fc.constantFrom(
    "",
    "a",
    "b",
    "c",
    "-- a/0",
    "++ b/0",
    "@@ -1 +1 @@",
    "diff --git a/1 b/1",
    "\\ x",
    "a\rb",
  );
  const lines = fc.array(line, { maxLength: 40, size: "max" });
  const pairs = [...fc.sample(fc.tuple(lines, lines), { numRuns: 60, seed: 18 }), [[], ["a"]], [["a"], []]];
  const diffs = diffTexts(pairs.map(([before, after]) => ({ before: textOf(before), after: textOf(after) })));
  for (const [index, [before, after]] of pairs.entries()) {
    const rows = (diffs.get(index)?.hunks ?? []).flatMap(rowsOf);
    const rebuilt = before.filter((_, at) => !rows.some(({ sign, was }) => sign === "-" && was === at + 1));
    for (const { at, text } of rows.filter(({ sign }) => sign === "+")) rebuilt.splice(at - 1, 0, text);
    expect(rebuilt).toEqual(after);
    expect(rows.filter(({ sign, text, was }) => sign !== "+" && before[was - 1] !== text)).toEqual([]);
  }
});

test("pairs a removed text with an added one that is much like it, and with no other", () => {
  const lines = Array.from({ length: 20 }, (_, at) => `line number ${at}`);
  const diffs = diffTexts([
    { before: textOf(lines) },
    { before: "gone\n" },
    { after: textOf([...lines, "more"]) },
    { after: "fresh\n" },
  ]);
  expect([...diffs].map(([index, { from }]) => [from, index]).sort()).toEqual([
    [0, 2],
    [1, 1],
    [3, 3],
  ]);
  expect(diffs.get(2).hunks[0].lines.at(-1)).toBe("+more");
});
