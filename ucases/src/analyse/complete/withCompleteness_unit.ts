import { expect, test } from "vitest";
import { withCompleteness } from "../../../../src/analyse/complete.ts";
import { DISCOUNT, reportFrom, TOTAL } from "../../../support/facts.ts";

const tests = [{ file: TOTAL, calls: ["total"] }];
const failed = [{ file: TOTAL, outcome: "failed" }];
const shard = { index: 1, count: 2 };

test.each([
  ["a pass", { tests }, {}, true],
  ["a failure", { tests: failed }, {}, true],
  ["coverage files beside owner files", { origin: "input", testFiles: [{ path: TOTAL, selected: false }] }, {}, true],
  ["a failure with a shard missing", { tests: failed, shard }, {}, false],
  [
    "a failure with a file lost",
    { tests: failed, faults: [{ kind: "test-file", file: "a.test.ts", message: "x" }] },
    {},
    false,
  ],
  ["a lone shard", { tests, shard }, { loneShard: true }, false],
  ["a run that passed over an owner file", { tests, testFiles: [{ path: DISCOUNT, selected: false }] }, {}, false],
])("derives it for a stored report of %s", (_, sketch, options, expected) => {
  const { complete, incomplete, ...stored } = reportFrom(sketch, options);
  expect([complete, withCompleteness(stored).complete]).toEqual([expected, expected]);
});

test("believes a report that states it", () => {
  const report = reportFrom({ tests, filter: { args: ["-t", "adds"] } });
  expect(withCompleteness(report)).toMatchObject({ complete: false, incomplete: report.incomplete });
});
