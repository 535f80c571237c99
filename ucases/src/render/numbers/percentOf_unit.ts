import { expect, test } from "vitest";
import { percentOf } from "../../../../src/render/numbers.ts";

test.each([
  [0, 0, "–"],
  [0, 7, "0%"],
  [7, 7, "100%"],
  [2, 3, "66.6%"],
  [99_999, 100_000, "99.9%"],
  [1, 100_000, "<0.1%"],
])("%i of %i is %s, so only all is 100 and only none is 0", (covered, total, text) => {
  expect(percentOf({ covered, total })).toBe(text);
});
