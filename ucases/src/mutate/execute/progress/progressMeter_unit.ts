import { expect, test } from "vitest";
import { describeProgress, progressMeter } from "../../../../../src/mutate/execute/progress.ts";
import type { KillMatrix } from "../../../../../src/mutate/results/kill-matrix.ts";

test("the time left follows the pace, and is not guessed before there is one", () => {
  const pairs = Array.from({ length: 100 }, () => ({ siblings: [] }));
  const matrix = { pairsOfMutant: new Map(pairs.map((pair, at) => [at, [pair]])) } as unknown as KillMatrix;
  let now = 0;
  const meter = progressMeter(matrix, () => now);
  expect(describeProgress(meter())).toBe("Mutants: 0 of 100 tested");

  for (const pair of pairs.slice(0, 20)) Object.assign(pair, { result: { killedBy: [] } });
  now = 10_000;
  expect(describeProgress(meter())).toBe("Mutants: 20 of 100 tested, about 40 s left");
});
