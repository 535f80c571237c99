import { expect, test } from "vitest";
import { analyse } from "../../../../../src/analyse/analyse.ts";
import { compareReports } from "../../../../../src/analyse/queries/compare.ts";
import { DISCOUNT, evidence, reportFrom, TOTAL } from "../../../../support/facts.ts";

test("lists only the files, functions and tests that differ", () => {
  const kept = { file: TOTAL, name: "kept", calls: ["total"] };
  const before = reportFrom({ tests: [kept, { file: DISCOUNT, name: "gone", calls: ["discount"] }] });
  const after = analyse(
    evidence({
      tests: [
        { ...kept, line: 50 },
        { file: DISCOUNT, name: "new" },
      ],
    }),
  );
  expect(compareReports(before, after)).toMatchObject({
    newFindings: [after.report.findings[0].id],
    files: [{ path: "src/cart.ts", before: { covered: 3, total: 7 }, after: { covered: 2, total: 7 } }],
    functions: [{ name: "discount", before: "measured", after: "zero" }],
    tests: [
      { name: "new", before: null, after: "passed" },
      { name: "gone", before: "passed", after: null },
    ],
  });
});
