import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { decodeEvidence } from "../../src/formats/evidence-file.ts";
import { execute, proofline, reportOf } from "../support/cli.ts";
import { JEST_IDIOMS } from "../support/jest-idioms.ts";
import { codesOn, enteredBy, json, outcomesOf, stateOf, withJest30 } from "../support/projects.ts";
import { scratch } from "../support/scratch.ts";

const TOTAL = "exports.total = function total(items) {\n  return items.length;\n};\n";
const config = (settings = {}) => json({ cacheDirectory: "<rootDir>/node_modules/.cache", ...settings });

async function testsOf(root: string) {
  const path = join(root, "reports/proofline/evidence.json.gz");
  return (await decodeEvidence(readFileSync(path), path)).parts[0]?.tests ?? [];
}

describe.each([
  ["29", () => installed("jest@29")],
  ["30", withJest30],
])("on Jest %s", (_, home) => {
  let root: string;
  let run: Awaited<ReturnType<typeof reportOf>>;
  beforeAll(async () => {
    root = scratch(
      {
        ...JEST_IDIOMS,
        "package.json": json({ scripts: { test: "SHOP=open jest -c settings/jest.json --coverage" } }),
        "settings/jest.json": config({ rootDir: "..", roots: ["<rootDir>/src", "<rootDir>/test"] }),
        "ucases/src/cart/pay_unit.js": `test("honest owner outside the roots", async () => {
          expect([process.env.SHOP, await require("../../../src/cart").pay(1)]).toEqual(["open", 1]);
        });`,
        "test/outcomes.test.js": `const { total, pay } = require("../src/cart");
jest.retryTimes(1);
let tries = 0;
test("fails", () => { expect(total([])).toBe(0); expect(total([])).toBe(1); });
test("flaky", () => { expect(total([]) + ++tries).toBe(2); });
test("waits", () => pay(1).then(() => new Promise(() => {})), 50);
test("spins", () => { for (;;) total([]); }, 1);
test.skip("skipped", () => {});
test.todo("to do");
describe("set-up", () => { beforeAll(() => { throw new Error("no shop"); }); test("needs it", () => {}); });
describe("clean-up", () => { afterAll(() => { throw new Error("no broom"); }); test("ran", () => { expect(total([])).toBe(0); }); });
`,
        "test/broken.test.js": 'test("never declared", () => { const = 1; });',
        "test/leaks.test.js": `const { total } = require("../src/cart");
test("leaked-mock spy", () => { jest.spyOn(console, "log").mockImplementation(() => {}); expect(total([])).toBe(0); });
test("honest with a legacy clock", () => {
  jest.useFakeTimers({ legacyFakeTimers: true }); expect(total([])).toBe(0); jest.useRealTimers();
});
test("honest after both", () => { expect(total([])).toBe(0); });
`,
      },
      home(),
    );
    run = await reportOf(root, ["run", "--", "--runInBand"]);
  });

  test("each fake gets its finding, and no honest test gets any", () => {
    const labelled = run.report.tests.filter(({ file }) => file !== "test/outcomes.test.js");
    expect(labelled).toHaveLength(46);
    for (const { name, outcome } of labelled)
      expect([name, outcome, codesOn(run.report, name).join() || "honest"]).toEqual([
        name,
        "passed",
        name.split(" ")[0],
      ]);
  });

  test("the test script's config and variables are used, and an owner file needs no pattern", () => {
    expect(run.stderr).toContain('Runner: jest (the "test" script)');
    expect(enteredBy(run.report, "honest owner outside the roots")).toEqual(["pay"]);
  });

  test("outcomes are Jest's own", () => {
    expect(outcomesOf(run.report)).toMatchObject({
      fails: "failed",
      flaky: "passed",
      waits: "failed",
      spins: "failed",
      skipped: "skipped",
      "to do": "skipped",
      "set-up > needs it": "failed",
      "clean-up > ran": "passed",
    });
    expect(run.report.reasons.join("\n")).toMatch(/outcomes.test.js: A hook.*no broom/);
    expect(run.status).toBe(1);
  });

  test("a failure points at the written line and column, and a timeout says what it waited for", async () => {
    const tests = await testsOf(root);
    const named = (name: string) => tests.find((each) => each.name === name);
    expect(named("fails")).toMatchObject({ assertions: 2, error: { expected: "1", actual: "0" } });
    expect(named("fails")?.error?.stack).toContain("test/outcomes.test.js:4:68");
    expect(named("flaky")?.flaky).toBe(true);
    expect([named("waits")?.timeout?.kind, named("spins")?.timeout?.kind]).toEqual(["never-settles", "busy-loop"]);
  });

  test("a file that cannot be loaded is collection-failed, with the error of the text as written", () => {
    const [finding] = run.report.findings.filter(({ file }) => file === "test/broken.test.js");
    expect(finding).toMatchObject({ code: "collection-failed", message: expect.stringContaining("const = 1") });
    expect(finding?.message).not.toContain("__pl");
  });
});

describe("with a project for each transformer", () => {
  const typed = `import { Size, total } from "@/cart";
import { rate } from "@/rates";
jest.mock("@/rates", () => ({ rate: () => 3 }));
test("adds", () => { expect(total([1, 2], Size.Large)).toBe(18); });
test("only mocks", () => { expect(rate()).toBe(3); });
`;
  const project = (displayName: string, transformer: unknown, more = {}) => ({
    displayName,
    cacheDirectory: "<rootDir>/node_modules/.cache",
    testMatch: ["**/both.test.ts", `**/${displayName}.test.ts`],
    transform: { "\\.ts$": transformer },
    moduleNameMapper: { "^@/(.*)$": "<rootDir>/src/$1" },
    ...more,
  });
  const presets = [["@babel/preset-env", { targets: { node: "current" } }], "@babel/preset-typescript"];
  const compilerOptions = {
    ...{ strict: true, target: "es2022", module: "commonjs", lib: ["es2022"], types: ["jest"], skipLibCheck: true },
    paths: { "@/*": ["./src/*"] },
  };
  let root: string;
  let run: Awaited<ReturnType<typeof reportOf>>;
  beforeAll(async () => {
    root = scratch(
      {
        "package.json": "{}",
        "tsconfig.json": json({ compilerOptions }),
        "jest.config.json": json({
          projects: [
            project("babel", ["babel-jest", { presets }], { testEnvironment: "jsdom" }),
            project("swc", "@swc/jest"),
            project("ts", "ts-jest"),
          ],
        }),
        "src/rates.ts": "export const rate = (): number => 1;\n",
        "src/page.ts": "export function show(text: string): void {\n  document.body.innerHTML = text;\n}\n",
        "src/cart.ts": `import { rate } from "./rates";
export const enum Size { Small = 1, Large = 2 }
export function total(prices: number[], size: Size): number {
  return prices.reduce((sum, price) => sum + price, 0) * size * rate();
}
`,
        "test/both.test.ts": typed,
        "test/babel.test.ts": `import { show } from "@/page";
test("shows", () => { show("<p>hi</p>"); expect(document.body.textContent).toMatchInlineSnapshot(); });
test("reads the page", () => { expect(document.querySelector("p")).not.toBeNull(); });
`,
        "test/ts.test.ts": 'import { total } from "@/cart";\ntest("mistyped", () => { total("1", 1); });\n',
      },
      withJest30(),
    );
    run = await reportOf(root, ["run", "--", "--maxWorkers=2", "--ci=false"]);
  });

  test("one file gives the same facts under babel-jest, swc and ts-jest, through an alias and a hoisted mock", () => {
    const facts = run.report.tests
      .filter(({ file }) => file === "test/both.test.ts")
      .map(({ project, name, outcome, entered }) => `${project} ${name} ${outcome} ${entered.length}`);
    expect(facts.sort()).toEqual(
      ["babel", "swc", "ts"].flatMap((name) => [`${name} adds passed 1`, `${name} only mocks passed 0`]),
    );
    expect(run.report.tests.filter(({ assertions }) => assertions !== 1)).toEqual([]);
    expect([codesOn(run.report, "adds"), [...new Set(codesOn(run.report, "only mocks"))]]).toEqual([
      [],
      ["zero-over-zero"],
    ]);
  });

  test("ts-jest still fails a file for its own type error", () => {
    expect(run.report.reasons.join()).toMatch(/test\/ts.test.ts:2:32 - error TS2345/);
  });

  test("under jsdom, a test may read the page that the product filled, and a new inline snapshot lands in its place", () => {
    expect(enteredBy(run.report, "shows")).toEqual(["show"]);
    expect(codesOn(run.report, "test/babel.test.ts")).toEqual([]);
    expect(readFileSync(join(root, "test/babel.test.ts"), "utf8")).toContain('toMatchInlineSnapshot(`"hi"`); });');
  });
});

test("Jest's transform cache never mixes our code with plain code", async () => {
  const root = scratch(
    {
      "package.json": "{}",
      "jest.config.json": config(),
      "src/cart.js": TOTAL,
      "cart.test.js": `test("counts", () => {
        const { total } = require("./src/cart");
        expect([total([1]), String(total).includes("__pl")]).toEqual([1, false]);
      });`,
    },
    withJest30(),
  );
  const plain = () => execute(process.execPath, [join(withJest30(), "node_modules/jest/bin/jest.js")], { cwd: root });
  expect((await plain()).status).toBe(0);
  expect(enteredBy((await reportOf(root, ["run"])).report, "counts")).toEqual(["total"]);
  expect((await plain()).status).toBe(0);
  expect(enteredBy((await reportOf(root, ["run"])).report, "counts")).toEqual(["total"]);
});

test("native ES modules with no transformer are measured, and a file that exits costs the others nothing", async () => {
  const script = "node --experimental-vm-modules ../node_modules/jest/bin/jest.js -i";
  const root = scratch(
    {
      "package.json": json({ type: "module", scripts: { test: script } }),
      "jest.config.json": config({ transform: {} }),
      "src/cart.js": "export const total = (items) => items.length;\nexport function leave() {\n  return 1;\n}\n",
      "ucases/src/cart/leave_unit.js": `test("exits", () => { process.exit(0); }); /* ${"The largest runs first. ".repeat(9)} */`,
      "ucases/src/cart/total_unit.js":
        'import { total } from "../../../src/cart.js";\ntest("counts", () => { expect(total([1])).toBe(1); });',
    },
    withJest30(),
  );
  const { report, status } = await reportOf(root, ["run"]);
  expect(outcomesOf(report)).toEqual({ exits: "no-result", counts: "passed" });
  expect([stateOf(report, "total"), stateOf(report, "leave"), status]).toEqual(["measured", "collection-failed", 3]);

  const filtered = await reportOf(root, ["run", "--", "total_unit"]);
  expect([outcomesOf(filtered.report), filtered.status], filtered.stdout).toEqual([{ counts: "passed" }, 0]);
  const shard = await reportOf(root, ["run", "--shard", "2/2"]);
  expect(outcomesOf(shard.report)).toEqual({ counts: "passed" });
  expect(await proofline(["run", "--", "--watchAll"], { cwd: root })).toMatchObject({ status: 2 });
});
