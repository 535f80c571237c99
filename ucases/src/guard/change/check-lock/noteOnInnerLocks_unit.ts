import { expect, test } from "vitest";
import { noteOnInnerLocks } from "../../../../../src/guard/change/check-lock.ts";

test("a package's own lock is said to be unchecked only where the change touches that package", () => {
  const paths = ["proofline.lock", "packages/cart/proofline.lock", "packages/tax/proofline.lock"];
  expect(noteOnInnerLocks(paths, ["packages/cart/a.js"])).toEqual([expect.stringContaining(": packages/cart. Run")]);
  expect(noteOnInnerLocks(paths, ["a.js", "packages/carton/a.js"])).toEqual([]);
});
