import { expect, test } from "vitest";
import { accusedOf, reportFrom, TOTAL } from "../../../../support/facts.ts";

test("warns of a passing test with none, unless it expects to fail, tests types, or the count is unknown", () => {
  const tests = [
    { name: "none" },
    { expectedFailure: true },
    { contacts: ["types"] },
    { assertions: null },
    { outcome: "failed" },
    { assertions: 1 },
  ];
  const sketch = { tests: tests.map((each) => ({ file: TOTAL, calls: ["total"], assertions: 0, ...each })) };
  expect(accusedOf("no-assertion", sketch)).toEqual(["none"]);
});

test("lets a test rely on a throw, but not in an owner file", () => {
  const tests = [
    { file: "a.test.ts", name: "smoke", calls: ["checkPrice"], assertions: 0 },
    { file: "a.test.ts", name: "cannot throw", calls: ["total"], assertions: 0 },
    { file: "ucases/src/cart/checkPrice_unit.ts", name: "owner", calls: ["checkPrice"], assertions: 0 },
  ];
  expect(accusedOf("no-assertion", { tests })).toEqual(["cannot throw", "owner"]);
  expect(reportFrom({ tests }).tests.map(({ smoke }) => smoke)).toEqual([true, undefined, undefined]);
});
