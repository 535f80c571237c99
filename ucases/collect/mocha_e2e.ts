// What is Mocha's own: its configs, interfaces, hooks at the top level, loaders and versions.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import type { Report } from "../../src/model/report.ts";
import { edgesOf } from "../support/async-programs.ts";
import { execute, proofline, reportOf } from "../support/cli.ts";
import { json } from "../support/projects.ts";
import { scratch } from "../support/scratch.ts";
import { asking, partIn } from "../support/vitest-project.ts";

const CART = `let resets = 0;
exports.reset = function () {
  resets++;
};
exports.total = function (prices) {
  return prices.length > 9 ? 0 : prices.reduce((sum, each) => sum + each, 0);
};
exports.tax = function (amount) {
  return amount * 2;
};`;
const TOP = 'const assert = require("node:assert"); const cart = require("../src/cart.js");';
const outcomes = ({ tests }: Report) => Object.fromEntries(tests.map(({ name, outcome }) => [name, outcome]));
const accused = ({ findings }: Report) =>
  findings.filter(({ outranked }) => !outranked).map(({ code, test: name }) => `${code}: ${name}`);
const statuses = ({ mutants = [] }: Report, line: number) =>
  new Set(mutants.filter((each) => each.line === line).map(({ status }) => status));

describe("a project that is set up in .mocharc.yml, with the tdd interface", () => {
  const files = {
    "package.json": json({ scripts: { test: "mocha --check-leaks --reporter spec" } }),
    ".mocharc.yml": "ui: tdd\nspec: spec/*.js\nrequire: [./setup/hooks.js]\nretries: 1\nwatch: true\n",
    "src/cart.js": CART,
    "setup/hooks.js": `${TOP} exports.mochaHooks = { beforeEach() { cart.reset(); } };`,
    "spec/_globals.js": "global.PRICES = [1, 2];",
    "spec/cart.js": `${TOP}
let taxed;
suiteSetup(() => { taxed = cart.tax(2); });
suite("cart", () => {
  test("adds", () => assert.equal(cart.total(PRICES), 3));
  test("reads what the file's hook filled", () => assert.equal(taxed, 4));
  test("skips itself", function () { this.skip(); });
  test("is still to be written");
  test("sees the environment of a plain run", () => {
    assert.deepEqual([cart.total([]), process.env.NODE_OPTIONS], [0, undefined]);
  });
});`,
    "spec/other.js": `${TOP}
let tries = 0;
test("passes the second time", () => assert.equal(cart.total([tries++]), 1));
test("is fake", () => assert.equal(1 + 2, 3));`,
  };
  let root: string;
  let report: Report;
  beforeAll(async () => {
    root = scratch(files, installed("mocha@8"));
    ({ report } = await reportOf(root, ["run"]));
  });

  test("gets Mocha's outcomes, and a file with no tests is not missing data", () => {
    expect([report.verdict, report.complete]).toEqual(["PASS", true]);
    expect(report.totals.tests).toMatchObject({ passed: 5, skipped: 2, failed: 0 });
    expect(asking(report).test("passes the second time").flaky).toBe(true);
  });

  test("a root hook of a setup file, or of another test file, excuses no fake", () => {
    expect(accused(report)).toEqual(["zero-over-zero: is fake"]);
    expect(asking(report).entered("cart > reads what the file's hook filled")).toContain("tax");
  });

  test("one file is run with what the others set up, and a grep skips the rest of it", async () => {
    const { report: some } = await reportOf(root, ["run", "--", "spec/cart.js", "-g", "adds"]);
    expect([some.verdict, some.complete]).toEqual(["PASS", false]);
    expect(some.totals.tests).toMatchObject({ passed: 1, skipped: 4, "no-result": 0 });
  });

  test("mutants are tried with the root hooks and the other files' globals", async () => {
    const { report: mutated } = await reportOf(root, ["mutate", "--", "spec/cart.js"]);
    expect(statuses(mutated, 9)).toEqual(new Set(["killed"]));
    expect(statuses(mutated, 6)).toEqual(new Set(["killed", "survived", "not-covered"]));
  });
});

test("a failing hook fails its test or its file, and the tests that it kept from running have no result", async () => {
  const root = scratch(
    {
      "package.json": json({ devDependencies: { mocha: "*" } }),
      "src/cart.js": CART,
      "test/hooks.js": `${TOP}
describe("before", () => { before(() => { throw new Error("no database"); }); it("waits", () => {}); });
describe("after", () => { afterEach(() => { throw new Error("dirty"); }); it("ran", () => assert.ok(cart.tax(1))); });
describe("slow", () => { it("never waits", function () { this.timeout(1); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20); }); });
describe("twice", () => { it("calls back", (done) => { cart.tax(1); done(); done(); }); });`,
      "test/exported.js": `${TOP} describe("sound", () => { it("passes", () => assert.deepEqual([cart.tax(1), process.execArgv], [2, []])); });`,
    },
    installed("mocha@11"),
  );
  const { report } = await reportOf(root, ["run"]);
  expect(outcomes(report)).toEqual({
    "before > waits": "no-result",
    "after > ran": "failed",
    "slow > never waits": "failed",
    "twice > calls back": "failed",
    "sound > passes": "passed",
  });
  expect(report.reasons.join()).toContain("no database");
  expect(partIn(root).tests.find(({ name }) => name === "slow > never waits")?.timeout?.kind).toBe("busy-loop");
  expect(partIn(root).testFiles[0]).toMatchObject({ path: "test/exported.js", read: [] });
});

const SHOP = `export class Shop {
  constructor(private readonly rate: number) {}
  price(n: number): number {
    return n * this.rate;
  }
}`;

test.for([
  ["--require ts-node/register", "commonjs"],
  ["--import tsx", "module"],
])("TypeScript under `%s` is measured and mutated", async ([flags, type]) => {
  const root = scratch(
    {
      "package.json": json({ type, scripts: { test: `mocha ${flags} "test/**/*.ts"` } }),
      "tsconfig.json": json({ compilerOptions: { module: "commonjs" }, "ts-node": { transpileOnly: true } }),
      "src/shop.ts": SHOP,
      "test/shop.ts": `import { equal } from "node:assert";
import { Shop } from "../src/shop";
it("prices", () => equal(new Shop(3).price(2), 6));
it("is fake", () => equal(1 + 1, 2));`,
    },
    installed("mocha@12", "tsx@4", "ts-node@10", "typescript@5"),
  );
  const { report } = await reportOf(root, ["mutate"]);
  expect(asking(report).entered("prices")).toContain("Shop.price");
  expect(accused(report)).toEqual(["zero-over-zero: is fake"]);
  expect(statuses(report, 4)).toEqual(new Set(["killed"]));
});

test("`new` writes an owner file that `npm test` runs once `init` has been", async () => {
  const home = installed("mocha@11");
  const root = scratch(
    {
      "package.json": json({ scripts: { test: "mocha" } }),
      "src/cart.js": CART,
      "test/cart.js": `${TOP} it("taxes", () => assert.equal(cart.tax(1), 2));`,
    },
    home,
  );
  expect((await proofline(["new", "src/cart.js", "total"], { cwd: root })).stdout).toContain("does not run it");
  await proofline(["init"], { cwd: root });
  const { test: script } = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).scripts;
  const { stdout } = await execute("sh", ["-c", `${home}/node_modules/.bin/${script}`], { cwd: root });
  expect(stdout).toMatch(/1 passing[\s\S]*1 pending/);
});

test("a test that Mocha starts from inside a hook's done() is not traced as called by the product", async () => {
  const root = scratch(
    {
      "package.json": json({ scripts: { test: "mocha" } }),
      "src/cart.js": `${CART}\nexports.load = function (ready) { ready(); exports.reset(); };`,
      "test/cart.js": `${TOP}
beforeEach((done) => cart.load(done));
it("taxes", () => assert.equal(cart.tax(2), 4));`,
    },
    installed("mocha@8"),
  );
  await reportOf(root, ["run", "--trace", "taxes"]);
  expect(edgesOf(partIn(root).tests[0].trace).map((edge) => edge.replaceAll("exports.", ""))).toEqual([
    "test>load",
    "test>tax",
    "load>reset",
  ]);
});
