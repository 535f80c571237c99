import { expect, test } from "vitest";
import { changeOf } from "../../../../src/render/numbers.ts";

test.each([
  [5630, 5659, "+0.2"],
  [5659, 5630, "−0.2"],
  [5639, 5640, "+0.1"],
  [5630, 5639, "+<0.1"],
  [5630, 5630, "±0"],
])("from %i to %i in 10,000 is %s, which is what the shown percents differ by", (before, after, text) => {
  expect(changeOf({ covered: before, total: 10_000 }, { covered: after, total: 10_000 })).toBe(text);
});
