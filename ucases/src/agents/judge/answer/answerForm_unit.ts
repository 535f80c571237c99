import { expect, test } from "vitest";
import { answerForm } from "../../../../../src/agents/judge/answer.ts";

test.for([
  [8, "0 to 10."],
  [75, "0 to 100."],
] as const)("under a mark of %i, a rubric with no scale is scored from %s", ([mark, scale]) => {
  expect(answerForm({ mark, criteria: [] })).toContain(scale);
});
