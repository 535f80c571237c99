import { cpSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { execute, proofline, REPOSITORY, reportOf } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";
import { asking } from "../support/vitest-project.ts";

function copyOf(example: string, parent?: string) {
  const root = scratch({}, parent);
  cpSync(join(REPOSITORY, "examples", example), root, {
    recursive: true,
    filter: (path) => !/\/(node_modules|reports|dist)$/.test(path),
  });
  return root;
}

test("the shop's five fakes are named, and its states are those in its README", async () => {
  const { report, status } = await reportOf(copyOf("shop", installed("vitest@4")), ["run"]);
  expect([status, report.totals.tests.passed]).toEqual([1, 9]);
  expect(report.findings.map((each) => `${each.code}: ${each.test}`).sort()).toEqual([
    "no-assertion: copes with a big cart",
    "off-target: is free for a large order",
    "swallowed-assertion: adds tax",
    "zero-over-zero: adds the prices up",
    "zero-over-zero: takes ten percent off",
  ]);
  const states = ["subtotal", "shipping", "applyCoupon", "isExpired", "refund"].map(asking(report).state);
  expect(states).toEqual(["measured", "zero", "zero", "measured", "not-run"]);
});

describe("the pnpm workspace", () => {
  let root: string;
  beforeAll(async () => {
    root = copyOf("workspace");
    const env = { PATH: `${join(installed("pnpm@10"), "node_modules/.bin")}:${process.env.PATH}` };
    for (const args of [["install", "--prefer-offline"], ["build"]]) {
      const { status, stdout, stderr } = await execute("pnpm", args, { cwd: root, env });
      expect(status, stdout + stderr).toBe(0);
    }
  });

  test("counts a sibling's dist as its source, and gives each package its own owners", async () => {
    const { report } = await reportOf(root, ["run"]);
    const { entered, state, test: named } = asking(report);
    expect(report.files.map(({ path, lines }) => [path, lines])).toEqual([
      ["packages/money/src/format.ts", { covered: [2, 3, 7, 8], missed: [12] }],
      ["packages/web/src/Price.tsx", { covered: [5, 6, 7], missed: [14] }],
    ]);
    expect(entered("shows the saving on a click")).toEqual(["format", "saving", "Price"]);
    expect(entered("shows the price")).toEqual(["format", "Price"]);
    expect([named("shows the price").project, named("shows dollars and cents").project]).toEqual([
      "@workspace/web",
      "@workspace/money",
    ]);
    expect(["Price", "SoldOut", "saving", "parse"].map(state)).toEqual(["measured", "zero", "measured", "not-run"]);
    expect(report.findings.map((each) => [each.code, each.test])).toEqual([["zero-over-zero", "says so"]]);
    expect((await proofline(["who", "packages/money/src/format.ts:8"], { cwd: root })).stdout).toContain(
      "shows the saving on a click",
    );
  });
});
