// What per-test facts cost under pytest, beside pytest-cov with a context for each test. Run `npm run build` first.
//   node scripts/bench-pytest.mjs PYTHON [ROUNDS] [PROJECT [ARGS...]]
// PYTHON has pytest and pytest-cov. PROJECT has its source in src/ and is installed there; without it, one is generated.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { printComparison, printHeader } from "./timed.mjs";

const MODULES = 40;
const FUNCTIONS = 10;
const TESTS = 30;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A test file for each module. Each test calls a function with a loop 200 times. */
function generate(root) {
  const define = (n) =>
    `def f${n}(n):\n    total = 0\n    for each in range(n):\n        total += each\n    return total\n`;
  const declare = (n) =>
    `def test_${n}():\n    found = [f${n % FUNCTIONS}(5) for _ in range(200)]\n    assert found[0] == 10\n`;
  const names = times(FUNCTIONS, (n) => `f${n}`).join(", ");
  const files = { "pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["src"]\n', "src/shop/__init__.py": "" };
  for (let at = 0; at < MODULES; at++) {
    files[`src/shop/m${at}.py`] = times(FUNCTIONS, define).join("\n");
    files[`tests/test_m${at}.py`] = [`from shop.m${at} import ${names}\n`, ...times(TESTS, declare)].join("\n");
  }
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

const [python, rounds = "3", project, ...args] = process.argv.slice(2);
if (!python) throw new Error("Give the path of a Python that has pytest and pytest-cov.");
const scratch = mkdtempSync(join(tmpdir(), "proofline-bench-"));
try {
  const plain = [python, "-m", "pytest", ...args];
  const env = {
    PROOFLINE_PYTHON: python,
    // The first plain run writes the bytecode that all read.
    PYTHONDONTWRITEBYTECODE: undefined,
    COVERAGE_FILE: join(scratch, "coverage"),
    // From Python 3.14, coverage.py's default core cannot keep contexts apart.
    COVERAGE_CORE: "ctrace",
  };
  const root = project ?? generate(join(scratch, "suite"));
  const coverage = [...plain, "--cov=src", "--cov-context=test"];
  printHeader();
  printComparison(project ? basename(project) : "pytest", Number(rounds), { root, env, plain, coverage, args });
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
