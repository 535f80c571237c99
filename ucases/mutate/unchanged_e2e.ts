// A switch must not change what a project's compilers or tests make of its code, nor a changing name whose test it is.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { unpack } from "../../src/model/int-set.ts";
import type { Report } from "../../src/model/report.ts";
import { reportOf } from "../support/cli.ts";
import { scratch } from "../support/scratch.ts";

const statusesIn = ({ mutants = [] }: Report, file: string) =>
  mutants.filter((each) => each.file === file).map(({ replacement, status }) => `${replacement} ${status}`);
const killersIn = ({ mutants = [], tests }: Report, name: string) =>
  mutants
    .filter((each) => each.function === name)
    .flatMap(({ killedBy = "" }) => unpack(killedBy).map((at) => tests[at]?.name));

describe("under Vitest, with a plugin that reads the code", () => {
  const HEAD = 'import { expect, test } from "vitest";\n';
  const FILES = {
    "package.json": '{"type":"module"}',
    "vitest.config.js": `import { readFileSync } from "node:fs";
      function transform(code, id) {
        if (id.endsWith("/refused.js") && !/shout\\("\\w*"\\)/.test(code)) throw new Error("shout takes a literal");
        if (id.endsWith("/built.js")) return code.replace(/atBuild\\((.*), Infinity\\)/, (_, value) => eval(value));
        if (id.endsWith("/reread.js") && process.env.PROOFLINE_MUTATE) return readFileSync(id, "utf8");
      }
      export default { plugins: [{ name: "macros", enforce: "pre", transform }] };`,
    "src/refused.js": 'const shout = (text) => text.toUpperCase();\nexport const word = shout("hi");\n',
    "src/built.js": "export const size = atBuild(3, Infinity);\n",
    "src/reread.js": "export const one = 1;\n",
    "src/text.js": "const twice = (n) => n + n;\nexport const shipped = String(twice);\n",
    "test/refused.test.js": `${HEAD}import { word } from "../src/refused.js"; test("shouts", () => expect(word).toBe("HI"));`,
    "test/other.test.js": `${HEAD}import { runInNewContext } from "node:vm";
      import { size } from "../src/built.js"; import { one } from "../src/reread.js"; import { shipped } from "../src/text.js";
      test("is built", () => expect(size).toBe(3));
      test("is one", () => expect(one).toBe(1));
      test("runs elsewhere", () => expect(runInNewContext(shipped)(2)).toBe(4));`,
  };
  let report: Report;
  beforeAll(async () => {
    ({ report } = await reportOf(scratch(FILES, installed("vitest@4")), ["mutate"]));
  });

  test("a mutant whose switch the compiler refuses is tried without one, and its test is not called flaky", () => {
    expect(statusesIn(report, "src/refused.js")).toEqual(["undefined killed", '"" killed']);
    expect(report.notes.join()).not.toContain("flaky");
  });

  test("so is one in code that runs at build time", () => {
    expect(statusesIn(report, "src/built.js")).toEqual(["4 killed"]);
  });

  test("so is one in a function that only runs as text", () => {
    expect(statusesIn(report, "src/text.js").sort()).toEqual(["n - n killed", "undefined killed"]);
  });

  test("one in a file that the compiler reads for itself is an error, and no survivor", () => {
    expect(statusesIn(report, "src/reread.js")).toEqual(["2 error"]);
  });
});

const SUMS = "exports.add = (a, b) => a + b;\nexports.less = (a, b) => a - b;\nexports.times = (a, b) => a * b;\n";
const NAMED = `const assert = require("node:assert"), m = require("../src/sums.js");
  describe("on " + Math.random(), () => {
    test("adds " + Math.random(), () => assert.equal(m.add(2, 3), 5));
    test("subtracts " + Math.random(), () => assert.equal(m.less(5, 3), 2));
  });`;

function expectKillers(report: Report, name: string, killer: RegExp): void {
  expect(killersIn(report, name)).toEqual([expect.stringMatching(killer), expect.stringMatching(killer)]);
}

test("under node:test, suites, tests and subtests whose names change are known by their places", async () => {
  const root = scratch({
    "package.json": '{"scripts":{"test":"node --test"}}',
    "src/sums.js": SUMS,
    "test/sums.test.js": `const { describe, test } = require("node:test"); ${NAMED}
      test("table", async (t) => { await t.test("multiplies " + Math.random(), () => assert.equal(m.times(2, 3), 6)); });`,
  });
  const { report } = await reportOf(root, ["mutate"]);
  expectKillers(report, "add", /adds/);
  expectKillers(report, "less", /subtracts/);
  expectKillers(report, "times", /multiplies/);
  expect(report.notes.join()).not.toContain("flaky");
});

test("under Jest they are too, and no mutant is left in its cache", async () => {
  const cacheDirectory = scratch();
  const files = {
    "package.json": JSON.stringify({ jest: { cacheDirectory } }),
    "src/sums.js": SUMS,
    "test/sums.test.js": NAMED,
  };
  const { report } = await reportOf(scratch(files, installed("jest@30")), ["mutate"]);
  expectKillers(report, "add", /adds/);
  expectKillers(report, "less", /subtracts/);
  const cached = readdirSync(cacheDirectory, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  expect(cached.length).toBeGreaterThan(0);
  expect(
    cached.filter(({ parentPath, name }) =>
      readFileSync(join(parentPath, name), "utf8").includes("__proofline_mutant"),
    ),
  ).toEqual([]);
});

test("where a private name that the engine needs is gone, the run is inconclusive and names it", async () => {
  const root = scratch({
    "package.json": '{"scripts":{"test":"node --import ./later.mjs --test"}}',
    "later.mjs":
      'import Module from "node:module"; if (process.env.PROOFLINE_MUTATE) delete Module.prototype._compile;',
    "src/sums.js": SUMS,
    "test/sums.test.js": `const { describe, test } = require("node:test"); ${NAMED}`,
  });
  const { report } = await reportOf(root, ["mutate", "src"]);
  expect(report.verdict).toBe("INCONCLUSIVE");
  expect(report.reasons.join()).toContain("has no Module.prototype._compile");
});

test("the scripts of Vue and Svelte components are mutated, macros and runes included", async () => {
  const files = {
    "package.json": '{"type":"module"}',
    "vitest.config.js": `import { svelte } from "@sveltejs/vite-plugin-svelte"; import vue from "@vitejs/plugin-vue";
      export default { plugins: [vue(), svelte({ configFile: false })] };`,
    "src/Price.vue": `<script setup lang="ts">
defineProps<{ n: number }>();
const gross = (net: number) => net * 2;
</script>
<template><b>{{ gross(n) }}</b></template>`,
    "src/Count.svelte": `<script>
  let { n = $bindable(1), spare = 0 } = $props();
  const twice = $derived(n + n);
</script>
<b>{twice}</b>`,
    "test/both.test.js": `import { render } from "svelte/server"; import { expect, test } from "vitest";
      import { createSSRApp } from "vue"; import { renderToString } from "vue/server-renderer";
      import Count from "../src/Count.svelte"; import Price from "../src/Price.vue";
      test("counts", () => expect(render(Count).body).toContain("<b>2</b>"));
      test("prices", async () => expect(await renderToString(createSSRApp(Price, { n: 3 }))).toBe("<b>6</b>"));`,
  };
  const packages = installed("vitest@4", "vue@3", "@vitejs/plugin-vue@6", "svelte@5", "@sveltejs/vite-plugin-svelte@7");
  const { report } = await reportOf(scratch(files, packages), ["mutate"]);
  expect(statusesIn(report, "src/Price.vue").sort()).toEqual([
    " killed",
    "3 killed",
    "net / 2 killed",
    "undefined killed",
  ]);
  expect(statusesIn(report, "src/Count.svelte")).toEqual([
    "undefined killed",
    "2 killed",
    "1 survived",
    "undefined survived",
    "n - n killed",
  ]);
});
