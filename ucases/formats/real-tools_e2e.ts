// Files that real tools write are read, and files that we write are given to real consumers.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { buildSync } from "esbuild";
import coverage from "istanbul-lib-coverage";
import { describe, expect, test } from "vitest";
import { execute, proofline, reportOf } from "../support/cli.ts";
import { commit, repository } from "../support/git.ts";
import { lacks } from "../support/needs.ts";
import { scratch, writeTree } from "../support/scratch.ts";

const fromC8 = createRequire(createRequire(import.meta.url).resolve("c8/package.json"));

test("raw V8 data with a source map gives what each of c8's reports gives", async () => {
  const root = scratch({
    "src/a.ts":
      "type N = number;\nexport function used(x: N) {\n  return x > 0 ? 1 : 2;\n}\nexport function idle() {\n  return 3;\n}\n",
    "src/b.mjs": "export function plain() {\r\n  return 1;\r\n}\r\n",
    "src/never.mjs": "export const x = 1;\n",
    "a.test.mjs": 'import { used } from "./dist/a.mjs"; import "./src/b.mjs"; used(1);',
  });
  buildSync({ entryPoints: [join(root, "src/a.ts")], outfile: join(root, "dist/a.mjs"), sourcemap: true });
  const flags = "--all --src src --temp-directory raw -r lcovonly -r json -r cobertura -r clover".split(" ");
  await execute(process.execPath, [fromC8.resolve("./bin/c8.js"), ...flags, process.execPath, "a.test.mjs"], {
    cwd: root,
  });

  const raw = await reportOf(root, ["report", "raw"]);
  expect(raw.stdout).toMatch(/VERDICT: PASS\n$/);
  expect(raw.report.files).toMatchObject([
    { path: "src/a.ts", lines: { missed: [6, 7] } },
    { path: "src/b.mjs", lines: { missed: [2, 3] } },
    { path: "src/never.mjs", state: "not-run" },
  ]);
  expect((await reportOf(root, ["report", "coverage"])).report.files).toEqual(raw.report.files);
});

const hasCoveragePy = (await execute("/usr/bin/python3", ["-c", "import coverage"])).status === 0;

test.skipIf(lacks("coverage.py", hasCoveragePy))(
  "coverage.py's contexts show an owner that misses its function",
  async () => {
    const owner = "ucases/cart/total_unit.py";
    const root = scratch({
      "cart.py": '"""Carts."""\ndef total():\n    return 1\ndef tax():\n    return 2\n',
      ".coveragerc": "[run]\ndynamic_context = test_function\n",
      [owner]: "import cart, unittest\nclass T(unittest.TestCase):\n    def test_total(self):\n        cart.tax()\n",
    });
    for (const command of [`run -m unittest ${owner}`, "json --show-contexts", "xml"]) {
      await execute("/usr/bin/python3", ["-m", "coverage", ...command.split(" ")], { cwd: root });
    }
    const { status, report } = await reportOf(root, ["report", "coverage.json", "coverage.xml"]);
    expect(status).toBe(1);
    expect(report.files).toMatchObject([{ path: "cart.py", lines: { covered: [2, 4, 5], missed: [3] } }]);
    expect(report.findings).toMatchObject([{ code: "off-target", file: owner, test: "T > test_total" }]);
  },
);

describe("merge", () => {
  const source = "int f(int x) {\n  if (x)\n    return 1;\n  return 2;\n}\nint g() { return 3; }\n";
  const shard = (line: number) =>
    `SF:/ci/src/a.c\nFN:1,f\nFN:6,g\nFNDA:1,f\nBRDA:2,0,0,1\nBRDA:2,0,1,0\nDA:${line},1\nDA:4,0\nDA:6,0\nend_of_record\n`;
  const root = repository({ README: "" });
  commit(root, { "src/a.c": source });
  writeTree(root, { "1.info": shard(2), "2.info": shard(3), "cut.info": "SF:src/b.c\nDA:1,1\n" });
  const merge = (to: string, output: string, ...more: string[]) =>
    proofline(["merge", "1.info", "2.info", ...more, "--to", to, "--output", output], { cwd: root });

  test.skipIf(lacks("genhtml"))("genhtml accepts the LCOV", async () => {
    await merge("lcov", "out/all.info");
    const { stdout, stderr } = await execute("genhtml", ["--branch-coverage", "-o", "out/html", "out/all.info"], {
      cwd: root,
    });
    expect(stderr).toBe("");
    expect(stdout).toMatch(/2 of 4 lines.*1 of 2 functions.*1 of 2 branches/s);
  });

  test("istanbul-reports accepts the Istanbul JSON", async () => {
    await merge("istanbul", "out/final.json");
    const coverageMap = coverage.createCoverageMap(JSON.parse(readFileSync(join(root, "out/final.json"), "utf8")));
    const context = fromC8("istanbul-lib-report").createContext({
      dir: join(root, "out"),
      coverageMap,
      sourceFinder: () => source,
    });
    for (const name of ["html", "json-summary"]) fromC8("istanbul-reports").create(name).execute(context);
    const { total } = JSON.parse(readFileSync(join(root, "out/coverage-summary.json"), "utf8"));
    expect([total.lines.pct, total.functions.pct, total.branches.pct]).toEqual([50, 50, 50]);
    expect(readFileSync(join(root, "out/a.c.html"), "utf8")).toContain("statement not covered");
  });

  test.skipIf(lacks("diff-cover"))("diff-cover accepts the Cobertura", async () => {
    await merge("cobertura", "out/all.xml");
    const { stdout } = await execute("diff-cover", ["out/all.xml", "--compare-branch", "HEAD~1"], { cwd: root });
    expect(stdout).toMatch(/src\/a.c \(50.0%\): Missing lines 4,6/);
  });

  test("evidence gives the same report with no checkout", async () => {
    await merge("evidence", "out/evidence.json.gz");
    const elsewhere = await reportOf(scratch(), ["report", join(root, "out/evidence.json.gz")]);
    expect(elsewhere.report).toEqual((await reportOf(root, ["report", "1.info", "2.info"])).report);
  });

  test("what failed to collect is left out and named, with exit 3", async () => {
    writeTree(root, {
      "v1.info": "SF:v.c\nDA:1,1,abc\nend_of_record\n",
      "v2.info": "SF:v.c\nDA:1,0,xyz\nend_of_record\n",
    });
    const { status, stderr } = await merge("lcov", "out/part.info", "cut.info", "v*.info");
    expect(status).toBe(3);
    expect(stderr).toMatch(/cut.info cannot be read: it is cut off.*versions of v.c.*left out/s);
    expect(readFileSync(join(root, "out/part.info"), "utf8").match(/^SF:.*/gm)).toEqual(["SF:src/a.c"]);
  });

  test("a path that does not exist is a usage error", async () => {
    expect(await merge("lcov", "out/x", "gone.info")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("gone.info"),
    });
  });
});
