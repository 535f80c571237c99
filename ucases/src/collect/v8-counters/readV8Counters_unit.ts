import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { evidenceOfCounted, readV8Counters } from "../../../../src/collect/v8-counters.ts";
import { unpack } from "../../../../src/model/int-set.ts";
import { scratch } from "../../../support/scratch.ts";

// A line that is marked neither way is not coverable.
const SOURCE = `/**
 * é😀
 */
const RATE = 2; // hit

function empty() {}
function idle() {}
const curry = (a) => // no point
  (b) => // hit
    a + b; // missed
function early(a) {
  if (a > 0) // hit
    return RATE; // hit
  return 3; // missed
}
function always(a) {
  if (a < 0) // hit
    a--; // missed
  switch (a) { // hit
    case 0:
    case 1:
      break; // hit
    default:
      a = 9; // missed
  }
  return a || 7; // hit
}
class Idle {
  x = 1; // missed
  static y = 2; // hit
  static z = () =>
    3; // missed
  method() {
    return 1; // missed
  }
}
module.exports = { empty, idle, curry, early, always, Idle }; // hit
`;
const CALLS = "const a = require(process.argv[2]); a.empty(); a.curry(1); a.early(1); a.always(1);";
const marked = (word) => SOURCE.split("\n").flatMap((line, at) => (line.endsWith(`// ${word}`) ? at + 1 : []));

function countsOf(files, ...runs) {
  const root = scratch({ "main.cjs": CALLS, ...files });
  const env = { ...process.env, NODE_OPTIONS: "", NODE_V8_COVERAGE: join(root, "v8") };
  for (const args of runs) expect(spawnSync(process.execPath, args, { cwd: root, env }).stderr.toString()).toBe("");
  return readV8Counters(join(root, "v8"), { root, sources: new Map([["src/a.cjs", files["src/a.cjs"]]]) });
}
const built = (text, options = {}) =>
  transformSync(text, { sourcefile: "../src/a.cjs", sourcemap: "inline", ...options }).code;

test.each([
  ["as it is", { "src/a.cjs": SOURCE }, "./src/a.cjs"],
  ["with a BOM and CRLF", { "src/a.cjs": `\uFEFF${SOURCE.replaceAll("\n", "\r\n")}` }, "./src/a.cjs"],
  ["compiled", { "src/a.cjs": SOURCE, "dist/a.cjs": built(SOURCE, { minifyWhitespace: true }) }, "./dist/a.cjs"],
  [
    "with its classes lowered",
    { "src/a.cjs": SOURCE, "dist/a.cjs": built(SOURCE, { target: "es2015" }) },
    "./dist/a.cjs",
  ],
])("gives the lines, functions and branches of a file that ran %s", (_, files, loaded) => {
  const file = evidenceOfCounted(countsOf(files, ["main.cjs", loaded]).files.get("src/a.cjs"));
  const covered = unpack(file.covered);
  expect(covered).toEqual(marked("hit"));
  expect(unpack(file.lines).filter((line) => !covered.includes(line))).toEqual(marked("missed"));
  expect(file.functions.flatMap(({ name, executed }) => (executed ? name : []))).toEqual([
    "empty",
    "curry",
    "early",
    "always",
  ]);
  expect(file.branches.flatMap(({ line, key, taken }) => (taken ? `${line}:${key.at(-1)}` : [])).sort()).toEqual([
    "12:0",
    "17:1",
    "19:1",
    "26:0",
  ]);
});

test("adds up several processes, and what one reports in instalments", () => {
  const later = 'const a = require("./src/a.cjs"); require("v8").takeCoverage(); a.early(0);';
  const counts = countsOf({ "src/a.cjs": SOURCE, "later.cjs": later }, ["main.cjs", "./src/a.cjs"], ["later.cjs"]);
  expect(unpack(evidenceOfCounted(counts.files.get("src/a.cjs")).covered)).toEqual(expect.arrayContaining([13, 14]));
});

test("places nothing of a file that a loader rewrote with no map, or whose build is stale", () => {
  const hook = `const { prototype } = require("module"), { _compile } = prototype;
    prototype._compile = function (text, ...rest) { return _compile.call(this, "/* more */" + text, ...rest); };`;
  const rewritten = countsOf({ "src/a.cjs": SOURCE, "hook.cjs": hook }, [
    "-r",
    "./hook.cjs",
    "main.cjs",
    "./src/a.cjs",
  ]);
  const stale = countsOf({ "src/a.cjs": `\n${SOURCE}`, "dist/a.cjs": built(SOURCE) }, ["main.cjs", "./dist/a.cjs"]);
  expect([rewritten.files.size, stale.files.size]).toEqual([0, 0]);
  expect(rewritten.unplaced.get("src/a.cjs")).toContain("no source map");
  expect(stale.unplaced.get("src/a.cjs")).toContain("built from another version");
});
