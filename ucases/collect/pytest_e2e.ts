import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { decodeEvidence } from "../../src/formats/evidence-file.ts";
import { execute, proofline, reportOf } from "../support/cli.ts";
import { BROKEN_PYTHON_PROJECT, JUDGED_PYTHON_PROJECT, PYTHON_CONFIG } from "../support/conformance/python-corpus.ts";
import { commit, git, repository } from "../support/git.ts";
import { lacks } from "../support/needs.ts";
import { pythonFor } from "../support/python.ts";
import { scratch, writeTree } from "../support/scratch.ts";
import { asking, partIn } from "../support/vitest-project.ts";

async function runIn(root: string, args: string[], python?: string) {
  const { status, report } = await reportOf(root, args, { env: { PROOFLINE_PYTHON: python } });
  const part = partIn(root);
  const evidenceOf = (name: string) => part.tests.find((each) => each.name === name);
  return { root, status, report, part, evidenceOf, ask: asking(report) };
}
type Run = Awaited<ReturnType<typeof runIn>>;

const evidenceIn = (root: string) =>
  decodeEvidence(readFileSync(join(root, "reports/proofline/evidence.json.gz")), "evidence");

const CODES =
  /test_(zero_over_zero|no_assertion|tautology|swallowed_assertion|stand_in|weak_assertion|unreached_assertion|leaked_mock|off_target)_/;

const WAYS = [
  { title: "sys.monitoring", age: "new", args: [] },
  { title: "a tracer beside pytest-cov, under xdist", age: "old", args: ["--cov=src", "--cov-report=json", "-n2"] },
] as const;

for (const { title, age, args } of WAYS) {
  const python = pythonFor(age);
  describe.skipIf(lacks(`the ${age} Python`, python ?? false))(`pytest with ${title}`, () => {
    describe("on honest tests and fakes", () => {
      let run: Run;
      beforeAll(async () => {
        run = await runIn(repository(JUDGED_PYTHON_PROJECT), ["run", "--", ...args], python);
      });

      test("it is detected, finds the owner files with no config, and every test passes", () => {
        expect([run.part.tools, run.part.faults]).toEqual([["pytest"], []]);
        const others = run.report.tests.filter(({ outcome }) => outcome !== "passed");
        expect(others.map(({ name, outcome }) => `${name} ${outcome}`).sort()).toEqual([
          "test_skipped skipped",
          "tests/test_absent.py skipped",
        ]);
        const declared = Object.values(JUDGED_PYTHON_PROJECT)
          .join("")
          .match(/(?<=def )test_\w+/g);
        expect(run.report.tests.map(({ name }) => /test_\w+/.exec(name)?.[0])).toEqual(
          expect.arrayContaining(declared ?? [0]),
        );
      });

      test("each fake gets its own finding, and no other test gets any", () => {
        const wanted = run.report.tests.flatMap(({ name }) => {
          const code = CODES.exec(name)?.[1]?.replaceAll("_", "-");
          return code ? `${name} ${code}` : [];
        });
        const accused = run.report.findings.filter((each) => each.test);
        expect(accused.map(({ test, code }) => `${test} ${code}`).sort()).toEqual(wanted.sort());
      });

      test("a fake in an owner file blocks, and an orphan warns", () => {
        expect([run.status, run.report.verdict]).toEqual([1, "FAIL"]);
        const orphans = run.report.findings.filter(({ code }) => code === "orphan");
        expect(orphans).toMatchObject([{ file: "ucases/src/shop/stock/quarter_unit.py", level: "warn" }]);
      });

      test("a test has what it, its fixtures and the file's top entered, and importing is not entering", () => {
        expect(run.ask.entered("test_honest_calls_and_checks")).toEqual(["double"]);
        expect(run.ask.entered("test_honest_method")).toEqual(["Box.add"]);
        expect(run.ask.entered("test_honest_imports")).toEqual(["double", "prepare"]);
        expect(run.ask.entered("test_honest_second_reader")).toEqual(["double", "half", "later", "prepare"]);
        expect(run.ask.entered("Classic > test_honest_second")).toEqual(["double", "prepare", "Box.add"]);
        expect(run.ask.entered("test_honest_no_statement_again")).toContain("only_words");
        expect(run.evidenceOf("test_honest_thread")?.touches).toHaveLength(1);
      });

      test("assertions are counted as they run", () => {
        const names = ["calls_and_checks", "helper", "counted"].map((name) => `test_honest_${name}`);
        expect(names.map((name) => run.ask.test(name).assertions)).toEqual([2, 1, 3]);
        expect(run.evidenceOf("test_honest_calls_and_checks")?.line).toBe(3);
      });

      test("a test that takes the tracer away is not judged", () => {
        expect(run.ask.test("test_unsure_takes_the_tracer").checked).toBe(age === "old" ? "not-checked" : "clear");
      });

      test("measured, zero and not-run stay apart, line by line", () => {
        const states = ["double", "on_load", "triple", "idle", "left_out"].map(run.ask.state);
        expect(states).toEqual(["measured", "measured", "not-run", "not-run", undefined]);
        expect(run.report.files.find(({ path }) => path === "src/shop/stock.py")?.lines.missed).toEqual([24, 57]);
      });

      test("what runs at exit is seen, and it is said that what runs in a child is not", () => {
        expect(run.ask.state("at_exit")).toBe("measured");
        expect(run.part.notes).toContainEqual(expect.stringMatching(/not measured in child.*"test_honest_process"/));
      });

      if (age === "new")
        test("it leaves no file in the project", () => {
          expect(git(run.root, "status", "--porcelain")).toBe("");
        });

      if (age === "old")
        test("pytest-cov goes on measuring, and counts the same lines", () => {
          const { files } = JSON.parse(readFileSync(join(run.root, "coverage.json"), "utf8"));
          const { covered, missed } = run.report.files.find(({ path }) => path === "src/shop/stock.py")?.lines ?? {};
          expect(files["src/shop/stock.py"].missing_lines).toEqual(missed);
          expect(files["src/shop/stock.py"].executed_lines).toEqual(expect.arrayContaining(covered ?? []));
        });
    });

    if (age === "new")
      describe("on a run that goes wrong", () => {
        let run: Run;
        beforeAll(async () => {
          run = await runIn(scratch(BROKEN_PYTHON_PROJECT), ["run"], python);
        });

        test("a failure has its line and its two values, and outranks what is missing", () => {
          expect([run.status, run.report.verdict]).toEqual([1, "FAIL"]);
          const names = ["test_fails", "test_expected_first", "Classic > test_differs", "test_raises_in_the_product"];
          expect(names.map((name) => run.evidenceOf(name)?.error)).toMatchObject([
            { at: { file: "tests/test_failing.py", line: 3 }, expected: "3", actual: "2" },
            { expected: "{'a': 1}", actual: "{'a': 2}" },
            { at: { file: "tests/test_failing.py", line: 16 }, expected: "ab", actual: "aa" },
            { at: { file: "src/shop/stock.py", line: 20 }, message: expect.stringContaining("TypeError") },
          ]);
          expect(run.evidenceOf("test_teardown_fails")).toMatchObject({ error: { message: "OSError: no teardown" } });
        });

        test("a test that fails only when traced has the outcome of a plain run", () => {
          expect(run.evidenceOf("test_minds_being_traced")).toMatchObject({
            outcome: "passed",
            disturbed: true,
            touches: null,
          });
        });

        test("a crash keeps the results before it, and the rest of its file have none", () => {
          const outcomes = ["before_the_crash", "crashes", "after_the_crash"].map(
            (name) => run.ask.test(`test_${name}`).outcome,
          );
          expect(outcomes).toEqual(["passed", "no-result", "no-result"]);
          expect(run.ask.entered("test_before_the_crash")).toEqual(["half"]);
          expect(run.ask.test("test_crashes").assertions).toBeNull();
        });

        test("a crash and a file that cannot load are each named with the cause", () => {
          expect(run.part.faults).toMatchObject([
            { file: "tests/deep/test_deep.py", message: expect.stringContaining("cannot import name 'absent'") },
            { file: "tests/test_crash.py", message: expect.stringContaining('died during "test_crashes"') },
            { file: "ucases/src/shop/stock/unused_unit.py", line: 2, message: expect.stringContaining("no fixture") },
          ]);
          expect(run.ask.state("unused")).toBe("collection-failed");
        });
      });
  });
}

const oldPython = pythonFor("old");
test.skipIf(lacks("the old Python", oldPython ?? false))(
  "source that pytest collects is still measured, and its config's --cov is off",
  async () => {
    const root = scratch({
      "pytest.ini": "[pytest]\npython_files = *.py\naddopts = --cov=shop --cov-report=html\n",
      "shop/__init__.py": "def rate():\n    return 2\n",
      "shop/cart.py": "from shop import rate\n\ndef total(n):\n    return n * rate()\n",
      "shop/checks.py": "from shop.cart import total\n\ndef test_total():\n    assert total(1) == 2\n",
    });
    const { ask } = await runIn(root, ["run"], oldPython);
    expect(ask.entered("test_total")).toEqual(["rate", "total"]);
    expect(ask.test("test_total").assertions).toBe(1);
    expect(readdirSync(root).sort()).toEqual(["pytest.ini", "reports", "shop"]);
  },
);

const CART = `RATE = 2


def total(prices):
    return sum(prices) * RATE


def shipping(amount):
    return 0 if amount > 100 else 5
`;
const CART_TESTS = `from shop import cart


def test_total():
    assert cart.total([1, 2]) == 6


def test_shipping():
    assert cart.shipping(1) == 5
`;

/** The names of the first two change, with the mutant and with each run. */
const ODD_TESTS = `import uuid, pytest
from shop import latin, odd

@pytest.mark.parametrize("got", [odd.square(3)])
def test_table(got): assert got == 9

@pytest.mark.parametrize("word", [uuid.uuid4().hex])
def test_random(word): assert odd.square(len(word)) == 1024

@pytest.mark.skipif(not odd.is_on(), reason="off")
def test_when_on(): assert odd.is_on()

def test_latin(): assert latin.size(2) == "groß"
`;

const python = pythonFor("new");
describe.skipIf(lacks("the new Python", python ?? false))("a project with an environment of its own", () => {
  /** Its venv has it installed, and a build has left a file that git ignores. */
  async function installedProject(files: Record<string, string> = {}, how = "editable"): Promise<string> {
    const root = repository({
      ".gitignore": "reports/\n.venv/\n_version.py\n",
      "pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
      "src/shop/__init__.py": "from ._version import VERSION\n",
      "src/shop/_version.py": "VERSION = 1\n",
      "src/shop/cart.py": CART,
      "tests/test_cart.py": CART_TESTS,
      ...files,
    });
    await execute(python as string, ["-m", "venv", "--without-pip", "--system-site-packages", ".venv"], { cwd: root });
    const ask = ["-c", "import site; print(site.getsitepackages()[0], end='')"];
    const { stdout } = await execute(join(root, ".venv/bin/python"), ask);
    if (how === "editable") writeTree(stdout, { "shop.pth": join(root, "src") });
    else cpSync(join(root, "src"), stdout, { recursive: true });
    return root;
  }

  test("mutants are tried in loaded functions and on fresh loads, and no file is touched", async () => {
    const root = await installedProject({
      "src/shop/count.py":
        "def count(n, step=1):\n    while n > 0:\n        n -= step\n    return n\n\n\ndef idle():\n    return 1\n",
      "tests/test_count.py":
        "from shop.count import count\n\ndef test_counts():\n    assert count(1) == 0\n\ndef test_notices_nothing():\n    assert [count(0)]\n",
      "src/shop/odd.py": "def square(n):\n    return n * n\n\ndef is_on():\n    return True\n",
      "tests/test_odd.py": ODD_TESTS,
    });
    const latin = '# coding: latin-1\ndef size(n):\n    if n > 1:\n        return n > 0 and "groß"\n';
    writeFileSync(join(root, "src/shop/latin.py"), latin, "latin1");
    commit(root, {});
    const { report, ask } = await runIn(root, ["mutate"]);
    const statuses = (file: string, line: number, operator: string) =>
      report.mutants
        ?.filter((each) => each.file === `src/shop/${file}.py` && each.line === line && each.operator === operator)
        .map(({ status }) => status);
    expect(statuses("cart", 1, "literal")).toEqual(["killed"]);
    expect(statuses("cart", 5, "arithmetic")).toEqual(["killed"]);
    expect(statuses("cart", 9, "boundary")).toEqual(["survived"]);
    expect(statuses("count", 1, "literal")).toEqual(["killed"]);
    expect(statuses("count", 3, "arithmetic")).toEqual(["timeout"]);
    expect(statuses("count", 8, "empty-body")).toEqual(["not-covered"]);
    expect(statuses("odd", 2, "arithmetic")).toEqual(["killed"]);
    expect(statuses("latin", 3, "boundary")).toEqual(["survived"]);
    const errors = report.mutants?.filter(({ status }) => status === "error");
    expect([...new Set(errors?.map(({ file, cause }) => `${file} ${cause}`))]).toEqual([
      "src/shop/latin.py Its line has text that is not UTF-8. Save the file as UTF-8.",
      'src/shop/odd.py With it, the test "test_when_on" does not run.',
    ]);
    expect(ask.codes("test_counts")).toEqual([]);
    expect(git(root, "status", "--porcelain")).toBe("");
  });

  test("check runs the base's code in its checkout, and tells a true failure from a missing name and from another test's mess", async () => {
    const later = "from shop import cart\n\ndef test_kept():\n    assert cart.total([1]) == 2\n";
    const root = await installedProject({ "tests/test_later.py": later });
    writeTree(root, {
      "tests/test_later.py": `${later}\ndef test_after_the_mess():\n    assert cart.total([2]) == 4\n`,
      "src/shop/cart.py": `${CART.replace("> 100", ">= 100")}\n\ndef refund(n):\n    return -n\n`,
      "src/shop/tax.py": "def tax():\n    return 1\n",
      "tests/test_cart.py": `${CART_TESTS}\n\ndef test_edge():\n    cart.RATE = 0\n    assert cart.shipping(100) == 0\n    cart.RATE = 2\n\n\ndef test_refund():\n    assert cart.refund(1) == -1\n`,
      "tests/test_tax.py": "from shop.tax import tax\n\n\ndef test_tax():\n    assert tax() == 1\n",
    });
    const { report } = await runIn(root, ["check", "--base", "main", "--fix", "--no-mutants"]);
    const atBase = evidenceIn(root)
      .parts.flatMap(({ verification }) => verification?.change?.written ?? [])
      .map(({ name, atBase }) => `${name} ${atBase}`);
    expect(atBase?.sort()).toEqual([
      "test_after_the_mess green",
      "test_edge red",
      "test_refund cannot-load",
      "test_tax cannot-load",
    ]);
    expect(report.verdict).toBe("PASS");
  });

  test("verify runs the base's tests, with the base's settings, on the new code and not on an installed copy", async () => {
    const root = await installedProject({}, "copy");
    git(root, "checkout", "--quiet", "-b", "work");
    commit(root, {
      "src/shop/cart.py": CART.replace("else 5", "else 6"),
      "pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["tests"]\naddopts = "-k total"\n',
    });
    const { report } = await runIn(root, ["verify", "--base", "main"]);
    const found = report.findings.map(({ code, file, test }) => `${code} ${test ?? file}`);
    expect(found).toEqual(expect.arrayContaining(["behaviour-changed test_shipping", "test-softened pyproject.toml"]));
  });

  test("a file with nothing to run is no missing result, and an owner file loads beside --doctest-modules", async () => {
    const root = scratch({
      "pyproject.toml": `${PYTHON_CONFIG}addopts = "--doctest-modules -k 'not slow'"\n`,
      "src/shop/box.py": "class Box:\n    @property\n    def size(self):\n        return 1\n",
      "tests/test_slow.py": "def test_waits(): assert False\n",
      "tests/test_tools.py": 'def one():\n    """\n    >>> one()\n    2\n    """\n    return 1\n',
      "tests/test_none.py": "LIMIT = 1\n",
      "tests/test_unparsed.py": "\ndef (\n",
      "ucases/src/shop/box/Box_unit.py": "LIMIT = 1\n",
    });
    const { stdout, stderr } = await proofline(["new", "src/shop/box.py", "Box.size"], { cwd: root });
    expect(stdout + stderr).toContain("Plain pytest cannot import");
    expect(readFileSync(join(root, "ucases/src/shop/box/Box.size_unit.py"), "utf8")).toContain("Box().size ==");
    const { report, evidenceOf } = await runIn(root, ["run"], python);
    const failed = report.findings.filter(({ code }) => code === "collection-failed");
    expect(failed.map(({ file, message }) => [file, message])).toEqual([
      ["tests/test_unparsed.py", expect.stringContaining("SyntaxError: invalid syntax (tests/test_unparsed.py:2)")],
      ["ucases/src/shop/box/Box_unit.py", expect.stringContaining("no result came")],
    ]);
    expect(evidenceOf("test_box_size")?.outcome).toBe("skipped");
    expect(evidenceOf("test_tools.one")?.error).toMatchObject({ expected: "2", actual: "1" });
  });

  test("a changed doctest is run where it is in prose, and named as untried where it is in the source", async () => {
    const square = (shown: number, body: string) =>
      `def square(n):\n    """\n    >>> square(3)\n    ${shown}\n    """\n    return ${body}\n`;
    const root = repository({
      "pytest.ini": "[pytest]\naddopts = --doctest-modules --doctest-glob=*.md\n",
      "calc.py": square(9, "n * n"),
      "README.md": ">>> 1 + 1\n2\n",
      "test_calc.py": "from calc import square\n\ndef test_zero():\n    assert square(0) == 0\n",
    });
    writeTree(root, { "calc.py": square(18, "n * n * 2") });
    await runIn(root, ["check", "--base", "main", "--no-mutants"], python);
    expect(evidenceIn(root).parts.flatMap(({ verification }) => verification?.change ?? [])).toMatchObject([
      { written: [{ name: "calc.square", kind: "edited", atBase: "not-checked" }], unchecked: [{ file: "calc.py" }] },
    ]);
    commit(root);
    await runIn(root, ["run"], python);
    writeTree(root, { "README.md": ">>> 1 + 1\n3\n" });
    const { report } = await runIn(root, ["run", "--changed", "main"], python);
    expect(report.tests).toMatchObject([{ file: "README.md", outcome: "failed" }]);
  });

  test("check does not fail a file that needs what another one sets up", async () => {
    const later = "def test_later():\n    import cart\n    assert cart.total() == 1\n";
    const root = repository({
      "pytest.ini": "[pytest]\n",
      "lib/cart.py": "def total():\n    return 1\n",
      "tests/test_a.py": 'import sys\ndef test_first():\n    sys.path.append("lib")\n',
      "tests/test_b.py": later,
    });
    await runIn(root, ["run"], python);
    writeTree(root, { "tests/test_b.py": `# Later.\n${later}` });
    const { report } = await runIn(root, ["check", "--base", "main", "--no-mutants"], python);
    expect(report.tests.map(({ outcome }) => outcome)).toEqual(["passed", "passed"]);
  });

  test("new writes an owner file that runs, and shards share the files out", async () => {
    const root = scratch({
      "pyproject.toml": PYTHON_CONFIG,
      "src/shop/cart.py": CART,
      "tests/test_cart.py": CART_TESTS,
    });
    const { stdout } = await proofline(["new", "src/shop/cart.py", "total"], { cwd: root });
    expect(stdout).toContain("ucases/src/shop/cart/total_unit.py");
    const { report, part } = await runIn(root, ["run", "--shard", "2/2"], python);
    expect(report.tests).toMatchObject([{ file: "ucases/src/shop/cart/total_unit.py", outcome: "skipped" }]);
    expect(part.testFiles.map(({ selected }) => selected)).toEqual([false, true]);
  });
});
