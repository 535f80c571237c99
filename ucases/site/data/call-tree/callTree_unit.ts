import fc from "fast-check";
import { expect, test } from "vitest";
import { callTree, flatten } from "../../../../site/data/call-tree.ts";
import { callsOf } from "../../../../site/data/calls.ts";
import { BOTH, traceOf } from "../../../support/traces.ts";

const rowsOf = (trace) =>
  flatten(callTree(callsOf(trace))).map(
    ([{ callee, link, calls }, depth]) => `${depth} ${link} ${trace.callees[callee].name} ×${calls.length}`,
  );

test("joins a caller's calls of one function that follow one another", () => {
  const trace = traceOf("+0 0 0, +1 1 10, -1 1 30, +2 1 40, -2 1 50, -0 0 100", ["test", 0, 0]);
  expect(rowsOf(trace)).toEqual(["0 called quote ×1", "1 called price ×2"]);
});

test("gives calls that overlap a row each, even of one function", () => {
  const trace = traceOf(BOTH.replaceAll("2 2 ", "2 1 "), ["test", 0, 0]);
  expect(rowsOf(trace)).toEqual(["0 called quote ×1", "1 called price ×1", "1 called price ×1"]);
});

test("counts a call that resumes once, and neither its pauses nor its callees as its own time", () => {
  expect(callTree(callsOf(traceOf(BOTH, ["test", 0, 0])))[0].calls).toMatchObject([{ start: 0, end: 100, own: 30 }]);
});

test("keeps a callback that ran later, and a call from nowhere, apart from what was called", () => {
  const trace = traceOf("+0 0 0, +1 1 1, -1 1 2, -0 0 3, +2 1 4, -2 1 5, +3 0 6, -3 0 7", ["test", 0, null, null]);
  trace.calls[2].madeBy = 0;
  expect(rowsOf(trace)).toEqual(["0 called quote ×1", "1 called price ×1", "1 later price ×1", "0 unknown quote ×1"]);
});

test("nests nothing in a trace that version 0.1.0 stored", () => {
  const trace = { ...traceOf("+1 1 0, +2 2 10, -2 2 50, -1 1 80", []), calls: undefined };
  expect(rowsOf(trace)).toEqual(["0 unknown price ×1", "0 unknown stock ×1"]);
});

test("accounts for every call and microsecond of events that nest", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.integer({ min: -2, max: 2 }), fc.nat(50))), (steps) => {
      const events = [[1, 0, 0, 0]];
      const open = [[0, 0]];
      const calls = [{ caller: "test" }];
      let now = 0;
      for (const [callee, wait] of steps) {
        now += wait;
        if (callee >= 0) {
          open.push([calls.push({ caller: open.at(-1)[0] }) - 1, callee]);
          events.push([1, ...open.at(-1), now]);
        } else if (open.length > 1) events.push([0, ...open.pop(), now]);
      }
      events.push(...open.reverse().map((call) => [0, ...call, now]));
      const shown = flatten(callTree(callsOf({ events, calls }))).flatMap(([node]) => node.calls);
      expect([shown.length, shown.reduce((sum, { own }) => sum + own, 0)]).toEqual([calls.length, now]);
    }),
    { seed: 4 },
  );
});

test("takes a recursion deeper than the stack", () => {
  const events = Array.from({ length: 30_000 }, (_, id) => [1, id, 0, id]);
  const calls = events.map((_, id) => ({ caller: id ? id - 1 : "test" }));
  expect(flatten(callTree(callsOf({ events, calls }))).at(-1)[1]).toBe(29_999);
});
