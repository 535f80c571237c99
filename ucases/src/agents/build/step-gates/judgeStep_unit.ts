import { expect, test } from "vitest";
import { judgeStep } from "../../../../../src/agents/build/step-gates.ts";
import type { Analysis } from "../../../../../src/model/report.ts";

const plan = {
  steps: [{ title: "One", requirements: ["R1"] }],
  kept: ["R2"],
  tests: [{ requirement: "R2", file: "hidden.js", name: "R2 stays" }],
  files: { "hidden.js": "" },
  red: ["red.js"],
};

function judged(outcome: string, report: { tests?: object[]; findings?: object[] }, softenings: object[] = []) {
  const tests = [{ ...plan.tests[0], outcome }, ...(report.tests ?? [])];
  const analysis = { report: { findings: [], ...report, tests }, facts: { faults: [], verification: { softenings } } };
  const asked = { plan, step: 0, isVisible: () => true, isAsItWas: () => false, rules: [] };
  return judgeStep(analysis as unknown as Analysis, asked);
}

test("a step that breaks a kept requirement fails, and hears which of the project's files were red before it", () => {
  const tests = ["red.js", "green.js"].map((file) => ({ file, outcome: "failed" }));
  expect(judged("failed", { tests })).toMatchObject({
    canAccept: false,
    objections: [
      "R2 is not met: an acceptance test of it fails.",
      "A test fails in red.js. One failed there before this step too.",
      "A test fails in green.js.",
    ],
  });
});

test("a builder may leave a changed test to a person only where its old version fails", () => {
  const findings = [{ file: "a.js", code: "behaviour-changed" }];
  expect(judged("passed", { findings }, [{ file: "a.js" }, { file: "b.js" }]).objections).toEqual([
    expect.stringMatching(/^a.js .* a person decides\.$/),
    expect.stringMatching(/^b.js .* Put it back as it was\.$/),
  ]);
});
