import { expect, test } from "vitest";
import { sampleOf } from "../../../../../src/mutate/plan/plan.ts";
import { mutantsOf } from "../../../../support/mutants.ts";

const all = await mutantsOf(`x = [${Array.from({ length: 100 }, (_, at) => at)}]; a < b; c < d; e < f; g ?? h;`);
const ids = (size: number, seed: number) => sampleOf(all, size, seed).map(({ id }) => id);

test("one operator cannot swamp a sample, and fills what the others leave", () => {
  const count = (size: number, operator: string) =>
    sampleOf(all, size, 1).filter((each) => each.operator === operator).length;
  expect(["literal", "boundary", "comparison", "fallback"].map((each) => count(7, each))).toEqual([2, 2, 2, 1]);
  expect(count(30, "literal")).toBe(23);
});

test("a seed gives the same sample each time, and another seed another", () => {
  expect(ids(20, 1)).toEqual(ids(20, 1));
  expect(ids(20, 2)).not.toEqual(ids(20, 1));
});

test("a sample as large as the whole is the whole", () => {
  expect(sampleOf(all, 1000, 1)).toEqual(all);
});
