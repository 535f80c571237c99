import { expect, test } from "vitest";
import { analyse } from "../../../../src/analyse/analyse.ts";
import { renderAnnotations } from "../../../../src/render/annotations.ts";
import { renderSarif } from "../../../../src/render/sarif.ts";
import { renderSummary } from "../../../../src/render/summary.ts";
import { renderTerminal } from "../../../../src/render/terminal.ts";
import { colorsFor } from "../../../../src/render/terminal-text.ts";
import { evidence, reportFrom } from "../../../support/facts.ts";

const file = "src/cart.test.ts";
const twiceFake = { file, name: "has a rate", assertions: 0 };

test("keeps every code for programs, and shows a person the most telling", () => {
  const analysis = analyse(evidence({ tests: [twiceFake] }), { strict: true });
  const { report, facts } = analysis;
  expect(report.findings.map(({ code, outranked }) => [code, outranked])).toEqual([
    ["zero-over-zero", undefined],
    ["no-assertion", true],
  ]);
  const shown = [
    renderTerminal(analysis, { colors: colorsFor({}, {}) }),
    renderSummary(report),
    renderAnnotations(report, facts),
    JSON.stringify(JSON.parse(renderSarif(report)).runs[0].results),
  ];
  for (const text of shown) {
    expect(text).toContain("zero-over-zero");
    expect(text).not.toContain("no-assertion");
  }
});

test("a new finding is not hidden behind one that the baseline has", () => {
  const baseline = reportFrom({ tests: [{ ...twiceFake, assertions: 1 }] });
  const { findings } = reportFrom({ tests: [twiceFake] }, { baseline });
  expect(findings.filter(({ outranked }) => !outranked)).toMatchObject([{ code: "no-assertion" }]);
});

test("points at the fake one of two namesakes, and gives it the id that it has alone", () => {
  const fake = { file, name: "has a rate" };
  const report = reportFrom({
    tests: [
      { ...fake, calls: ["total"] },
      { ...fake, repeat: 1 },
    ],
  });
  expect(report.tests.map(({ checked }) => checked)).toEqual(["clear", "flagged"]);
  expect(report.findings).toMatchObject([{ repeat: 1, line: 2, id: reportFrom({ tests: [fake] }).findings[0].id }]);
  expect(renderSummary(report)).toContain("has a rate #2");
});

test("a code that the baseline's release did not know is not new, and one that it knew is", () => {
  const before = reportFrom({ tests: [{ ...twiceFake, calls: ["total"], assertions: 1 }] });
  const now = { tests: [{ ...twiceFake, calls: ["total"] }] };
  const unknowing = { ...before, codes: before.codes.filter((code) => code !== "no-assertion") };
  expect(reportFrom(now, { strict: true, baseline: unknowing })).toMatchObject({
    verdict: "PASS",
    baseline: { newFindings: [] },
  });
  expect(reportFrom(now, { strict: true, baseline: before }).verdict).toBe("FAIL");
  expect(reportFrom(now, { strict: true, baseline: { ...before, codes: undefined } }).verdict).toBe("FAIL");
});

const weak = {
  file,
  calls: ["total"],
  checks: [{ file, line: 2, count: 1, compares: "values", swallowed: false, weak: true }],
};

test("advice flags no test, is counted apart, and passes under strict", () => {
  expect(reportFrom({ tests: [weak] }, { strict: true })).toMatchObject({
    verdict: "PASS",
    findings: [{ code: "weak-assertion", level: "warn" }],
    totals: { checked: { flagged: 0, clear: 1 }, advised: 1 },
  });
});

test("a code is not new against evidence that was collected without its facts, which says so", () => {
  const tests = [{ file, calls: ["total"] }];
  const old = reportFrom({ tests, revision: undefined });
  expect(old.notes).toEqual([expect.stringContaining("without the facts for stand-in")]);
  expect(reportFrom({ tests: [weak] }, { baseline: old }).baseline.newFindings).toEqual([]);
  expect(reportFrom({ tests: [weak] }, { baseline: reportFrom({ tests }) }).baseline.newFindings).toHaveLength(1);
});
