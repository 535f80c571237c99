// What per-test facts cost on Vitest. Run `npm run build` first.
//   node scripts/bench-collect.mjs time [ROUNDS]   zod's suite: plain, with --coverage, and through Proofline
//   node scripts/bench-collect.mjs memory          10,000 tests over 2,000 files: the peak of our own process
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { installed } from "./installed.mjs";
import { zodSuite } from "./zod-suite.mjs";

const CLI = fileURLToPath(new URL("../dist/cli/bin.cjs", import.meta.url));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const reportIn = (root) => JSON.parse(readFileSync(join(root, "reports/proofline/report.json"), "utf8"));

function timed(cwd, args) {
  const start = performance.now();
  const { stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  return { seconds: (performance.now() - start) / 1000, stderr };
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
  const best = Object.keys(ways).map((_, way) => Math.min(...runs.map((run) => run[way])));
  for (const [way, name] of Object.keys(ways).entries()) {
    console.log(`${name.padEnd(24)}${best[way].toFixed(1)} s  ${(best[way] / best[0]).toFixed(2)}x`);
  }
  console.log(reportIn(root).totals.tests);
}

/** 200 test files of 50 tests. A test enters a function in each of 10 files, and 20 of a core that all share. */
function largeSuite() {
  const root = mkdtempSync(join(installed("vitest@4"), "suite-"));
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
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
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

const [mode = "time", rounds = "1"] = process.argv.slice(2);
const root = mode === "memory" ? largeSuite() : zodSuite();
try {
  if (mode === "memory") memory(root);
  else time(root, Number(rounds));
} finally {
  rmSync(root, { recursive: true });
}
