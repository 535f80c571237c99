// What per-test facts cost on Vitest. Run `npm run build` first.
//   node scripts/bench-collect.mjs time [ROUNDS]   zod's suite: plain, with --coverage, and through Proofline
//   node scripts/bench-collect.mjs loop [ROUNDS]   one test that calls the product 100 million times, on each runner
//   node scripts/bench-collect.mjs memory          10,000 tests over 2,000 files: the peak of our own process

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { installed } from "./installed.mjs";
import { median } from "./median.mjs";
import { zodSuite } from "./zod-suite.mjs";

const CLI = fileURLToPath(new URL("../dist/cli/bin.cjs", import.meta.url));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const reportIn = (root) => JSON.parse(readFileSync(join(root, "reports/proofline/report.json"), "utf8"));

function timed(cwd, args) {
  const start = performance.now();
  const { stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  return { seconds: (performance.now() - start) / 1000, stderr };
}

function project(files) {
  const root = mkdtempSync(join(installed("vitest@4"), "suite-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

function time(root, rounds) {
  const vitest = [join(root, "../node_modules/vitest/vitest.mjs"), "run"];
  const ways = {
    "vitest run": vitest,
    "vitest run --coverage": [...vitest, "--coverage", "--coverage.reportOnFailure"],
    "proofline run": [CLI, "run"],
  };
  // In turn, so that a slow minute falls on all three.
  const runs = times(rounds, () => Object.values(ways).map((args) => timed(root, args).seconds));
  const seconds = Object.keys(ways).map((_, way) => median(runs.map((run) => run[way])));
  for (const [way, name] of Object.keys(ways).entries()) {
    console.log(`${name.padEnd(24)}${seconds[way].toFixed(1)} s  ${(seconds[way] / seconds[0]).toFixed(2)}x`);
  }
  console.log(reportIn(root).totals.tests);
}

/** The loop times itself, so that starting the runner does not hide its cost. */
function loop(rounds) {
  const ways = {
    vitest: { module: "vitest", script: "vitest run", plain: ["../node_modules/vitest/vitest.mjs", "run"] },
    "node:test": { module: "node:test", script: "node --test", plain: ["--test"] },
  };
  for (const [name, { module, script, plain }] of Object.entries(ways)) {
    const root = project({
      "package.json": JSON.stringify({ type: "module", scripts: { test: script } }),
      "src/add.js": "export function add(a, b) {\n  return a + b;\n}\n",
      "test/add.test.js": `import assert from "node:assert"; import { writeFileSync } from "node:fs";
        import { test } from "${module}"; import { add } from "../src/add.js";
        test("adds", { timeout: 600_000 }, () => {
          const began = performance.now();
          let sum = 0;
          for (let turn = 0; turn < 1e8; turn++) sum = add(sum, 1);
          writeFileSync("took", String(performance.now() - began));
          assert.equal(sum, 1e8);
        });`,
    });
    function took(args) {
      timed(root, args);
      return Number(readFileSync(join(root, "took"), "utf8"));
    }
    const runs = times(rounds, () => ({ plain: took(plain), ours: took([CLI, "run"]) }));
    const alone = median(runs.map((run) => run.plain));
    const ours = median(runs.map((run) => run.ours));
    console.log(
      `${name.padEnd(12)}${alone.toFixed(0)} ms plain, ${ours.toFixed(0)} ms measured  ${(ours / alone).toFixed(2)}x`,
    );
    rmSync(root, { recursive: true });
  }
}

/** 200 test files of 50 tests. A test enters a function in each of 10 files, and 20 of a core that all share. */
function largeSuite() {
  const body = times(8, (step) => `  n = n > ${step * 3} ? n - 1 : n + 2;\n`).join("");
  const module = (count) => times(count, (index) => `export function f${index}(n) {\n${body}  return n;\n}\n`).join("");
  const files = {
    "package.json": '{ "type": "module", "scripts": { "test": "vitest run" } }',
    "src/core.js": module(100),
  };
  for (let index = 0; index < 2000; index++) files[`src/m${index}.js`] = module(10);
  for (let file = 0; file < 200; file++) {
    const imports = times(10, (own) => `import * as m${own} from "../src/m${file * 10 + own}.js";\n`).join("");
    const calls = (test) => [
      ...times(10, (own) => `m${own}.f${test % 10}(${test})`),
      ...times(20, (own) => `core.f${(file + test + own) % 100}(${test})`),
    ];
    const tests = times(
      50,
      (test) => `test("case ${test}", () => expect(${calls(test).join(" + ")}).toBeGreaterThan(0));\n`,
    ).join("");
    files[`test/t${file}.test.js`] =
      `import { expect, test } from "vitest";\nimport * as core from "../src/core.js";\n${imports}${tests}`;
  }
  return project(files);
}

function memory(root) {
  const peak = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';
  const { seconds, stderr } = timed(root, ["--import", peak, CLI, "run", "--", "--pool=threads"]);
  const { totals, files } = reportIn(root);
  const megabytes = Math.round(/peak (\d+)/.exec(stderr)[1] / 1024);
  console.log(
    `${totals.tests.passed} tests over ${files.length} files (${totals.project.total} lines): ${megabytes} MB at the peak, ${seconds.toFixed(0)} s`,
  );
}

const [mode = "time", rounds = "3"] = process.argv.slice(2);
if (mode === "loop") {
  loop(Number(rounds));
} else {
  const root = mode === "memory" ? largeSuite() : zodSuite();
  try {
    if (mode === "memory") memory(root);
    else time(root, Number(rounds));
  } finally {
    rmSync(root, { recursive: true });
  }
}
