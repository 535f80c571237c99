import { expect, test } from "vitest";
import { nearest } from "../../../../src/model/nearest.ts";

test("forgives a swap and a change of case, but offers nothing far off", () => {
  expect(["ttoal", "TOTAL", "totals", "basket"].map((word) => nearest(word, ["tax", "total", "totalsOf"]))).toEqual([
    "total",
    "total",
    "total",
    undefined,
  ]);
});
