import { expect, test } from "vitest";
import { DEFAULT_RULES } from "../../../../src/model/default-rules.ts";
import { pack } from "../../../../src/model/int-set.ts";
import { listed, reportFrom, source, TOTAL } from "../../../support/facts.ts";

const reportWith = (script: ReturnType<typeof source>) =>
  reportFrom({
    files: [source("src/cart.ts", ["total"]), script],
    tests: [{ file: TOTAL, calls: ["total"] }],
    rules: { ...DEFAULT_RULES, thresholds: { project: 60, executed: 60 } },
  });
const lines = { listed: true, lines: pack([1, 2, 3, 4, 5]), covered: pack([1]) };

test("a script with no extension that a child ran is in the totals, and fails no threshold", () => {
  const { verdict, totals, notes } = reportWith(source("bin/tool", [], lines));
  expect([verdict, totals.project.total]).toEqual(["PASS", 8]);
  expect(notes).toContain("The thresholds leave out scripts with no extension: bin/tool.");
});

test("it counts where it has an extension, or where another tool's coverage lists it", () => {
  const scripts = [source("bin/tool.js", [], lines), listed("bin/tool", [1], [2, 3, 4, 5])];
  expect(scripts.map((script) => reportWith(script).reasons.length)).toEqual([2, 2]);
});
