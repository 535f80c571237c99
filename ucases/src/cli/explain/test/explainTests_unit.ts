import { expect, test } from "vitest";
import { explainTests } from "../../../../../src/cli/explain/test.ts";
import { reportFrom } from "../../../../support/facts.ts";

function explained(...sketches) {
  const report = reportFrom({ tests: sketches.map((each) => ({ file: "a.test.ts", ...each })) });
  return explainTests(report.tests, report);
}

test.each([
  [{ calls: ["total"] }, /Clear\. .*\n.*executed: 1\. Seen to enter: total\./],
  [{}, /Flagged as zero-over-zero\. It passed without executing any product code/],
  [{ contacts: ["child-process"] }, /Excused from zero-over-zero\. It started a child process\./],
  [{ contacts: null, assertions: null }, /Not checked\. Its own code could not be instrumented/],
  [{ outcome: "skipped" }, /Skipped\. Only a test that passed is checked\.$/],
])("says where %o stands, and why", (sketch, words) => {
  expect(explained(sketch)).toMatch(words);
});

test("does not lay one test's finding on its namesake", () => {
  const [first, second] = explained({ name: "x", calls: ["total"] }, { name: "x", repeat: 1 }).split("\n\n");
  expect(first).not.toContain("zero-over-zero");
  expect(second).toMatch(/^a.test.ts:2 {2}x #2\n {2}Flagged/);
});

test("lists many tests one to a line, with no control characters", () => {
  const text = explained(...Array.from({ length: 6 }, (_, at) => ({ name: `\u0007${at}` })));
  expect(text.split("\n")).toHaveLength(7);
  expect(text).not.toContain("\u0007");
});
