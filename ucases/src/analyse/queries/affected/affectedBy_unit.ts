import { describe, expect, test } from "vitest";
import { affectedBy } from "../../../../../src/analyse/queries/affected.ts";
import { changedFunctions } from "../../../../../src/guard/affected/changed-functions.ts";
import { configSchema } from "../../../../../src/model/config.ts";
import { hashText } from "../../../../../src/model/hash.ts";
import { pack } from "../../../../../src/model/int-set.ts";
import { outlineJavaScript } from "../../../../../src/source/javascript/outline.ts";
import { evidence, source } from "../../../../support/facts.ts";

const CART = "export const RATE = 2;\nexport function total() {\n  return 1;\n}\nexport const idle = () => 2;\n";
const TREE = { "src/cart.ts": CART, "a.test.ts": "", "b.test.ts": "", "c.test.ts": "" };
const BODY = { "src/cart.ts": CART.replace("return 1", "return 5") };
const TOP = { "src/cart.ts": CART.replace("= 2", "= 3") };

/** In the run, a.test.ts entered `total`, b.test.ts only loaded its file, and c.test.ts did neither. */
function affected(edits, { files = {}, facts = {}, base = {}, run = {}, outcome = "passed", git = [] } = {}) {
  const ran = { ...TREE, ...files };
  const now = { ...ran, ...edits };
  const atBase = { ...ran, ...base };
  const sources = Object.keys(ran).filter((path) => /^src\/.*\.ts$/.test(path));
  const saved = evidence({
    files: sources.map((path) => outlineJavaScript(path, ran[path])),
    tests: [{ file: "a.test.ts", calls: ["total"] }, { file: "b.test.ts" }, { file: "c.test.ts", outcome }],
    testFiles: ["a", "b", "c"].map((name) => {
      const path = `${name}.test.ts`;
      return { path, hash: hashText(ran[path]), loaded: pack(name === "c" ? [] : [0]), ...facts[name] };
    }),
    ...run,
  });
  const tree = {
    paths: Object.keys(now),
    changed: new Set(Object.keys(now).filter((path) => now[path] !== atBase[path])),
    text: (path) => now[path],
    textAtBase: (path) => atBase[path],
    stamp: (path) => now[path] ?? null,
    changedSince: () => git ?? undefined,
    changedFunctions,
    looksLikeTest: (path) => path.endsWith(".test.ts"),
    isInTestFolder: (path) => path.startsWith("test/"),
    isOutput: () => false,
  };
  const texts = Object.fromEntries(sources.map((path) => [hashText(ran[path]), ran[path]]));
  const picked = affectedBy(tree, { ...saved, sources: texts }, configSchema.parse({})).files;
  return picked === "all" ? picked : picked.map((path) => path[0]).join("");
}

describe("a change to a function's body", () => {
  const setup = {
    "test/prepare.ts": 'import "../src/seed";',
    "src/seed.ts": 'import { total } from "@/cart";\ntotal();',
  };
  test.each([
    ["only those that entered it", {}, "a"],
    ["one that shared a process", { facts: { b: { sharedProcess: true } } }, "ab"],
    ["one that read the file", { facts: { c: { read: ["src/cart.ts"] } } }, "ac"],
    ["one of which the reads are not known", { facts: { c: { read: undefined } } }, "ac"],
    ["one that imports its text", { files: { "c.test.ts": 'import text from "./src/cart.ts?raw";' } }, "ac"],
    [
      "one that imports it with an attribute",
      { files: { "c.test.ts": 'import t from "./src/cart.ts" with { type: "text" };' } },
      "ac",
    ],
    ["one that globs its text", { files: { "c.test.ts": 'import.meta.glob("./src/*.ts", { query: "?raw" });' } }, "ac"],
    [
      "one whose helper imports its text",
      { files: { "c.test.ts": 'import "./test/x";', "test/x.ts": 'import "~/cart?raw";' } },
      "ac",
    ],
    [
      "all that load it, where types are checked",
      { files: { "jest.config.js": 'module.exports = { preset: "ts-jest" }' } },
      "ab",
    ],
    [
      "all, under a global setup",
      { files: { ...setup, "vitest.config.ts": 'test: { globalSetup: "./test/prepare.ts" }' } },
      "all",
    ],
    [
      "all, under a joined path",
      { files: { ...setup, "jest.config.js": 'globalSetup: join(dir, "test", "prepare.ts")' } },
      "all",
    ],
    [
      "all, under a manifest's setting",
      { files: { ...setup, "package.json": '{"jest":{"globalSetup":"<rootDir>/src/seed"}}' } },
      "all",
    ],
    [
      "all, under a script's flag",
      { files: { ...setup, "package.json": '{"scripts":{"test":"node --import ./src/seed.ts --test"}}' } },
      "all",
    ],
    [
      "all, where a config imports it",
      { files: { "vite.config.ts": 'import { total } from "./src/cart.js";' } },
      "all",
    ],
    [
      "all, where a setup file imports its text",
      { files: { "test/each.ts": 'import "../src/cart?raw";', "vite.config.ts": 'setupFiles: ["./test/each.ts"]' } },
      "all",
    ],
    [
      "no more for a setup file, which the run saw",
      { files: { ...setup, "vitest.config.ts": 'setupFiles: ["./test/prepare.ts"]' } },
      "a",
    ],
    [
      "no more for an entry point",
      { files: { "vite.config.ts": 'lib: { entry: "src/cart.ts" }', "package.json": '{"main":"src/cart.ts"}' } },
      "a",
    ],
    ["no more for an example's config", { files: { "examples/x/vite.config.ts": 'import "../../src/cart";' } }, "a"],
  ])("takes %s", (_, project, expected) => {
    expect(affected(BODY, project)).toBe(expected);
  });

  test("takes all that load a function which none entered", () => {
    expect(affected({ "src/cart.ts": CART.replace("=> 2", "=> 3") })).toBe("ab");
  });
});

test("a change outside a body takes those that import the file without loading it, and no namesake of a package", () => {
  const barrel = { "src/index.ts": 'export * from "./cart";', "c.test.ts": 'import type { Rate } from "./src";' };
  const namesake = { "package.json": '{"dependencies":{"cart":"1"}}', "c.test.ts": 'import "cart";' };
  expect([affected(TOP), affected(TOP, { files: barrel }), affected(TOP, { files: namesake })]).toEqual([
    "ab",
    "abc",
    "ab",
  ]);
});

test("a change to a const enum takes all", () => {
  const files = { "src/size.ts": "export const enum Size { Small = 1 }\nexport const one = 1;" };
  expect(affected({ "src/size.ts": files["src/size.ts"].replace("Small = 1", "Small = 2") }, { files })).toBe("all");
  expect(affected({ "src/size.ts": files["src/size.ts"].replace("one = 1", "one = 2") }, { files })).toBe("");
});

test("a change to a test file takes those that import it", () => {
  expect(affected({ "a.test.ts": "edited" }, { files: { "c.test.ts": 'import "./a.test";' } })).toBe("ac");
});

test("prose takes only the tests that read or import it, or read its like", () => {
  const files = { "README.md": "", "docs/a.md": "", "b.test.ts": 'import "./README.md?raw";' };
  const project = { files, facts: { c: { read: ["docs/a.md"] } } };
  const after = (path) => affected({ [path]: "new" }, project);
  expect(["README.md", "docs/a.md", "docs/b.md", "LICENSE"].map(after)).toEqual(["b", "c", "c", ""]);
});

describe("data that was not committed when the tests ran", () => {
  const files = { "data.json": "1" };
  const run = { commit: "abc", uncommitted: files };
  const git = ["data.json"];
  test.each([
    ["takes nothing once it is committed", {}, {}, "a"],
    ["takes nothing while it differs from the base", {}, { base: { "data.json": "0" } }, "a"],
    ["takes what failed with it", {}, { base: { "data.json": "0" }, outcome: "failed" }, "ac"],
    [
      "takes all after a run that a name filtered",
      {},
      { base: { "data.json": "0" }, run: { ...run, filter: { args: ["-t"] } } },
      "all",
    ],
    ["takes all when it changes again", { "data.json": "2" }, {}, "all"],
    ["takes all when it is put back", { "data.json": "0" }, { base: { "data.json": "0" }, git: [] }, "all"],
    ["takes all where git has lost the run's commit", {}, { git: null }, "all"],
  ])("%s", (_, edits, more, expected) => {
    expect(affected({ ...BODY, ...edits }, { files, run, git, ...more })).toBe(expected);
  });
});

describe("in a Go module", () => {
  const texts = {
    "api/api_test.go": "func TestApi(",
    "bin/bin_test.go": "func TestBuilds(",
    "core/core_test.go": "func TestCore(",
    "web/web_test.go": "func TestWeb(",
    "web/export_test.go": "var Serve = serve",
    "core/core.go": "",
    "core/core_windows.go": "",
    "web/web.go": '//go:embed all:static "*.txt"',
    "script.js": "",
  };
  /** `api` imports `core`, and the tests of `bin` may build anything. */
  function reachedBy(path, more = {}) {
    const ran = { ...texts, ...more };
    const now = { ...ran, [path]: `${ran[path]}\n` };
    const loads = { api: [0], bin: [], core: [0], web: [2] };
    const testFiles = Object.entries(loads).map(([name, loaded]) => {
      const path = `${name}/${name}_test.go`;
      return { path, hash: hashText(ran[path]), loaded: pack(loaded), read: undefined, onlyImports: name !== "bin" };
    });
    const sources = ["core/core.go", "core/core_windows.go", "web/web.go", "script.js"];
    const saved = evidence({
      files: sources.map((path) => source(path, [], { hash: hashText(ran[path]) })),
      tests: testFiles.map(({ path }) => ({ file: path })),
      testFiles,
    });
    const tree = {
      paths: Object.keys(now),
      changed: new Set([path]),
      text: (path) => now[path],
      textAtBase: (path) => ran[path],
      stamp: (path) => now[path] ?? null,
      changedSince: () => [path],
      changedFunctions,
      looksLikeTest: (path) => path.endsWith("_test.go"),
      isInTestFolder: () => false,
      isOutput: () => false,
    };
    const picked = affectedBy(tree, saved, configSchema.parse({})).files;
    return picked === "all" ? picked : picked.map((path) => path[0]).join("");
  }

  test.each([
    ["core/core.go", "abc"],
    ["core/core_windows.go", "abc"],
    ["web/web.go", "bw"],
    ["script.js", "abcw"],
    ["core/new.go", "all"],
    ["go.mod", "all"],
    ["core/testdata/a.golden", "all"],
    ["web/static/README.md", "all"],
    ["web/README.txt", "all"],
    ["README.md", ""],
  ])("a change to %s reaches '%s'", (path, expected) => {
    expect(reachedBy(path)).toBe(expected);
  });

  test("a page that Go code names reaches all", () => {
    expect(reachedBy("README.md", { "core/core.go": 'os.ReadFile("../README.md")' })).toBe("all");
  });
});
