import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { installed } from "../../scripts/installed.mjs";
import { proofline, REPOSITORY, reportOf } from "../support/cli.ts";
import { lacks } from "../support/needs.ts";
import { codesOn, enteredBy, outcomesOf, stateOf } from "../support/projects.ts";
import { scratch, writeTree } from "../support/scratch.ts";

function example(name: string, more: Record<string, string> = {}): string {
  const root = scratch();
  cpSync(join(REPOSITORY, "examples", name), root, { recursive: true, filter: (path) => !path.endsWith("reports") });
  return writeTree(root, more);
}

const python = ["python3", "/usr/bin/python3"].find((each) => spawnSync(each, ["-c", "import coverage"]).status === 0);

describe.skipIf(lacks("coverage.py", python ?? null))("Python", () => {
  const options = { env: { PYTHON: python } };

  test("the example passes, and each file entered its own function", async () => {
    const { report, status } = await reportOf(example("python"), ["run"], options);
    expect([status, report.findings, report.totals.project]).toEqual([0, [], { covered: 9, total: 9 }]);
    expect(enteredBy(report, "ucases/shop/cart/total_unit.py")).toEqual(["total"]);
    expect(report.tests.map((each) => each.assertions)).toEqual([null, null]);
  });

  test("a file that only imports its target blocks, and a failing one keeps its coverage", async () => {
    const root = example("python", {
      "ucases/shop/cart/total_unit.py": "from shop.cart import total\nassert total\n",
      "ucases/shop/cart/Cart.add_unit.py": "from shop.cart import Cart\nCart().add({'price': -1})\n",
    });
    const { report, status } = await reportOf(root, ["run"], options);
    expect([status, codesOn(report, "ucases/shop/cart/total_unit.py")]).toEqual([1, ["zero-over-zero"]]);
    expect([stateOf(report, "total"), stateOf(report, "Cart.add")]).toEqual(["zero", "measured"]);
    expect(outcomesOf(report)["ucases/shop/cart/Cart.add_unit.py"]).toBe("failed");
  });
});

describe.skipIf(lacks("lua5.4"))("Lua", () => {
  test("the example passes, with two files at once", async () => {
    const { report, status } = await reportOf(example("lua"), ["run"]);
    expect([status, report.findings, report.totals.functions.measured]).toEqual([0, [], 2]);
    expect(enteredBy(report, "ucases/src/cart/discount_unit.lua")).toEqual(["discount"]);
  });

  describe("with a file of each kind", () => {
    const names = "loaded stray built short idle threaded exits fails untouched killed waived absent".split(" ");
    const oneLine = (name: string) => name === "short" || name === "idle";
    const body = (name: string) => (oneLine(name) ? " return 1 " : "\n  return 1\n");
    const owner = (name: string) => `ucases/src/kinds/${name}_unit.lua`;
    const load = 'local M = require("src.kinds")\n';
    const odd = 'it\'s $(touch pwned) `touch pwned` "a;b" & {n} *';
    let root: string;
    let run: Awaited<ReturnType<typeof reportOf>>;
    beforeAll(async () => {
      root = scratch({
        "src/kinds.lua": `local M = {}\n${names.map((name) => `function M.${name}()${body(name)}end\n`).join("")}M.table = M.built()\nreturn M\n`,
        [`src/${odd}.lua`]: "local function odd()\n  return 1\nend\nreturn odd\n",
        [`ucases/src/${odd}/odd_unit.lua`]: `assert(dofile([[src/${odd}.lua]])() == 1)`,
        [owner("loaded")]: `${load}assert(M.loaded)`,
        [owner("stray")]: `${load}assert(M.fails() == 1)`,
        [owner("built")]: load,
        [owner("short")]: `${load}assert(M.short() == 1)`,
        [owner("idle")]: load,
        [owner("threaded")]: `${load}assert(coroutine.wrap(M.threaded)() == 1)`,
        [owner("exits")]: `${load}os.exit(M.exits() == 1 and #arg == 0 and arg[0]:find("exits_unit") ~= nil)`,
        [owner("fails")]: `${load}assert(M.fails() == 2, "one is not two")`,
        [owner("untouched")]: "assert(true)",
        [owner("killed")]: `${load}os.execute("kill -9 $PPID")`,
        [owner("waived")]: `-- proofline-waive zero-over-zero: it only checks that the module loads\n${load}`,
        [owner("gone")]: `${load}-- \uFFFD\nM.short()`,
      });
      run = await reportOf(root, ["run", "--each", 'lua5.4 {lua-hook} "{file}"', "--coverage", "out/hits"]);
    });

    test("loading a module is not entering its functions, even one that it calls as it loads", () => {
      for (const name of ["loaded", "built", "idle", "untouched"])
        expect([name, codesOn(run.report, owner(name))]).toEqual([name, ["zero-over-zero"]]);
      expect(["loaded", "built", "absent"].map((name) => stateOf(run.report, name))).toEqual([
        "zero",
        "measured",
        "not-run",
      ]);
    });

    test("a one-line function, a coroutine and an early exit are all seen", () => {
      for (const name of ["short", "threaded", "exits"])
        expect([enteredBy(run.report, owner(name)), codesOn(run.report, owner(name))]).toEqual([[name], []]);
    });

    test("ownership, waivers and U+FFFD are judged as in JavaScript", () => {
      expect(codesOn(run.report, owner("stray"))).toEqual(["off-target"]);
      expect(codesOn(run.report, owner("gone")).sort()).toEqual(["orphan", "replacement-char"]);
      expect(run.report.findings.filter(({ file, level }) => file === owner("waived") && level === "block")).toEqual(
        [],
      );
    });

    test("the exit code is the outcome, and a killed command has none", () => {
      expect(outcomesOf(run.report)).toMatchObject({ [owner("fails")]: "failed", [owner("killed")]: "no-result" });
      expect(run.stdout).toContain("one is not two");
      expect(stateOf(run.report, "killed")).toBe("collection-failed");
    });

    test("a file name is only ever a name", () => {
      expect(enteredBy(run.report, `ucases/src/${odd}/odd_unit.lua`)).toEqual(["odd"]);
      expect(existsSync(join(root, "pwned"))).toBe(false);
    });
  });
});

describe("whatever the language", () => {
  const lcov = "SF:src/a.lua\nDA:1,1\nDA:2,1\nend_of_record\n";
  const project = () =>
    scratch({
      "src/a.lua": "function a()\n  return 1\nend\nfunction b()\n  return 2\nend\n",
      "ucases/src/a/a_unit.lua": "cp good.info lcov.info",
      "ucases/src/a/b_unit.lua": "true",
      "good.info": lcov,
      "lcov.info": lcov,
    });
  const each = ["run", "--each", "sh {file}", "--coverage", "lcov.info"];

  test("the coverage of the file before is never read for the next", async () => {
    const { report, status } = await reportOf(project(), each);
    expect([stateOf(report, "a"), stateOf(report, "b"), status]).toEqual(["measured", "collection-failed", 3]);
    expect(report.reasons.join()).toMatch(/b_unit.lua: .* left no lcov.info/);
  });

  test("a file from the last run is neither read nor lost", async () => {
    const root = project();
    const { report, status } = await reportOf(root, [...each, "--", "b_unit"]);
    expect([stateOf(report, "a"), stateOf(report, "b"), status]).toEqual(["not-run", "collection-failed", 3]);
    expect(readFileSync(join(root, "lcov.info"), "utf8")).toBe(lcov);
  });

  test("unreadable coverage fails the collection of its own file alone", async () => {
    const root = writeTree(project(), { "ucases/src/a/b_unit.lua": "echo nonsense > lcov.info" });
    const { report } = await reportOf(root, each);
    expect([stateOf(report, "a"), stateOf(report, "b")]).toEqual(["measured", "collection-failed"]);
    expect(report.reasons).toEqual([expect.stringMatching(/^ucases\/src\/a\/b_unit.lua: lcov.info cannot be read/)]);
  });

  test("a stall keeps the results so far, and the files never reached have none", async () => {
    const root = writeTree(project(), { "ucases/src/a/a_unit.lua": "sleep 600" });
    const { report, status } = await reportOf(root, [...each, "--stall", "0.2"]);
    expect([status, report.totals.tests["no-result"]]).toEqual([125, 2]);
  });

  test.each([
    [["--each", "sh {file}", "--coverage", "src/a.lua"], "a file of the project"],
    [["--each", "sh {file}", "--coverage", "src"], "a folder"],
    [["--each", "sh {file}", "--coverage", "c.info", "--jobs", "2"], "Put {n} in --coverage"],
    [["--each", "sh", "--coverage", "c.info"], "needs {file}"],
    [[], "is not JavaScript"],
  ])("run %j is refused", async (flags, words) => {
    const refused = await proofline(["run", ...flags], { cwd: project() });
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
  });
});

describe("--command", () => {
  const project = () =>
    scratch({
      "src/cart.js":
        "exports.total = function total() {\n  return 1;\n};\nexports.idle = function idle() {\n  return 2;\n};\n",
      "src/unused.js": "exports.unused = () => 3;\n",
      "spec/check.js":
        'console.log("checking", process.argv[2]);\nprocess.exitCode = require("../src/cart").total() - Number(process.argv[3] ?? 1);',
      ".c8rc.json": '{ "check-coverage": true, "lines": 100, "exclude": ["src"] }',
    });

  test("gives lines and functions, names no test, and says why", async () => {
    const { report, status, stdout, stderr } = await reportOf(project(), [
      "run",
      "--command",
      "node spec/check.js",
      "--",
      "a $b",
    ]);
    expect([status, report.tests, report.findings]).toEqual([0, [], []]);
    expect(["total", "idle", "unused"].map((name) => stateOf(report, name))).toEqual([
      "measured",
      "not-run",
      "not-run",
    ]);
    expect(report.files.map(({ path }) => path)).toEqual(["src/cart.js", "src/unused.js"]);
    expect(stdout).toContain("no per-test facts");
    expect(stderr).toContain("checking a $b");
  });

  test("counts no comment, and leaves to c8 only a file that our parser cannot read", async () => {
    const root = scratch({
      "src/add.js": "/**\n * Adds.\n */\n\nexports.add = function (a, b) {\n  return a + b;\n};\n",
      "src/native.js": "exports.one = 1;\n%HasFastProperties(exports);\n",
      "spec/load.js": 'require("../src/add.js");\nrequire("../src/native.js");\n',
    });
    const { report } = await reportOf(root, ["run", "--command", "node --allow-natives-syntax spec/load.js"]);
    expect(report).toMatchObject({ verdict: "PASS", complete: true });
    expect(report.files.map(({ lines }) => lines)).toEqual([
      { covered: [], missed: [6] },
      { covered: [1, 2], missed: [] },
    ]);
    expect(report.notes).toContainEqual(expect.stringContaining("c8 measured src/native.js"));
  });

  test("places the counters of code that a runner compiled itself", async () => {
    const root = scratch(
      {
        "package.json": "{}",
        "src/sign.js":
          "/** Its sign. */\nexports.sign = (a) => {\n  if (a < 0) {\n    return -1;\n  }\n  return 1;\n};\n",
        "sign.test.js": 'test("is one", () => expect(require("./src/sign").sign(2)).toBe(1));\n',
      },
      installed("jest@30"),
    );
    const { report } = await reportOf(root, ["run", "--command", "jest"]);
    expect(report).toMatchObject({ verdict: "PASS", files: [{ lines: { covered: [3, 6], missed: [4] } }] });
  });

  test.each([
    ["node spec/check.js x 0", 1, "failed with exit code 1"],
    ["no-such-runner-here", 3, "could not be started"],
    ["true", 3, "recorded no source file"],
  ])("`%s` exits %i", async (command, code, words) => {
    const { report, status } = await reportOf(project(), ["run", "--command", command]);
    expect([status, report.reasons]).toEqual([code, [expect.stringContaining(words)]]);
  });
});
