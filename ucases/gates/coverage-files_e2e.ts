import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { proofline, reportOf } from "../support/cli.ts";
import { repository } from "../support/git.ts";
import { scratch, writeTree } from "../support/scratch.ts";

const CART = "def total(a):\n    return a\n\ndef discount(a):\n    return a - 1\n";
const TOTAL = "ucases/cart/total_unit.py";
const lcov = (owner, hits) =>
  `TN:${owner}\nSF:cart.py\n${Object.entries(hits)
    .map(([line, count]) => `DA:${line},${count}\n`)
    .join("")}end_of_record\n`;
const STRAY = lcov(TOTAL, { 1: 1, 2: 0, 4: 1, 5: 1 });

test("a finding from a coverage file blocks, until a baseline knows it", async () => {
  const root = scratch({ "cart.py": CART, [TOTAL]: "", "a.info": STRAY, "reports/proofline/mine.txt": "mine" });
  const first = await reportOf(root, ["report", "a.info"]);
  expect([first.status, first.report.functions.map(({ state }) => state)]).toEqual([1, ["zero", "measured"]]);
  expect(first.stdout).toMatch(/block off-target +ucases\/cart\/total_unit.py\n.*\nVERDICT: FAIL\n$/s);
  expect(first.stdout).not.toContain("\u001b");

  const second = await reportOf(root, ["report", "a.info", "--baseline", "reports/proofline/report.json"]);
  expect([second.status, second.report.findings]).toMatchObject([0, [{ code: "off-target", known: true }]]);
  expect(readFileSync(join(root, "reports/proofline/mine.txt"), "utf8")).toBe("mine");

  const who = await proofline(["who", "cart.py:5"], { cwd: root });
  expect(who.stdout).toBe(`1 test ran cart.py:5 (discount):\n  ${TOTAL}\n`);
});

test("a patch is held to its threshold", async () => {
  const root = repository({ "cart.py": CART, [TOTAL]: "", "proofline.config.json": '{"thresholds":{"patch":60}}' });
  writeTree(root, {
    "cart.py": CART.replace("return a\n", "return +a\n").replace("- 1", "- 2"),
    "reports/a.info": lcov(TOTAL, { 1: 1, 2: 1, 4: 1, 5: 0 }),
  });
  const { status, stdout, report } = await reportOf(root, ["report", "reports/a.info", "--base", "HEAD"]);
  expect([status, report.patch]).toMatchObject([1, { covered: 1, missed: 0, notRun: 1 }]);
  expect(stdout).toMatch(/1 covered, 0 missed, 1 not run\n +cart.py +not run 5\n.*patch threshold of 60% is missed/s);
});

test.each([
  [["--baseline", "gone.json"], "gone.json does not exist"],
  [["--baseline", "a.info"], "a.info is not JSON"],
  [["--base", "no-such-branch"], "no-such-branch"],
  [["--out", "a.info"], "it is a file"],
])("%j is a usage error that names the cause", async (flags, cause) => {
  const { status, stdout, stderr } = await proofline(["report", "a.info", ...flags], {
    cwd: repository({ "a.info": STRAY }),
  });
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining(cause)]);
});
