import { expect, test } from "vitest";
import { pickTargets } from "../../../../../src/mutate/targets/pick.ts";

const fair = (file: string, name: string) => ({ file, name, line: 1, lines: 20, branches: 3, points: 6 });
const functions = [
  ...Array.from({ length: 30 }, (_, at) => fair("large.ts", `f${at}`)),
  fair("a.ts", "a"),
  fair("b.ts", "b"),
  { ...fair("c.ts", "c"), reason: "too-short" as const, detail: "3 lines" },
];

test("files take turns, and every other function has its reason", () => {
  const { targets, leftOut } = pickTargets(functions, 4, 1);
  expect(targets.map(({ file }) => file)).toEqual(["large.ts", "large.ts", "a.ts", "b.ts"]);
  expect(leftOut.map(({ reason }) => reason)).toEqual([...Array(28).fill("not-drawn"), "too-short"]);
});

test("the seed decides the set, and the order of the files does not", () => {
  const names = (all: typeof functions, seed: number) =>
    pickTargets(all, 6, seed)
      .targets.map(({ name }) => name)
      .sort();
  expect(names(functions.toReversed(), 1)).toEqual(names(functions, 1));
  expect(names(functions, 2)).not.toEqual(names(functions, 1));
});
