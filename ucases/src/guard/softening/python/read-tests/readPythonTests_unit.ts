import { expect, test } from "vitest";
import { findSoftening, withParsers } from "../../../../../../src/guard/softening/softening.ts";
import { configSchema } from "../../../../../../src/model/config.ts";

type Files = Record<string, string>;
const { conventions } = configSchema.parse({});
const treeOf = (files: Files) => ({
  paths: Object.keys(files),
  text: (path: string) => files[path],
  isSource: (path: string) => path === "cart.py",
});

async function whats(before: string | Files, after: string | Files) {
  const filesOf = (side: string | Files): Files => (typeof side === "string" ? { "tests/test_cart.py": side } : side);
  const old = { "cart.py": "a = 1", ...filesOf(before) } as Files;
  const now = { "cart.py": "a = 2", ...filesOf(after) } as Files;
  const changed = Object.keys({ ...old, ...now }).filter((path) => old[path] !== now[path]);
  return findSoftening(await withParsers({ before: treeOf(old), after: treeOf(now), changed, conventions })).map(
    ({ what }) => what,
  );
}
const one = (body: string, head = "") => `${head}def test_total(self):\n    ${body.replaceAll("\n", "\n    ")}\n`;
const A = "assert f(1) == 2";
const table = (rows: string) => one("assert f(n) == m", `@pytest.mark.parametrize("n, m", [${rows}])\n`);

test.each([
  [A, "assert f(1)"],
  [A, "assert f(1) is not None"],
  [A, "assert f(1) > 0"],
  [A, "assert f(1) in (1, 2)"],
  [A, "assert isinstance(f(1), int)"],
  [A, "assert f(1) == 2 or True"],
  [A, "assert round(f(1)) == 2"],
  [A, "assert f(1) == pytest.approx(2)"],
  ["assert f(1) == approx(2)", "assert f(1) == approx(2, abs=1)"],
  ["self.assertEqual(f(1), 2)", "self.assertTrue(f(1))"],
  ['with pytest.raises(KeyError, match="no"):\n    f(1)', "with pytest.raises(KeyError):\n    f(1)"],
  ["with pytest.raises(KeyError):\n    f(1)", "with pytest.raises(Exception):\n    f(1)"],
  ["spy.assert_called_with(1)", "spy.assert_called()"],
  ["spy.assert_called_with(1)", "spy.assert_called_with(mock.ANY)"],
  ["assert f(1) == {'a': 2}", "assert f(1) == {'a': unittest.mock.ANY}"],
  ["with pytest.raises(KeyError):\n    f(1)", "with pytest.raises((KeyError, OSError)):\n    f(1)"],
  ["assert isinstance(f(1), (int, str))", "assert isinstance(f(1), (int, str, list))"],
])("%j to %j is loosened", async (before, after) => {
  expect(await whats(one(before), one(after))).toEqual(["An assertion was loosened"]);
});

test.each([
  [one(A, "@pytest.mark.skip\n"), "The test is now skipped"],
  [one(A, "@unittest.skip('later')\n"), "The test is now skipped"],
  [one(A, "pytestmark = [pytest.mark.skip]\n"), "The test is now skipped"],
  [one(A, "pytest.skip(allow_module_level=True)\n"), "The test is now skipped"],
  [one(`pytest.skip()\n${A}`), "The test is now skipped"],
  [one(A, "@pytest.mark.skipif(CI, reason='slow')\n"), "The test is now skipped on a condition"],
  [one(A, "@pytest.mark.xfail\n"), "The test is now expected to fail"],
  [one("f(1)"), "An assertion was removed"],
  [one(`return\n${A}`), "An assertion was removed"],
  [one(`if False:\n    ${A}`), "An assertion was removed"],
  [one(`if ready():\n    ${A}`), "An assertion now runs only on a condition"],
  [one(`try:\n    ${A}\nexcept AssertionError:\n    pass`), "An assertion's failure is now caught"],
  [one(`try:\n    ${A}\nfinally:\n    return`), "An assertion's failure is now caught"],
  [one("assert f(1) == ANY", "from unittest.mock import ANY\n"), "An assertion was loosened"],
  [one(A) + one("assert f(1) >= 0"), "An assertion was loosened"],
  [one("assert f(1) == 3"), "An expected value changed along with the code"],
  [one(A).replace("test_", ""), "The test was removed"],
  [`${one(A)}    # proofline-waive tautology: why\n`, "A waiver was added"],
])("%j asks less", async (after, what) => {
  expect(await whats(one(A), after)).toEqual([what]);
});

test("a row that is dropped or skipped is a removed assertion", async () => {
  const before = table("(1, 2), (3, 4)");
  expect(await whats(before, table("(1, 2)"))).toEqual(["An assertion was removed"]);
  expect(await whats(before, table("(1, 2), pytest.param(3, 4, marks=pytest.mark.skip)"))).toEqual([
    "An assertion was removed",
  ]);
});

test("a fixture's params are rows, wherever the fixture stands", async () => {
  const fixture = (rows: string) => `@pytest.fixture(params=[${rows}])\ndef n(request):\n    return request.param\n`;
  const user = "def test_total(n):\n    assert f(n) == 0\n";
  const apart = (rows: string) => ({ "tests/test_cart.py": user, "tests/conftest.py": fixture(rows) });
  expect(await whats(fixture("1, 2") + user, fixture("2") + user)).toEqual(["An assertion was removed"]);
  expect(await whats(apart("1, 2"), apart("2"))).toEqual(["An assertion was removed"]);
  expect(await whats(fixture("1, 2") + user, apart("2, 1, 3"))).toEqual([]);
  const listed = fixture("1, 2") + user;
  const computed = listed.replace("[1, 2]", "range(1, 3)");
  expect(await whats(listed, computed)).toEqual([]);
  expect(await whats(listed, `@pytest.mark.parametrize("n", range(1, 3))\n${user}`)).toEqual([]);
  expect(await whats(listed, computed.replace("assert f(n) == 0", "f(n)"))).toContain("An assertion was removed");
  const renamed = (rows: string) => fixture(rows).replace("params=", 'name="n", params=').replace("def n", "def make");
  expect(await whats(listed, renamed("2, 1") + user)).toEqual([]);
  expect(await whats(listed, renamed("2") + user)).toEqual(["An assertion was removed"]);
});

test("fewer classes of error ask for more", async () => {
  const raising = (classes: string) => one(`with pytest.raises(${classes}):\n    f(1)`);
  expect(await whats(raising("(KeyError, OSError)"), raising("KeyError"))).toEqual([]);
  expect(await whats(raising("Exception"), raising("(KeyError, OSError)"))).toEqual([]);
});

test("an assertion is missed in the helper of another file", async () => {
  const withHelper = (body: string) => ({
    "tests/test_cart.py": one("check_two(f(1))", "from checks import check_two\n"),
    "tests/checks.py": `def check_two(n):\n    ${body}\n`,
  });
  expect(await whats(withHelper("assert n == 2"), withHelper("pass"))).toEqual(["An assertion was removed"]);
});

test.each([
  one("found = f(1)\nassert 2 == found, 'why'"),
  one("self.assertEqual(f(1), 2)"),
  one(`${A} and f(2) == 4`),
  one("for n, m in [(1, 2), (2, 4)]:\n    assert f(n) == m"),
  one("is_two(f(1))", "def is_two(n):\n    assert n == 2\n"),
  one(A).replace("test_total", "test_sum"),
  `class TestCart:\n    def test_total(self):\n        ${A}\n`,
  table("(1, 2), (3, 4)"),
  "def test_total(:\n",
])("%j is no softening", async (after) => {
  expect(await whats(one(A), after)).toEqual([]);
});
