import { expect, test } from "vitest";
import { collectInProcess } from "../../../../support/in-process.ts";

test("a test that has a library load a module is excused, and one that only requires it is not", async () => {
  const { evidence, codes } = await collectInProcess({
    "src/first.ts": "export const LIMIT = 5;",
    "src/second.ts": "export const LIMIT = 5;",
    "test/limit.test.ts": `const rewire = require;
test("by a library", () => { expect(rewire("../src/first").LIMIT).toBe(5); });
test("by require", () => { const second = require("../src/second"); expect(Number("5")).toBe(5); });`,
  });
  expect(evidence("by a library").contacts).toEqual(["loaded-module"]);
  expect(codes("by require")).toEqual(["zero-over-zero"]);
});
