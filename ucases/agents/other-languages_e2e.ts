// The recipes' gates on tests that only fail or prove nothing, in Go and under pytest.
import { expect, test } from "vitest";
import { proofline } from "../support/cli.ts";
import { eventsIn } from "../support/engine.ts";
import { repository } from "../support/git.ts";
import { lacks } from "../support/needs.ts";
import { pythonFor } from "../support/python.ts";
import { scratch } from "../support/scratch.ts";

const python = pythonFor("new");
const GO_MOD = { "go.mod": "module example.test/fees\n\ngo 1.21\n" };
const goTests = (tests: Record<string, string>) =>
  `package fees\nimport "testing"\n${Object.entries(tests)
    .map(([name, body]) => `func Test${name}(t *testing.T) {\n${body}\n}\n`)
    .join("")}`;

/** What goes back to a director that writes each of these sets of stubs in turn, and then these tests. */
async function objectionsTo(project: Record<string, string>, stubs: object[], tests: object, env = {}) {
  const root = repository({ ...project, "needs.md": "1. Half of a number is given.\n" });
  const [first, last = first] = stubs.map((each) => scratch({ ...each, "proofline-design.md": "STEP: Halve (R1)\n" }));
  const design = `if [ -f proofline-design.md ]; then cp -R ${last}/. .; else cp -R ${first}/. .; fi`;
  const written = scratch({ ...tests });
  // Its second try at the tests fails, which spares a run of them.
  const write = `[ -d ${written} ] && cp -R ${written}/. . && rm -r ${written}`;
  const agent = `case $(head -n 1) in *audit) echo NO QUESTIONS;; *design) ${design};; *) ${write};; esac`;
  await proofline(["agent", "build", "needs.md", "--agent", agent, "--rounds", "2"], { cwd: root, env });
  const gates = eventsIn(root).filter(({ type }) => type === "gate");
  return gates.flatMap(({ facts }) =>
    (facts as { objections: string[] }).objections.map((line) => line.replace(/^\S+ /, "")),
  );
}

test.skipIf(lacks("the new Python", python ?? false))(
  "under pytest, only the fakes go back before gate A",
  async () => {
    const tests = `import pytest
from fees import half
def test_R1_honest():
    got = half(8)
    assert got == 4
def test_R1_gives_none():
    assert half(None) is None
def test_R1_refuses():
    with pytest.raises(ValueError):
        half(-1)
def test_R1_calls():
    half(2)
def test_R1_literal():
    half(2)
    assert 1 == 1
def test_R1_never():
    half(2)
    assert 1 == 2
`;
    const objections = await objectionsTo(
      { "pytest.ini": "[pytest]\npythonpath = .\n" },
      [{ "fees.py": 'def half(n):\n    raise NotImplementedError("not built")\n' }],
      { "tests/test_accept.py": tests },
      { PROOFLINE_PYTHON: python },
    );
    expect(objections).toEqual([
      expect.stringMatching(/^"test_R1_calls" passes when the stubs do nothing.*no-assertion/),
      expect.stringMatching(/^"test_R1_literal" passes when the stubs do nothing.*tautology/),
      '"test_R1_never" fails on values that the product did not make.',
    ]);
  },
);

test.skipIf(lacks("go"))("in Go, only the fakes go back before gate A", async () => {
  const tests = goTests({
    R1Honest: "if Half(8) != 4 { t.Fail() }",
    R1_calls: "Half(2)",
    R1_gives_up: 'Half(2); t.Fatal("no")',
    R1_todo: 't.Fatal("later")',
  });
  const stubs = ['panic("not built")', "return 0"].map((body) => ({
    "fees.go": `package fees\nfunc Half(n int) int {\n\t${body}\n}\n`,
  }));
  expect(await objectionsTo(GO_MOD, stubs, { "accept_test.go": tests })).toEqual([
    "a panic ends all tests of its package. Return zero values.",
    '"TestR1_calls" passes before any code exists.',
    '"TestR1_gives_up" fails whatever the code does.',
    '"TestR1_todo" fails without entering product code.',
  ]);
});

test.skipIf(lacks("go"))("in Go, a bug's test is red only where the product fails it", async () => {
  const root = repository({ ...GO_MOD, "fees.go": "package fees\nfunc Half(n int) int {\n\treturn n / 3\n}\n" });
  const tests = goTests({
    Honest: 'if got := Half(8); got != 4 { t.Fatalf("got %d", got) }',
    NeverEnters: 'if len(t.Name()) > 0 { t.Fatal("broken") }',
    GivesUp: 'Half(8); t.Fatal("broken")',
    Inner: 'Half(8); t.Run("inner", func(t *testing.T) { t.Error("broken") })',
  });
  const answer = {
    summary: "A third.",
    isBug: "yes",
    why: "It uses 3.",
    places: [{ file: "fees.go", why: "Here." }],
    testFile: "bug_test.go",
  };
  const given = scratch({
    "bug_test.go": `${tests}func TestMain(m *testing.M) { Half(1); m.Run() }\n`,
    "answer.json": JSON.stringify(answer),
  });
  const agent = `cp ${given}/bug_test.go . && cat ${given}/answer.json`;
  const { stdout } = await proofline(["agent", "assess", "bug", "-", "--json", "--agent", agent, "--rounds", "1"], {
    cwd: root,
    input: "Half is wrong",
  });
  expect(JSON.parse(stdout.split("\n")[0] ?? "").reproduction, stdout).toMatchObject({ red: [{ name: "TestHonest" }] });
});
