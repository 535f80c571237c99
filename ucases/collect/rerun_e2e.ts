// Whose fault a failure is, and what the collector notices about itself.
import { describe, expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { reportOf } from "../support/cli.ts";
import { json, outcomesOf, stateOf, withJest30 } from "../support/projects.ts";
import { scratch } from "../support/scratch.ts";
import { vitestProject } from "../support/vitest-project.ts";

const SOURCE = "exports.add = (a, b) => a + b;\nexports.late = () => 1;\n";
const HEAD = 'const assert = require("node:assert"); const { add, late } = require("../src/add.cjs");';
const IS_MEASURED = 'Object.getOwnPropertyNames(globalThis).includes("__proofline")';

describe.each([
  ["node --test", () => undefined, 'const { test } = require("node:test");'],
  ["jest", withJest30, ""],
  ["vitest run --globals", () => installed("vitest@4"), ""],
])("under `%s`", (script, parent, api) => {
  test("a test that only we break passes, with no facts, while a true failure beside it stands", async () => {
    const root = scratch(
      {
        "package.json": json({ scripts: { test: script } }),
        "src/add.cjs": SOURCE,
        "test/add.test.js": `${HEAD} ${api}
          test("notices " + Math.random(), () => { assert.equal(${IS_MEASURED}, false); assert.equal(late(), 1); });
          test("adds", () => assert.equal(add(1, 2), 3));
          test("is wrong", () => assert.equal(add(1, 2), 4));`,
        "test/load.test.js": `${HEAD} ${api} if (${IS_MEASURED}) throw new Error("no"); test("loads", () => assert.ok(add(1, 1)));`,
      },
      parent(),
    );
    const { report, stdout } = await reportOf(root, ["run"]);
    const noticing = report.tests.find(({ name }) => name.startsWith("notices"));
    expect(outcomesOf(report), stdout).toEqual({
      [noticing.name]: "passed",
      adds: "passed",
      "is wrong": "failed",
      loads: "passed",
    });
    expect([noticing.assertions, report.findings]).toEqual([null, []]);
    expect(report.notes.filter((note) => note.includes("Proofline's fault"))).toEqual([
      expect.stringMatching(/^test\/(add|load)\.test\.js/),
      expect.stringMatching(/^test\/(add|load)\.test\.js/),
    ]);
    // Only where Node loads the modules itself can V8's counters be read.
    expect(stateOf(report, "late")).toBe(script === "node --test" ? "measured" : "not-run");
  });
});

test("a failure that comes and goes by itself stands, and of many failing files only a few are run again", async () => {
  const counting = (name: string, passes: string) => `${HEAD} const fs = require("node:fs");
    fs.appendFileSync("${name}.runs", "."); const run = fs.readFileSync("${name}.runs").length;
    require("node:test")("${name}", () => assert.ok(add(0, ${passes}), "${name}"));`;
  const project = (tests: Record<string, string>) =>
    scratch({
      "package.json": json({ scripts: { test: "node --test" } }),
      "src/add.cjs": SOURCE,
      ...Object.fromEntries(
        Object.entries(tests).map(([name, passes]) => [`test/${name}.test.js`, counting(name, passes)]),
      ),
    });
  const flaky = await reportOf(project({ first: "run > 1", alternate: "run % 2 === 0" }), ["run"]);
  expect(outcomesOf(flaky.report)).toEqual({ first: "failed", alternate: "failed" });

  const many = await reportOf(project({ a: "0", b: "0", c: "0", d: "0", e: "0" }), ["run"]);
  expect([many.report.totals.tests.failed, many.report.notes]).toEqual([
    5,
    [expect.stringMatching(/^3 of the 5 failing/)],
  ]);
});

test("source that ran with no probes is collection-failed, and source of a kind that we cannot read is named", async () => {
  const root = vitestProject({
    "vitest.config.js": "export default { test: { server: { deps: { external: [/native/] } } } };",
    "src/native.js": "export const one = () => 1;\n",
    "src/two.js": 'import { one } from "./native.js";\nexport const two = () => one() + 1;\n',
    "src/Page.astro": "---\nconst a = 1;\n---\n",
    "test/two.test.js":
      'import { expect, test } from "vitest"; import { two } from "../src/two.js"; test("two", () => expect(two()).toBe(2));',
  });
  const { report } = await reportOf(root, ["run"]);
  expect([report.verdict, stateOf(report, "one"), stateOf(report, "two")]).toEqual([
    "INCONCLUSIVE",
    "collection-failed",
    "measured",
  ]);
  expect(report.notes).toContainEqual(expect.stringContaining("src/Page.astro"));
});

test("a module that is loaded through rewire, or while mock-fs is on, is measured", async () => {
  const root = scratch(
    {
      "package.json": json({ scripts: { test: "jest" } }),
      "src/price.js": "let rate = 1;\nexports.price = (net) => net * rate;\n",
      "src/notes.js": 'const fs = require("node:fs");\nexports.read = (path) => fs.readFileSync(path, "utf8");\n',
      "test/price.test.js": `test("rewired", () => {
        const prices = require("rewire")("../src/price.js"); prices.__set__("rate", 3); expect(prices.price(2)).toBe(6); });`,
      "test/notes.test.js": `const mock = require("mock-fs"); const { read } = require("../src/notes");
        beforeAll(() => mock({ "/a": "one" })); afterAll(() => mock.restore()); test("reads", () => expect(read("/a")).toBe("one"));`,
    },
    installed("jest@30", "rewire@7", "mock-fs@5"),
  );
  const { report, stdout } = await reportOf(root, ["run"]);
  expect(report, stdout).toMatchObject({ verdict: "PASS", findings: [], notes: [] });
  expect([stateOf(report, "price"), stateOf(report, "read")]).toEqual(["measured", "measured"]);
});
