import { expect, test } from "vitest";
import { splitArguments } from "../../../../../src/runners/node/script.ts";

test("does not take a flag's value for a test file", () => {
  expect(splitArguments(["-r", "./setup.js", "--test-name-pattern", "adds", "--test-only", "a.js"])).toEqual({
    flags: ["--require=./setup.js", "--test-name-pattern=adds", "--test-only"],
    patterns: ["a.js"],
  });
});

test("leaves out Node's own coverage and isolation", () => {
  expect(splitArguments(["--test", "--experimental-test-coverage", "--test-isolation", "none"])).toEqual({
    flags: [],
    patterns: [],
  });
});
