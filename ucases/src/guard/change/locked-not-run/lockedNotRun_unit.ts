import { expect, test } from "vitest";
import { lockedNotRun } from "../../../../../src/guard/change/locked-not-run.ts";
import { RUNNERS } from "../../../../../src/runners/index.ts";
import { sidesOf } from "../../../../support/change.ts";

const PYTHON = `def test_a(): assert f()
class TestCart:
    @pytest.mark.parametrize("n", [1, 2])
    def test_b(self, n): assert f(n)
`;
const GO = "package cart\nfunc TestA(t *testing.T) {\n}\nfunc TestB(t *testing.T) {\n}\n";

/** A result is a test's name, after a minus where it was skipped. */
async function isOwed(path: string, text: string, results: string[], { runner, ...more } = {} as object) {
  const [{ head, config }] = sidesOf({ [path]: text }, {});
  const tests = results.map((name) => ({
    file: path,
    name: name.replace(/^-/, ""),
    outcome: name.startsWith("-") ? "skipped" : "passed",
  }));
  const part = { origin: "run", tools: [], files: [], faults: [], tests, ...more };
  return (await lockedNotRun([path], { head, config, runner }, [part])).length > 0;
}

test("a pytest test that is left out or skipped from outside did not run", async () => {
  const owed = (...results: string[]) => isOwed("tests/test_cart.py", PYTHON, results);
  expect(await owed("test_a", "TestCart > test_b[1]", "TestCart > test_b[2]")).toBe(false);
  expect(await owed()).toBe(true);
  expect(await owed("test_a")).toBe(true);
  expect(await owed("test_a", "TestCart > test_b[1]", "-TestCart > test_b[2]")).toBe(true);
});

test("a pytest test that skips itself, is a mixin's, or is renamed by a library is not missed", async () => {
  const text = `@pytest.mark.skipif(WINDOWS, reason="no")
def test_a(): assert f()
class Shared:
    def test_b(self): assert f()
class Cart(unittest.TestCase):
    def test_c(self): assert f()
`;
  expect(await isOwed("test_cart.py", text, ["-test_a", "Cart > test_c_0"])).toBe(false);
  expect(await isOwed("test_cart.py", text, ["-test_a"])).toBe(true);
});

test("a Go test must run unless its own text skips it or builds it for another platform", async () => {
  expect(await isOwed("cart_test.go", GO, ["TestA", "TestB"])).toBe(false);
  expect(await isOwed("cart_test.go", GO, ["TestA", "-TestB"])).toBe(true);
  expect(await isOwed("cart_test.go", GO, [])).toBe(true);
  expect(await isOwed("cart_test.go", GO.replace("{\n", "{\nt.Skip()\n"), ["-TestA", "TestB"])).toBe(false);
  expect(await isOwed("cart_test.go", `//go:build slow\n${GO}`, [])).toBe(false);
  expect(await isOwed("cart_windows_test.go", GO, [])).toBe(false);
  expect(await isOwed("testdata/cart_test.go", GO, [])).toBe(false);
});

test("a suite that a person left out, or that is only detected and not installed, owes nothing", async () => {
  const { language } = RUNNERS.find(({ name }) => name === "go");
  const leftAs = (cause: string) => ({ leftSuites: [{ runner: "go", folder: "", language, cause }] });
  expect(await isOwed("cart_test.go", GO, [], { runner: "vitest" })).toBe(false);
  expect(await isOwed("cart_test.go", GO, [], leftAs("config"))).toBe(false);
  expect(await isOwed("cart_test.go", GO, [], leftAs("not-installed"))).toBe(false);
});
