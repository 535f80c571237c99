// Times `proofline run` beside a peer, and prints the two as a row of a Markdown table.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { median } from "./median.mjs";

const CLI = fileURLToPath(new URL("../dist/cli/bin.cjs", import.meta.url));
const COLUMNS = [
  "suite",
  "tests",
  "plain",
  "its coverage",
  "proofline run",
  "wall, over coverage",
  "CPU, over coverage",
];

const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

export function printHeader() {
  printRow(COLUMNS);
  printRow(COLUMNS.map(() => "---"));
}

/** Seconds of wall time, and of CPU time in the whole process tree. */
function timed(command, cwd, env) {
  const { status, stderr } = spawnSync("bash", ["-c", 'time "$@" >/dev/null 2>&1', "-", ...command], {
    cwd,
    env: { ...process.env, ...env, TIMEFORMAT: "%R %U %S" },
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(`${command.slice(0, 6).join(" ")} ended with ${status} in ${cwd}`);
  const [wall, user, system] = stderr.trim().split(" ").map(Number);
  return { wall, cpu: user + system };
}

/** `plain` and `coverage` are commands, and `args` are for the runner. `prepare` is called before each round. */
export function printComparison(name, rounds, { root, env, plain, coverage, args = [], prepare }) {
  const out = mkdtempSync(join(tmpdir(), "proofline-bench-"));
  try {
    const ways = [plain, coverage, [process.execPath, CLI, "run", "--out", out, "--", ...args]];
    // In turn, so that a slow minute falls on all. The first round only fills each one's caches.
    const [, ...runs] = Array.from({ length: rounds + 1 }, () => {
      prepare?.();
      return ways.map((command) => command && timed(command, root, env));
    });
    const middle = (way, kind) => median(runs.map((run) => run[way][kind]));
    const { passed } = JSON.parse(readFileSync(join(out, "report.json"), "utf8")).totals.tests;
    const cells = ways.map((command, way) =>
      command ? `${middle(way, "wall").toFixed(2)} s (CPU ${middle(way, "cpu").toFixed(2)})` : "",
    );
    const ratios = ["wall", "cpu"].map((kind) => `${(middle(2, kind) / middle(1, kind)).toFixed(2)}×`);
    printRow([name, passed, ...cells, ...ratios]);
  } finally {
    rmSync(out, { recursive: true, force: true });
  }
}
