import { expect, test } from "vitest";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { uncrossedAnswers } from "../../../../src/render/uncrossed-answers.ts";
import { evidence, TOTAL } from "../../../support/facts.ts";

const passing = { file: TOTAL, name: "adds", calls: ["total"] };

test.each([
  ["good", "Yes. 1 test passed.", { tests: [passing] }],
  ["bad", "No. 1 of 2 tests failed.", { tests: [passing, { ...passing, name: "b", outcome: "failed" }] }],
  ["bad", "No. There was an error", { tests: [passing], faults: [{ kind: "error", message: "boom" }] }],
  ["unknown", "Not known.", { tests: [passing, { ...passing, name: "b", outcome: "no-result" }] }],
  ["unknown", "Not known.", { tests: [passing], filter: { args: ["-t", "adds"] } }],
  ["unknown", "Not checked.", { origin: "input" }],
])("a plain run says whether it passes (%s: %s), and leaves the rest not checked", (mark, start, sketch) => {
  const unchecked = { mark: "unknown", answer: expect.stringMatching(/^Not checked\./) };
  expect(uncrossedAnswers(analyse(evidence(sketch)))).toMatchObject([
    { id: "passes", mark, answer: expect.stringContaining(start) },
    unchecked,
    unchecked,
    unchecked,
  ]);
});
