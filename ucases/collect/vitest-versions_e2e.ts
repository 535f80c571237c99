import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reportOf } from "../support/cli.ts";
import { linesUnlikePeers, plainOutcomes } from "../support/peer-coverage.ts";
import { codesOn, enteredBy, outcomesOf } from "../support/projects.ts";
import { vitestProject } from "../support/vitest-project.ts";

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
    if (major in CACHED) {
      const { mutants = [] } = (await reportOf(root, ["mutate"])).report;
      expect(mutants.find(({ operator }) => operator === "arithmetic")?.status).toBe("killed");
    }
    expect(filesIn(join(root, "cache"))).toEqual(cache);
    expect(await linesUnlikePeers(root, "vitest", report)).toEqual([]);
  },
);
