import { expect, test } from "vitest";
import { swallowedAssertion } from "../../../../../src/analyse/findings/swallowed-assertion.ts";
import { accused, context, TOTAL } from "../../../../support/facts.ts";

test("names the caught assertion of a passing test that did not expect to fail", () => {
  const checks = [{ file: "support/check.ts", line: 9, count: 1, compares: "values", swallowed: true }];
  const tests = [{ name: "caught" }, { expectedFailure: true }, { outcome: "failed" }, { checks: [] }];
  const raised = swallowedAssertion(context({ tests: tests.map((each) => ({ file: TOTAL, checks, ...each })) }));
  expect(accused(raised)).toEqual(["caught"]);
  expect(raised[0].message).toContain("support/check.ts:9");
});
