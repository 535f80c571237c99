// node:test has no compiler of its own, so each loader is another way for text to reach it.
import { expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { reportOf } from "../support/cli.ts";
import { codesOn, json } from "../support/projects.ts";
import { scratch } from "../support/scratch.ts";

const SHOP = `export const LIMIT: number = 3;
export class Shop {
  constructor(private readonly rate: number) {}
  async price(n: number): Promise<number> {
    if (n < 0) {
      throw new Error("negative");
    }
    return n * this.rate;
  }
}`;
const TESTS = `import assert from "node:assert";
import { test } from "node:test";
import { Shop } from "../src/shop";
test("prices", async () => {
  assert.equal(await new Shop(2).price(2), 4);
});
test("fake", () => assert.equal(1, 1));`;
const BABEL =
  'require("@babel/register")({ extensions: [".ts"], presets: ["@babel/preset-env", "@babel/preset-typescript"] });';

function project(flags: string, tests = TESTS) {
  const compilerOptions = {
    module: "commonjs",
    target: "es2016",
    strict: true,
    esModuleInterop: true,
    skipLibCheck: true,
  };
  return scratch(
    {
      "package.json": json({ scripts: { test: `node ${flags} --test test/shop.test.ts` } }),
      "tsconfig.json": json({ compilerOptions }),
      "test/babel.cjs": BABEL,
      "src/shop.ts": SHOP,
      "test/shop.test.ts": tests,
    },
    installed(
      ...["tsx", "ts-node@10", "typescript@5", "@types/node@20", "@babel/register@7", "@babel/core@7"],
      ...["@babel/preset-env@7", "@babel/preset-typescript@7", "@swc-node/register", "@swc/core"],
    ),
  );
}

// swc's loader gives no source map here, Babel's takes an assertion's call apart, and ts-node checks types.
test.each(["-r ts-node/register", "-r ./test/babel.cjs", "-r @swc-node/register"])(
  "under `%s`, lines and assertions are those of the source",
  async (flags) => {
    const { report, stdout } = await reportOf(project(flags), ["run"]);
    expect(report.files, stdout).toMatchObject([{ path: "src/shop.ts", lines: { covered: [1, 5, 8], missed: [6] } }]);
    expect(report.tests).toMatchObject([
      { name: "prices", line: 4, assertions: 1, checked: "clear" },
      { name: "fake", line: 7, assertions: 1 },
    ]);
    expect(codesOn(report, "fake")).toContain("zero-over-zero");
  },
);

test("a type error that stops ts-node is no pass", async () => {
  const { report } = await reportOf(project("-r ts-node/register", `${TESTS}\nexport const wrong: string = 1;`), [
    "run",
  ]);
  expect([report.verdict, report.reasons[0]]).toEqual(["INCONCLUSIVE", expect.stringContaining("test/shop.test.ts")]);
});
