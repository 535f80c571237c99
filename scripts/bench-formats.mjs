// Merges and reports LCOV shards beside grcov, lcov and genhtml, and shows how time and memory grow with the input.
// Usage: node scripts/bench-formats.mjs [--all]. Needs GNU time.
// `--all` adds lcov and genhtml, which take minutes.
import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../dist/cli/bin.cjs", import.meta.url));
const FILES = 1000;
const FUNCTIONS = 20;
const LINES = 8;
const SHARDS = 64;
const root = realpathSync(mkdtempSync(join(tmpdir(), "proofline-bench-")));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

const range = (length) => Array.from({ length }, (_, index) => index);
function write(path, text) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

let state = 7;
function roll(sides) {
  state = (Math.imul(state, 1103515245) + 12345) >>> 0;
  return (state >>> 8) % sides;
}

const pathOf = (file) => `src/area${file % 25}/module${file}.js`;
const headOf = (index) => index * (LINES + 2) + 1;

function recordOf(file) {
  const depths = range(FUNCTIONS).map(() => (roll(12) === 0 ? roll(LINES) + 1 : 0));
  const nameOf = (index) => `step${file}_${index}`;
  const places = depths.map((_, index) => `FN:${headOf(index)},${nameOf(index)}\n`);
  const calls = depths.map((depth, index) => `FNDA:${depth ? roll(90) + 1 : 0},${nameOf(index)}\n`);
  const lines = depths.flatMap((depth, index) =>
    range(LINES).map((line) => `DA:${headOf(index) + line + 1},${line < depth ? roll(900) + 1 : 0}\n`),
  );
  return `SF:${join(root, pathOf(file))}\n${[...places, ...calls, ...lines].join("")}end_of_record\n`;
}

/** The best of a few runs: wall seconds, CPU seconds and peak megabytes. */
function measure(label, runs, command, args) {
  const results = range(runs).map(() => {
    const options = { cwd: root, encoding: "utf8", stdio: ["ignore", "ignore", "pipe"], maxBuffer: 1 << 28 };
    const { status, stderr } = spawnSync("/usr/bin/time", ["-f", "%e %U %S %M", command, ...args], options);
    if (status !== 0) throw new Error(`${label} failed. Install GNU time, grcov and lcov.\n${stderr?.slice(-500)}`);
    const [wall, user, system, kilobytes] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
    return { wall, cpu: user + system, megabytes: kilobytes / 1024 };
  });
  const best = results.reduce((a, b) => (b.wall < a.wall ? b : a));
  const cells = [`${best.wall.toFixed(2)} s`, `${best.cpu.toFixed(2)} s CPU`, `${best.megabytes.toFixed(0)} MB`];
  console.log(label.padEnd(34), ...cells.map((cell) => cell.padStart(13)));
  return best;
}

const ours = (label, runs, ...args) => measure(label, runs, process.execPath, [CLI, ...args]);
const merge = (label, runs, input) => ours(label, runs, "merge", input, "--to", "lcov", "--output", "ours.info");
const ratio = (a, b) => `${(a.wall / b.wall).toFixed(1)}x by wall time, ${(a.cpu / b.cpu).toFixed(1)}x by CPU time`;

function totalsOf(file) {
  const text = readFileSync(join(root, file), "utf8");
  return `${text.match(/^DA:\d+,[1-9]/gm).length}/${text.match(/^DA:/gm).length}`;
}

for (const file of range(FILES)) {
  const body = range(LINES).map((line) => `  total += ${line};\n`);
  const functions = range(FUNCTIONS).map(
    (index) => `export function step${file}_${index}(total) {\n${body.join("")}}\n`,
  );
  write(pathOf(file), functions.join(""));
}
const shards = range(SHARDS).map((shard) => `shards/${shard}.info`);
for (const shard of shards) write(shard, range(FILES).map(recordOf).join(""));

const merged = merge(`merge, ${SHARDS} shards`, 3, "shards");
const grcov = measure("grcov", 3, "grcov", ["shards", "-t", "lcov", "-o", "grcov.info"]);
if (totalsOf("ours.info") !== totalsOf("grcov.info")) throw new Error("The totals differ from grcov's.");
const reported = ours(`report, ${SHARDS} shards`, 1, "report", "shards");

mkdirSync(join(root, "many"));
for (const copy of range(SHARDS * 10)) linkSync(join(root, shards[copy % SHARDS]), join(root, `many/${copy}.info`));
const many = merge(`merge, ${SHARDS * 10} shards`, 1, "many");

write("large.info", "");
for (let shard = 0; statSync(join(root, "large.info")).size < 1 << 30; shard++) {
  appendFileSync(join(root, "large.info"), `TN:job${shard}\n${readFileSync(join(root, shards[shard % SHARDS]))}`);
}
merge("merge, one file of 1 GB", 1, "large.info");
const lines = totalsOf("ours.info");

console.log(`\nLines: ${lines}, as grcov has them.`);
console.log(`merge against grcov: ${ratio(grcov, merged)}`);
console.log(
  `Ten times the shards: ${ratio(many, merged)}, ${(many.megabytes / merged.megabytes).toFixed(2)}x the memory`,
);
if (process.argv.includes("--all")) {
  const lcov = measure("lcov -a", 1, "lcov", ["-q", ...shards.flatMap((shard) => ["-a", shard]), "-o", "lcov.info"]);
  const genhtml = measure("genhtml", 1, "genhtml", ["-q", "-o", "html", ...shards]);
  console.log(`merge against lcov -a: ${ratio(lcov, merged)}\nreport against genhtml: ${ratio(genhtml, reported)}`);
}
