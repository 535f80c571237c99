import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { unpack } from "../../src/model/int-set.ts";
import { reportOf } from "../support/cli.ts";
import { commit, git } from "../support/git.ts";
import { writeTree } from "../support/scratch.ts";
import { asking, partIn, vitestProject } from "../support/vitest-project.ts";

const PROJECT = {
  "vitest.config.ts": `export default {
  resolve: { alias: { "@": new URL("./src", import.meta.url).pathname } },
  plugins: [{ name: "early", enforce: "pre", transform: (code) => (code.includes("__RATE__") ? { code: code.replace("__RATE__", "       2"), map: null } : null) }],
  test: { globals: true, include: ["test/*.test.ts"], setupFiles: ["test/setup.ts"] },
};`,
  "src/tax.ts": `const table = build();
function build() {
  return { rate: __RATE__ };
}
export function tax(n: number) {
  if (n < 0) throw new RangeError("negative");
  return n * table.rate;
}
export const reset = () => 0;
export const shout = (text: string) => text.toUpperCase();
export function unused() {
  return 0;
}`,
  "test/setup.ts":
    'import { reset } from "@/tax";\nafterEach(() => { expect.getState().currentTestName === "taxes" && reset(); });',
  "test/tax.test.ts": `import { shout, tax } from "@/tax";
test("taxes", () => { expect(tax(2)).toBe(4); expect(tax(0)).toBe(0); });
test("throws", () => expect(tax(-1)).toBe(0));
test("runs as text", () => expect(new Function("return " + shout)()("a")).toBe("A"));
test("is a plain promise", () => expect(Promise.resolve(tax(1))).toMatchInlineSnapshot(\`Promise {}\`));`,
  "ucases/src/tax/tax_unit.ts":
    'import { tax } from "@/tax";\ntest("fake", () => expect(typeof tax).toBe("function"));',
};

const SETUPS = [
  ["vitest@4", "--pool=forks"],
  ["vitest@4", "--pool=threads --no-isolate"],
  ["vitest@4", "--pool=vmThreads"],
  ["vitest@3", "--pool=threads"],
  ["vitest@3", "--pool=vmForks"],
  ...(Number.parseInt(process.versions.node, 10) >= 22 ? [["vitest@5", "--pool=forks"]] : []),
];

test.each(SETUPS)(
  "%s %s gives the same facts, with the project's aliases, plugins and setup",
  async (version, flags) => {
    const root = vitestProject(PROJECT, [version]);
    const { report } = await reportOf(root, ["run", "--", ...flags.split(" ")]);
    const { entered, codes, test: named } = asking(report);
    expect(report.tests.map((each) => each.outcome)).toEqual(["passed", "failed", "passed", "passed", "passed"]);
    expect([entered("taxes"), named("taxes").assertions, named("taxes").line]).toEqual([["tax", "reset"], 2, 2]);
    expect([entered("fake"), codes("fake")]).toEqual([[], ["zero-over-zero"]]);
    expect(report.files).toMatchObject([
      { lines: { covered: [1, 3, 6, 7, 9], missed: [10, 12] }, branches: { covered: 2, total: 2 } },
    ]);

    const part = partIn(root);
    expect(unpack(part.files[0].loaded)).toEqual([1, 3]);
    expect(part.tests[1].error?.stack).toMatch(/src\/tax\.ts:6:20\)\n.*test\/tax\.test\.ts:3:29/);
  },
);

test("an inline snapshot is written in its place, and a trace nests calls", async () => {
  const root = vitestProject({
    "src/a.ts":
      "export const inner = (n) => n + 1;\nexport function outer() {\n  return [1, 2].map((n) => inner(n));\n}",
    "a.test.ts":
      'import { expect, test } from "vitest";\nimport { outer } from "./src/a";\ntest("snap", () => { expect(outer().length).toMatchInlineSnapshot(); });',
  });
  const { status } = await reportOf(root, ["run", "--trace", "snap"]);
  expect(status).toBe(0);
  expect(readFileSync(join(root, "a.test.ts"), "utf8")).toContain(
    "expect(outer().length).toMatchInlineSnapshot(`2`); });",
  );
  const { events, callees } = partIn(root).tests[0].trace ?? { events: [], callees: [] };
  expect(events.map(([kind, , callee]) => (kind ? "+" : "-") + callees[callee].name).join(" ")).toBe(
    "+outer +inner -inner +inner -inner -outer",
  );
});

test("a project's own test runner stays in charge", async () => {
  const root = vitestProject({
    "vitest.config.ts": 'export default { test: { runner: "./test/runner.ts" } };',
    "test/runner.ts":
      'import { TestRunner } from "vitest";\nexport default class extends TestRunner { extendTaskContext(context) { return Object.assign(super.extendTaskContext(context), { seed: 4 }); } }',
    "src/a.ts": "export const half = (n) => n / 2;",
    "a.test.ts":
      'import { expect, test } from "vitest";\nimport { half } from "./src/a";\ntest("seeded", ({ seed }) => expect(half(seed)).toBe(2));',
  });
  const { report } = await reportOf(root, ["run"]);
  expect([report.verdict, asking(report).entered("seeded")]).toEqual(["PASS", ["half"]]);
});

test("shards merge to the whole, and --changed runs only what a change reaches", async () => {
  const pair = (name: string) => ({
    [`src/${name}.ts`]: `export function ${name}() {\n  return 1;\n}\n`,
    [`test/${name}.test.ts`]: `import { expect, test } from "vitest";\nimport { ${name} } from "../src/${name}";\ntest("${name}", () => expect(${name}()).toBe(1));`,
  });
  const root = vitestProject({ ...pair("a"), ...pair("b"), ".gitignore": "reports\nnode_modules\n" });
  git(root, "init", "--quiet");
  commit(root);
  const whole = (await reportOf(root, ["run"])).report;

  writeTree(root, { "src/b.ts": "export function b() {\n  return 2 - 1;\n}\n" });
  expect((await reportOf(root, ["run", "--changed", "HEAD"])).report.tests.map((each) => each.name)).toEqual(["b"]);

  git(root, "checkout", ".");
  for (const index of [1, 2]) await reportOf(root, ["run", "--shard", `${index}/2`, "--out", `reports/${index}`]);
  const merged = (await reportOf(root, ["report", "reports/1/evidence.json.gz", "reports/2/evidence.json.gz"])).report;
  expect([merged.verdict, merged.totals, merged.files]).toEqual([whole.verdict, whole.totals, whole.files]);
});

test("a test that leaves a timer behind is not given the assertions in the next test's body", async () => {
  const root = vitestProject({
    "src/double.js": "export const double = (n) => n * 2;",
    "double.test.js": `import { expect, test } from "vitest"; import { double } from "./src/double.js";
      const wait = () => new Promise((resolve) => setTimeout(resolve, 20));
      test.each([1, 2])("leaves %i", () => { setInterval(() => {}, 1).unref(); expect(double(1)).toBe(2); });
      test("asserts nothing", () => { setInterval(() => {}, 1).unref(); double(2); });
      test("next", async () => { await wait(); expect(double(2)).toBe(4); expect(double(3)).toBe(6); });`,
  });
  const { report } = await reportOf(root, ["run"]);
  expect(report.tests.map(({ assertions }) => assertions)).toEqual([1, 1, 0, 2]);
  expect(report.findings).toMatchObject([{ code: "no-assertion", test: "asserts nothing" }]);
});

test("a suite large enough to be marked ahead has each file's own assertions and imports", async () => {
  const names = Array.from({ length: 24 }, (_, at) => `t${at}`);
  const testFile = (
    name: string,
    at: number,
  ) => `import { expect, test } from "vitest"; import { LIMIT } from "@/limit.js";
    test("${name}", () => { ${"expect(LIMIT).toBe(9);".repeat(at + 1)} });`;
  const root = vitestProject({
    "vitest.config.js":
      'export default { resolve: { alias: { "@": new URL("./src", import.meta.url).pathname } }, test: { pool: "threads" } };',
    "src/limit.js": "export const LIMIT = 9;",
    ...Object.fromEntries(names.map((name, at) => [`test/${name}.test.js`, testFile(name, at)])),
  });
  const { report } = await reportOf(root, ["run"]);
  expect(names.map((name) => asking(report).test(name).assertions)).toEqual(names.map((_, at) => at + 1));
  expect(report).toMatchObject({ verdict: "PASS", findings: [] });
});

test("the run is INCONCLUSIVE, and says why, where a private name of Vitest's is gone", async () => {
  const root = vitestProject({
    "vitest.config.js": `export default { plugins: [{ name: "other-version", configureVitest({ project }) {
      project.vite.environments.ssr.moduleGraph.invalidateAll = undefined; } }] };`,
    "a.test.js": 'import { expect, test } from "vitest"; test("a", () => expect(1).toBe(1));',
  });
  const { report } = await reportOf(root, ["run"]);
  expect([report.verdict, report.reasons[0]]).toEqual([
    "INCONCLUSIVE",
    expect.stringContaining("no vite.moduleGraph.invalidateAll"),
  ]);
});
