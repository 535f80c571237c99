import { expect, test } from "vitest";
import { collectTests } from "../../../../support/in-process.ts";

test("a test that hands a built-in to a helper may hear of the product through it", async () => {
  const { codes } = await collectTests(`
test("converts", () => { double(1); expect(["1"].map(Number)).toEqual([1]); });
test("stubs", () => { const own = { stub: () => [] }; const calls = own.stub(Date, "now"); double(1); expect(calls).toEqual([]); });
test("silences", () => { const own = { silence: () => [] }; const calls = own.silence(console); double(1); expect(calls).toEqual([]); });`);
  expect(["converts", "stubs", "silences"].map(codes)).toEqual([["stand-in"], [], []]);
});
