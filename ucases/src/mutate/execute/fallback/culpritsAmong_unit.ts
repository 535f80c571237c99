import fc from "fast-check";
import { expect, test } from "vitest";
import { culpritsAmong } from "../../../../../src/mutate/execute/fallback.ts";

const upTo = (length: number) => Array.from({ length }, (_, at) => at);

test("finds exactly those that fail the tests", async () => {
  const finds = fc.asyncProperty(fc.subarray(upTo(20)), async (bad) => {
    expect(await culpritsAmong(upTo(20), async (some) => !some.some((each) => bad.includes(each)))).toEqual(bad);
  });
  await fc.assert(finds, { seed: 1 });
});

test("of two that fail only together, one goes", async () => {
  expect(await culpritsAmong(upTo(8), async (some) => !(some.includes(1) && some.includes(6)))).toEqual([6]);
});

test("one among a thousand takes about twenty runs at most", async () => {
  let runs = 0;
  const culprits = await culpritsAmong(upTo(1000), async (some) => ++runs > 0 && !some.includes(3));
  expect(culprits).toEqual([3]);
  expect(runs).toBeLessThanOrEqual(21);
});
