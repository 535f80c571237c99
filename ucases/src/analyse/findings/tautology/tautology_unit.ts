import { expect, test } from "vitest";
import { accusedOf, TOTAL } from "../../../../support/facts.ts";

const check = (compares, count = 1) => ({ file: TOTAL, line: 3, count, compares, swallowed: false });

test("needs every assertion to be seen, and to compare literals or a value with itself", () => {
  const tests = [
    { name: "both kinds", assertions: 3, checks: [check("literals", 2), check("itself"), check("values", 0)] },
    { assertions: 2, checks: [check("literals"), check("values")] },
    { assertions: 2, checks: [check("literals")] },
    { assertions: null, checks: [check("literals")] },
    { assertions: 0 },
    { checks: [check("literals")], contacts: ["types"] },
    { checks: [check("literals")], outcome: "failed" },
  ];
  expect(accusedOf("tautology", { tests: tests.map((each) => ({ file: TOTAL, ...each })) })).toEqual(["both kinds"]);
});
