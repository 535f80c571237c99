import { expect, test } from "vitest";
import { factsForPrompt } from "../../../../../src/agents/assess/facts.ts";
import type { Report } from "../../../../../src/model/report.ts";

test("the agent gets the findings that the person is shown", () => {
  const findings = [{ code: "zero-over-zero" }, { code: "no-assertion", outranked: true }];
  const report = { functions: [], tests: [], totals: {}, findings } as unknown as Report;
  expect(factsForPrompt({ report, notes: [] }, "").findings).toEqual([{ code: "zero-over-zero" }]);
});
