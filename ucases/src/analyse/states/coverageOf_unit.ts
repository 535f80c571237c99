import { expect, test } from "vitest";
import { coverageOf } from "../../../../src/analyse/states.ts";
import { context, DISCOUNT, listed, source, TOTAL } from "../../../support/facts.ts";

const states = ({ functions }) => functions.map(({ state }) => state);

test("tells the four states apart, and leaves two of them out of the executed total", () => {
  const files = [source("src/cart.ts", ["total", "discount", "idle", "broken"]), source("src/old.ts", ["old"])];
  const faults = [{ kind: "test-file", file: "ucases/src/cart/broken_unit.ts", message: "" }];
  const coverage = coverageOf(
    context({ files, faults, tests: [{ file: TOTAL, calls: ["total"] }, { file: DISCOUNT }] }),
  );
  expect(states(coverage)).toEqual(["measured", "zero", "not-run", "collection-failed", "not-run"]);
  expect(coverage.files.map(({ state }) => state)).toEqual(["measured", "not-run"]);
  expect([coverage.executed, coverage.project]).toEqual([
    { covered: 2, total: 5 },
    { covered: 2, total: 12 },
  ]);
  expect(coverage.functions[0]).toMatchObject({ lines: { covered: 1, total: 2 }, owners: [TOTAL], tests: 1 });
});

test.each([
  ["zero", "failed", { outcome: "failed" }],
  ["not-run", "was skipped", { outcome: "skipped" }],
  ["not-run", "started a process", { contacts: ["child-process"] }],
  ["not-run", "left an outcome and no coverage", { touches: null }],
  ["collection-failed", "never reported", { outcome: "no-result" }],
])("a function and its file are %s when the owner %s", (state, _, sketch) => {
  const { functions, files } = coverageOf(context({ tests: [{ file: TOTAL, ...sketch }] }));
  expect([functions[0].state, files[0].state]).toEqual([state, state]);
});

test("a function that a stranger executed is measured, whatever became of its owner", () => {
  const sketch = {
    tests: [
      { file: TOTAL, outcome: "no-result" },
      { file: "a.test.ts", calls: ["total"] },
    ],
  };
  expect(states(coverageOf(context(sketch)))[0]).toBe("measured");
});

test("a file-level owner stands for the functions that have no owner file", () => {
  const sketch = {
    tests: [
      { file: "src/cart.test.ts", calls: ["checkPrice"] },
      { file: TOTAL, outcome: "skipped" },
    ],
  };
  expect(states(coverageOf(context(sketch)))).toEqual(["not-run", "zero", "measured"]);
});

test("another shard's owner did not run for a lone shard, and is missing from a merge", () => {
  const sketch = { shard: { index: 1, count: 2 }, testFiles: [{ path: TOTAL, selected: false }] };
  expect(states(coverageOf(context(sketch, { loneShard: true })))[0]).toBe("not-run");
  expect(states(coverageOf(context(sketch)))).toEqual(["collection-failed", "not-run", "not-run"]);
});

test("a file that an input lists with no hit is zero, and a placeholder is not run", () => {
  const files = [listed("a.c", [], [1, 2]), listed("b.c", [], [1, 2, 3], { listed: false })];
  const coverage = coverageOf(context({ origin: "input", files }));
  expect(coverage.files.map(({ state }) => state)).toEqual(["zero", "not-run"]);
  expect([coverage.executed.total, coverage.project.total]).toEqual([2, 5]);
});

test("a line that a function shares with one that ran stays in the executed total", () => {
  const functions = [true, false, false].map((executed, at) => ({
    name: `f${at}`,
    line: at < 2 ? 1 : 2,
    endLine: at < 2 ? 1 : 2,
    executed,
  }));
  const coverage = coverageOf(context({ origin: "input", files: [listed("a.js", [1, 2], [], { functions })] }));
  expect(coverage.executed).toEqual({ covered: 1, total: 1 });
});

test("a function with no range ends before the next one, or if it never ran, before the next hit", () => {
  const functions = [
    { name: "a", line: 1, endLine: null, executed: true },
    { name: "b", line: 5, endLine: null, executed: false },
  ];
  const coverage = coverageOf(context({ origin: "input", files: [listed("a.c", [2, 9], [3, 6, 7], { functions })] }));
  expect(coverage.functions).toMatchObject([{ endLine: 3, tests: null }, { endLine: 7 }]);
  expect(coverage.executed).toEqual({ covered: 2, total: 3 });
});
