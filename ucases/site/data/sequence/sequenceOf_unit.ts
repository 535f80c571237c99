import { expect, test } from "vitest";
import { callsOf } from "../../../../site/data/calls.ts";
import { sequenceOf } from "../../../../site/data/sequence.ts";
import { BOTH, traceOf } from "../../../support/traces.ts";

const callees = Array.from({ length: 100 }, (_, at) => ({ name: `f${at}`, file: at === 0 ? "a.ts" : "b.ts", line: 1 }));
function drawn(inner: number[]) {
  const events = inner.map((callee, at) => `+${at + 1} ${callee} ${at * 10}, -${at + 1} ${callee} ${at * 10 + 5}`);
  return sequenceOf(
    callees,
    callsOf(traceOf(`+0 0 0, ${events.join(", ")}, -0 0 2000`, ["test", ...inner.map(() => 0)])),
  );
}
const linesOf = (trace) => sequenceOf(trace.callees, callsOf(trace)).source.split("\n  ");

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

test("gives calls that overlap a column each, with both arrows from their caller", () => {
  expect(linesOf(traceOf(BOTH, ["test", 0, 0])).slice(5, 9)).toEqual([
    "T->>+F0: quote · 100 µs",
    "Note over F0,F2: side by side · price, stock",
    "F0->>+F1: price · 75 µs",
    "F0->>+F2: stock · 35 µs",
  ]);
});

test("draws a call whose caller is not known from neither the test nor a function", () => {
  expect(linesOf(traceOf("+0 0 0, -0 0 5, +1 1 6, -1 1 9", ["test", null]))).toEqual(
    expect.arrayContaining(["participant U as caller unknown", "U-->>+F0: price · 3 µs"]),
  );
});

test("fills the diagram from the top of a large tree, and says how much is left out", () => {
  const { source, leftOut } = drawn(Array.from({ length: 99 }, (_, at) => at + 1));
  expect(source.match(/->>/g)).toHaveLength(60);
  expect(leftOut).toBe(40);
});

test("leaves out a call that finds no column, and the calls that it makes", () => {
  const ids = Array.from({ length: 14 }, (_, id) => id);
  const trace = traceOf(ids.map((id) => `+${id} 0 ${id}`).join(", "), ["test", ...ids]);
  expect(sequenceOf(trace.callees, callsOf(trace)).leftOut).toBe(4);
});

test("names an overlap above its first call, and keeps the second a column, however much the first one calls", () => {
  const nested = Array.from({ length: 20 }, (_, at) => at + 3);
  const inner = nested.map((id) => `+${id} ${id} 11, -${id} ${id} 11`).join(", ");
  const trace = traceOf(BOTH.replace("+1 1 10", `+1 1 10, ${inner}`), ["test", 0, 0, ...nested.map(() => 1)]);
  trace.callees = [...trace.callees, ...nested.map((id) => ({ name: `f${id}`, file: `${id}.ts`, line: 1 }))];
  const lines = linesOf(trace).filter((line) => !line.startsWith("participant"));
  expect(lines.slice(2, 4)).toEqual(["Note over F0,F2: side by side · price, stock", "F0->>+F1: price · 75 µs"]);
  expect(lines).toContain("F0->>+F2: stock · 35 µs");
});

test.each([
  ["one awaited after another", "+0 1 0, -0 1 1, +0 1 2, -0 1 3, +1 2 4, -1 2 5, +1 2 6, -1 2 7", []],
  ["one that never paused, while another waits", "+0 1 0, -0 1 1, +1 2 2, -1 2 3, +0 1 4, -0 1 5", []],
  [
    "one function's twice, with an argument worked out in between",
    "+0 1 0, -0 1 1, +1 2 2, -1 2 3, +2 1 4, -2 1 5, +0 1 6, -0 1 7, +2 1 8, -2 1 9",
    ["side by side · price ×2"],
  ],
])("notes only calls that waited together: %s", (_, events, notes) => {
  const lines = linesOf(traceOf(events, ["test", "test", "test"]));
  expect(lines.filter((line) => line.startsWith("Note")).map((line) => line.split(": ")[1])).toEqual(notes);
});
