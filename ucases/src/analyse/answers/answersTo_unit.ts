import { expect, test } from "vitest";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { checked } from "../../../support/facts.ts";

const noticed = (changedLines) => analyse(checked({}, changedLines)).report.change.answers.at(-1).answer;

test("an edit on no coverable line is still pointed out where no test enters its function", () => {
  expect(noticed([23])).toContain("No test that ran enters discount, which changed.");
  expect(noticed([21, 23])).toContain("No test runs 1 changed line.");
  expect(noticed([13, 15])).not.toContain("No test");
});
