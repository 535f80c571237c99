import { expect, test } from "vitest";
import { createNamer } from "../../../../../../src/mutate/execute/worker/test-keys.ts";

function named(all: string[], changing: string[], titles: string[]) {
  const nameOf = createNamer({ all, changing });
  return titles.map((title) => nameOf(undefined, title, false));
}

test("a test whose name changed takes the name that the baseline has at its place", () => {
  expect(named(["a", "at 1", "b", "at 2"], ["at 1", "at 2"], ["a", "at 8", "b", "at 9"])).toEqual([
    "a",
    "at 1",
    "b",
    "at 2",
  ]);
});

test("a name that the baseline has is kept wherever it stands", () => {
  expect(named(["a", "b", "at 1"], ["at 1"], ["b", "a"])).toEqual(["b", "a"]);
});

test("a new test takes no name that has never gone missing", () => {
  expect(named(["a", "b", "at 1"], ["at 1"], ["new", "a", "b", "at 2"])).toEqual(["new", "a", "b", "at 1"]);
});

test("tests that share a name, or have the separator in theirs, each hold one place", () => {
  const all = ["x", "x", "1 > 0", "1 > -1", "at 1"];
  expect(named(all, ["at 1"], ["x", "x", "1 > 0", "1 > -1", "at 2"])).toEqual(all);
});

test("the tests of a suite whose name changed are found below its old name", () => {
  const all = ["on 1 > a", "on 1 > at 1", "on 2 > a", "last 1"];
  const nameOf = createNamer({ all, changing: all });
  const first = nameOf(undefined, "on 8", true);
  const inFirst = [nameOf(first, "a", false), nameOf(first, "at 8", false)];
  const inSecond = nameOf(nameOf(undefined, "on 9", true), "a", false);
  expect([...inFirst, inSecond, nameOf(undefined, "last 9", false)]).toEqual(all);
});
