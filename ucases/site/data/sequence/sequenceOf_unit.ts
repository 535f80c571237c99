import { expect, test } from "vitest";
import { callTree } from "../../../../site/data/call-tree.ts";
import { sequenceOf } from "../../../../site/data/sequence.ts";

const callees = Array.from({ length: 100 }, (_, at) => ({ name: `f${at}`, file: at === 0 ? "a.ts" : "b.ts", line: 1 }));
function drawn(calls: number[]) {
  const inner = calls.flatMap((callee, at) => [
    [1, at + 1, callee, at * 10],
    [0, at + 1, callee, at * 10 + 5],
  ]);
  const trace = { callees, dropped: 0, events: [[1, 0, 0, 0], ...inner, [0, 0, 0, 2000]] };
  return sequenceOf(trace, callTree(trace));
}

test("draws each call from its caller's file, with its count and time", () => {
  expect(drawn([1, 1]).source.split("\n  ").slice(2)).toEqual([
    "participant F0 as a.ts",
    "participant F1 as b.ts",
    "T->>+F0: f0 · 2.0 ms",
    "F0->>+F1: f1 ×2 · 10 µs",
    "deactivate F1",
    "deactivate F0",
  ]);
});

test("fills the diagram from the top of a large tree, and says how much is left out", () => {
  const { source, leftOut } = drawn(Array.from({ length: 99 }, (_, at) => at + 1));
  expect(source.match(/->>/g)).toHaveLength(60);
  expect(leftOut).toBe(40);
});
