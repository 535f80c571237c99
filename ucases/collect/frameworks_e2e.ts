// Compilers read patterns in a file's text, so each of these is a way to break a passing suite.
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { REPOSITORY, reportOf } from "../support/cli.ts";
import { linesUnlikePeers, plainOutcomes } from "../support/peer-coverage.ts";
import { codesOn, enteredBy, outcomesOf, stateOf } from "../support/projects.ts";
import { scratch } from "../support/scratch.ts";
import { vitestProject } from "../support/vitest-project.ts";

/** The kinds of line that docs/reference/collecting.md lists, which only one of the two counts. */
const ONLY_THEIRS = /^(import |export (default |class )|@\w+\(|constructor\(|\w+\(@|<\w+)|\(\) => \{$/;
const ONLY_OURS = /^<\w+|defineProps/;
const unexplained = (lines) =>
  lines.filter(
    ({ ours, theirs, text }) => !(ours === "none" ? ONLY_THEIRS.test(text) : theirs === "none" && ONLY_OURS.test(text)),
  );

test.each([
  ["nestjs", "jest", "WalletService.deposit", "WalletService.close"],
  ["angular", "jest", "CounterComponent.add", "CounterComponent.reset"],
  ["react", "jest", "Counter", undefined],
  ["vue", "vitest", "add", "reset"],
  ["svelte", "vitest", "Tally.add", "Tally.reset"],
] as const)(
  "%s has the outcomes of its plain run, and the lines of %s's own coverage",
  async (name, runner, busy, idle) => {
    const example = join(REPOSITORY, "examples/frameworks", name);
    const { devDependencies } = JSON.parse(readFileSync(join(example, "package.json"), "utf8"));
    const root = scratch({}, installed(...Object.entries(devDependencies).map((entry) => entry.join("@"))));
    cpSync(example, root, { recursive: true });
    const plain = await plainOutcomes(root, runner);

    const { report, stdout } = await reportOf(root, ["run"]);
    expect(outcomesOf(report), stdout).toEqual(plain);
    expect(report, stdout).toMatchObject({ verdict: "PASS", complete: true, findings: [], notes: [] });
    expect(report.tests.filter(({ assertions }) => !assertions)).toEqual([]);
    expect(enteredBy(report, Object.keys(plain)[0])).toContain(busy);
    if (idle) expect(stateOf(report, idle)).toMatch(/zero|not-run/);
    expect(unexplained(await linesUnlikePeers(root, runner, report))).toEqual([]);
  },
);

const CART = {
  "src/cart.ts": `export function total(prices: number[]): number {
  if (prices.length === 0) {
    return 0;
  }
  return prices.reduce((sum, price) => sum + price);
}
`,
  "test/cart.test.ts": `import { expect, test } from "vitest";
import { total } from "../src/cart";
test("adds", () => expect(total([1, 2])).toBe(3));
test("fake", () => expect(1).toBe(1));
test.skip("later", () => {});`,
  "ucases/src/cart/total_unit.ts": `import { expect, test } from "vitest";
import { total } from "../../../src/cart";
test("owns", () => expect(total([4])).toBe(4));`,
};
const CACHED = {
  4: 'experimental: { fsModuleCache: true, fsModuleCachePath: "cache" }',
  5: 'fsModuleCachePath: "cache"',
};
const filesIn = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, readFileSync(join(folder, path), "utf8")]),
  );

test.each([2, 3, 4, ...(Number.parseInt(process.versions.node, 10) >= 22 ? [5] : [])])(
  "Vitest %i gives true facts after a plain run, and its cache is left as that made it",
  async (major) => {
    const config = `export default { test: { include: ["test/**", "ucases/**/*.ts"], ${CACHED[major] ?? ""} } };`;
    const packages = [`vitest@${major}`, `@vitest/coverage-istanbul@${major}`];
    const root = vitestProject(
      { ...CART, "vitest.config.js": config, ".gitignore": "cache", "cache/.keep": "" },
      packages,
    );
    const plain = await plainOutcomes(root, "vitest");
    const cache = filesIn(join(root, "cache"));
    expect(Object.keys(cache).length > 1).toBe(major in CACHED);

    const { report, stdout } = await reportOf(root, ["run"]);
    expect(outcomesOf(report), stdout).toEqual({ ...plain, later: "skipped" });
    expect([report.verdict, enteredBy(report, "adds")]).toEqual(["PASS", ["total"]]);
    expect(codesOn(report, "fake")).toContain("zero-over-zero");
    expect(filesIn(join(root, "cache"))).toEqual(cache);
    expect(await linesUnlikePeers(root, "vitest", report)).toEqual([]);
  },
);
