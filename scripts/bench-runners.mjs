// What per-test facts cost on each runner, beside that runner's usual coverage. Run `npm run build` first.
//   node scripts/bench-runners.mjs [ROUNDS] [node|deno|jest|vitest|mocha|find-my-way|PROJECT ...]
// The first five run one generated suite. find-my-way is that package's own tests, on node:test.
// PROJECT is a folder, whose test script is compared with the same under c8.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { installed } from "./installed.mjs";
import { printComparison, printHeader } from "./timed.mjs";

const C8 = fileURLToPath(new URL("../node_modules/c8/bin/c8.js", import.meta.url));
const MODULES = 60;
const FUNCTIONS = 10;
const TEST_FILES = 20;
const TESTS = 30;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const node = (...args) => [process.execPath, ...args];

function project(packages, files) {
  const root = mkdtempSync(join(installed(...packages), "suite-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

/** A library with one entry point, which every test file loads whole. Each test calls three functions 200 times. */
function generated({ extension, isModule, header, declare }) {
  const load = (name, from) =>
    isModule ? `import * as ${name} from "${from}";` : `const ${name} = require("${from}");`;
  const give = (names) => (isModule ? `export { ${names} };` : `module.exports = { ${names} };`);
  const type = extension === "ts" ? ": number" : "";
  const body = times(8, (step) => `  n = n > ${step * 3} ? n - 1 : n + 2;\n`).join("");
  const functions = times(FUNCTIONS, (index) => `function f${index}(n${type}) {\n${body}  return n;\n}\n`).join("");
  const names = times(MODULES, (index) => `m${index}`);
  const files = Object.fromEntries(
    names.map((name) => [`src/${name}.${extension}`, functions + give(times(FUNCTIONS, (index) => `f${index}`))]),
  );
  files[`src/index.${extension}`] =
    `${names.map((name) => load(name, `./${name}.${extension}`)).join("\n")}\n${give(names)}`;
  for (let file = 0; file < TEST_FILES; file++) {
    const tests = times(TESTS, (test) => {
      const calls = times(3, (own) => `all.m${(file * 3 + own) % MODULES}.f${test % FUNCTIONS}(n)`).join(" + ");
      return `${declare}("case ${test}", () => {\n  let sum = 0;\n  for (let n = 0; n < 200; n++) sum += ${calls};\n  assert.ok(sum > 0);\n});\n`;
    });
    files[`test/t${file}.test.${extension}`] =
      `${header}\n${load("all", `../src/index.${extension}`)}\n${tests.join("")}`;
  }
  return files;
}

const REQUIRES_ASSERT = 'const assert = require("node:assert");';
const IMPORTS_ASSERT = 'import assert from "node:assert";';
const manifest = (test, more) => ({ "package.json": JSON.stringify({ scripts: { test }, ...more }) });
const withC8 = (...args) => ({
  plain: node("--test", ...args),
  coverage: node(C8, "--reporter=lcov", ...node("--test", ...args)),
});

const SUITES = {
  node() {
    const header = `${REQUIRES_ASSERT} const { test } = require("node:test");`;
    const files = generated({ extension: "js", header, declare: "test" });
    return { root: project(["deno"], { ...files, ...manifest("node --test") }), ...withC8() };
  },
  deno() {
    const files = generated({ extension: "ts", isModule: true, header: IMPORTS_ASSERT, declare: "Deno.test" });
    const root = project(["deno"], { ...files, "deno.json": "{}" });
    const plain = [join(root, "../node_modules/deno/deno"), "test"];
    const env = { DENO_DIR: `${root}.deno`, DENO_NO_UPDATE_CHECK: "1" };
    return { root, env, plain, coverage: [...plain, "--coverage", "--clean"] };
  },
  jest() {
    const files = generated({ extension: "js", header: REQUIRES_ASSERT, declare: "test" });
    const root = project(["jest@30"], { ...files, ...manifest("jest") });
    const plain = node("../node_modules/jest/bin/jest.js");
    return { root, plain, coverage: [...plain, "--coverage"] };
  },
  vitest() {
    const header = `${IMPORTS_ASSERT} import { test } from "vitest";`;
    const files = generated({ extension: "ts", isModule: true, header, declare: "test" });
    const root = project(["vitest@4", "@vitest/coverage-v8@4"], {
      ...files,
      ...manifest("vitest run", { type: "module" }),
    });
    const plain = node("../node_modules/vitest/vitest.mjs", "run");
    return { root, plain, coverage: [...plain, "--coverage"] };
  },
  mocha() {
    const files = generated({ extension: "js", header: REQUIRES_ASSERT, declare: "it" });
    const root = project(["mocha@11"], { ...files, ...manifest("mocha") });
    const plain = node("../node_modules/mocha/bin/mocha.js");
    return { root, plain, coverage: node(C8, "--reporter=lcov", ...plain) };
  },
  "find-my-way"() {
    const root = project(["find-my-way@9.10.2", "proxyquire@2", "rfdc@1"], {});
    cpSync(join(root, "../node_modules/find-my-way"), root, { recursive: true });
    writeFileSync(join(root, "package.json"), manifest("node --test", { main: "index.js" })["package.json"]);
    const tests = readdirSync(join(root, "test"), { recursive: true }).filter((path) => path.endsWith(".test.js"));
    const args = tests.map((path) => join("test", path));
    return { root, args, ...withC8(...args) };
  },
};

/** A copy of a project that has its packages installed. Its test script runs without npm, which only the peer would pay for. */
function given(folder) {
  const root = mkdtempSync(join(tmpdir(), "proofline-bench-"));
  cpSync(folder, root, { recursive: true, verbatimSymlinks: true });
  const plain = ["sh", "-c", JSON.parse(readFileSync(join(root, "package.json"), "utf8")).scripts.test];
  const env = { PATH: [join(root, "node_modules/.bin"), process.env.PATH].join(delimiter) };
  return { root, env, plain, coverage: node(C8, "--reporter=lcov", ...plain) };
}

const words = process.argv.slice(2);
const rounds = /^\d+$/.test(words[0]) ? Number(words.shift()) : 3;
printHeader();
for (const name of words.length > 0 ? words : ["node", "deno", "jest", "vitest", "mocha"]) {
  const suite = Object.hasOwn(SUITES, name) ? SUITES[name]() : given(name);
  try {
    printComparison(basename(name), rounds, suite);
  } finally {
    for (const folder of [suite.root, `${suite.root}.deno`]) rmSync(folder, { recursive: true, force: true });
  }
}
