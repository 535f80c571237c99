import { expect, test } from "vitest";
import { notesOnTrace } from "../../../../src/collect/trace-notes.ts";

const traced = { file: "a.test.js", name: "adds tax", trace: { events: [], callees: [], dropped: 0 } };
const tests = [traced, { file: "a.test.js", name: "adds a tip" }, { file: "test_a.py", name: "test_rounds" }];

test("says nothing where every matching test has a trace", () => {
  expect(notesOnTrace("tax", { tests })).toEqual([]);
});

test.each([
  [
    "refund(",
    [{ file: "a.test.js", name: "adds" }],
    /^--trace "refund\(" matches no test of this run, .* expression\.$/,
  ],
  ["refund", [tests[2]], /matches no test.* Only the tests of JavaScript runners/],
  ["tax|rounds", tests, /matches 1 test with no trace: test_rounds\. Only the tests of JavaScript runners/],
  ["adds", tests, /matches 1 test with no trace: adds a tip\. .* skipped/],
])("says why %s leaves a test without one", (pattern, tests, words) => {
  expect(notesOnTrace(pattern, { tests })).toEqual([expect.stringMatching(words)]);
});
