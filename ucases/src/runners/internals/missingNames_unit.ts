import { expect, test } from "vitest";
import { missingNames } from "../../../../src/runners/internals.ts";

test("names each path that leads to nothing, and takes null and false for present", () => {
  const value = { a: { b: null, c: false }, run() {} };
  expect(missingNames("it", value, ["a.b", "a.c", "run", "a.d", "x.y.z"])).toEqual(["it.a.d", "it.x.y.z"]);
});
