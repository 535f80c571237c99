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

test("a fake that a filter skipped, or never listed, is not fixed", () => {
  const honest = { file: TOTAL, calls: ["total"] };
  const fake = { file: DISCOUNT, name: "fake" };
  const before = reportFrom({ tests: [honest, fake] });
  const since = (sketch) => compareReports(before, analyse(evidence(sketch))).fixedFindings;
  expect(since({ tests: [honest, { ...fake, outcome: "skipped" }], filter: { args: ["-t", "x"] } })).toEqual([]);
  expect(since({ tests: [honest], filter: { args: ["--project", "x"] } })).toEqual([]);
  expect(since({ tests: [honest] })).toMatchObject([{ test: "fake" }]);
});
