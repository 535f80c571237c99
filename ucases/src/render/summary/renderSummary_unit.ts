import { expect, test } from "vitest";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { renderSummary } from "../../../../src/render/summary.ts";
import { checked } from "../../../support/facts.ts";
import { shop } from "../../../support/shop.ts";

const { report } = shop();

test("has the verdict, the totals side by side, the four states and the findings' tests", () => {
  const summary = renderSummary(report, { title: "shop" });
  expect(summary).toMatch(/^## .* FAIL · shop\n/);
  expect(summary).toMatch(/\| \*\*72\.2%\*\* · 13 of 18 lines.* \| \*\*86\.6%\*\* · 13 of 15 lines/);
  expect(summary).toContain("6 measured, 1 ran at 0%, 1 not run, 1 collection failed");
  expect(summary).toContain("| **block** `zero-over-zero` | `copies the sum`");
});

test("keeps a name and a message as text within their cells", () => {
  const finding = { ...report.findings[0], test: "a | `b`\n# c \\| d", message: "<img> | [x](y) @someone" };
  const row = renderSummary({ ...report, findings: [finding] })
    .split("\n")
    .find((line) => line.includes("**block**"));
  expect(row.split(/(?<!\\)\|/)).toHaveLength(5);
  expect(row).toContain("`` a \\| `b` # c ");
  expect(row).toContain("\\<img\\> \\| \\[x\\](y) @\u2060someone");
});

test("fits in a pull request's comment however much went wrong", () => {
  const long = "|".repeat(5000);
  const findings = Array(3000).fill({ ...report.findings[0], test: long, file: long, message: long });
  const many = (item: object) =>
    Array.from({ length: 500 }, (_, at) => ({ ...item, file: long, name: long, line: at + 1 }));
  const { change, mutants } = analyse(checked()).report;
  const summary = renderSummary({
    ...{ ...report, findings, reasons: Array(500).fill(long), notes: Array(500).fill(long) },
    tests: many({ outcome: "failed" }),
    mutants: many({ ...mutants[0], original: long, replacement: long, advice: long }),
    waivers: many({ code: "mutant", used: true, reason: long }),
    change: {
      ...change,
      written: many({ atBase: "red" }),
      broken: many({ failure: { expected: long, actual: long } }),
    },
  });
  expect(summary.length).toBeLessThan(65_536);
  expect(summary).toContain("And 2,995 more");
});

test("says that an inconclusive run's figures are partial", () => {
  expect(renderSummary({ ...report, complete: false, incomplete: "A filter left tests out" })).toContain(
    "**Incomplete.** A filter left tests out, so these figures",
  );
});

test("an incomplete report shows no change in points, as what is missing would read as a fall", () => {
  const before = { verdict: "PASS", totals: { ...report.totals, project: { covered: 18, total: 18 } } };
  const baseline = { before, newFindings: [], fixedFindings: [], files: [], functions: [], tests: [] };
  expect(renderSummary({ ...report, baseline, complete: true })).toContain("−27.8 points");
  expect(renderSummary({ ...report, baseline, complete: false })).not.toContain("points");
});

test("opens with a change's four answers, and gives the values, tests and survivors behind them", () => {
  const summary = renderSummary(analyse(checked()).report);
  expect(summary).toMatch(
    /^## .*\n\n- ✅ \*\*Does it pass\?.*\n- ✅ \*\*Do the new.*\n- ⚠️ \*\*What behaviour.*\n- ⚠️ \*\*Would a bug/,
  );
  expect(summary).toContain("| `{ sum: 3 }` | `{ sum: 2 }` |");
  expect(summary).toMatch(/`rounds`.*fails at the base/);
  expect(summary).toContain("| `src/cart.ts:11` | `a + b` → `a - b` | Assert the sum. |");
  expect(summary).not.toMatch(/Executed|Incomplete/);
});

test("quotes no value or code of a change where the source is left out", () => {
  expect(renderSummary(analyse(checked()).report, { source: false })).not.toMatch(/sum: |a \+ b|Assert the sum/);
});

test("lists the functions that fell, the lines that ran in part, and the findings that went unfixed", () => {
  const [finding] = report.findings;
  const fixedFindings = [
    { ...finding, fate: "fixed" },
    { ...finding, test: "dropped", fate: "deleted" },
  ];
  const summary = renderSummary({ ...report, baseline: { ...report.baseline, fixedFindings } });
  expect(summary).toContain("| `total`<br>`src/cart.ts:3` | 100% of lines | 83.3% of lines |");
  expect(summary).toContain("| `src/cart.ts` | line 9 |  | line 8 |");
  expect(summary).toMatch(/1 fixed, 1 deleted.*not fixed \(1\).*`dropped`.*was deleted/s);
});
