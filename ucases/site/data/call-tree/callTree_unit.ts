import fc from "fast-check";
import { expect, test } from "vitest";
import { callTree, flatten } from "../../../../site/data/call-tree.ts";

const callees = ["outer", "inner", "third"].map((name) => ({ name, file: "a.ts", line: 1 }));
/** Each event is `+` or `-`, the call's id, the callee and the time: `+0 1 30`. */
const traceOf = (text: string, dropped = 0) => ({
  callees,
  dropped,
  events: text.split(", ").map((event) => [Number(event[0] === "+"), ...event.slice(1).split(" ").map(Number)]),
});

test("joins a caller's calls of one function, and takes their time off its own", () => {
  expect(callTree(traceOf("+0 0 0, +1 1 10, -1 1 30, +2 1 40, -2 1 50, -0 0 100"))).toEqual({
    problems: [],
    roots: [
      {
        callee: 0,
        calls: 1,
        total: 100,
        self: 70,
        children: [{ callee: 1, calls: 2, total: 30, self: 30, children: [] }],
      },
    ],
  });
});

test("counts a call that resumes once", () => {
  expect(callTree(traceOf("+0 0 0, -0 0 10, +0 0 50, -0 0 55")).roots).toMatchObject([{ calls: 1, total: 15 }]);
});

test("claims no time of its own for a call whose children outlast it", () => {
  const { roots, problems } = callTree(traceOf("+0 0 0, +1 1 10, -0 0 20, -1 1 90"));
  expect(roots[0].self).toBeNull();
  expect(problems[0]).toBe("The calls under outer take longer than it does.");
});

test.each([
  ["+0 0 0, +1 1 5, -1 1 9", 0, "1 call never ended"],
  ["-0 0 5", 0, "1 call ended without a recorded start"],
  ["+0 0 0, -0 0 5", 12, "12 events past the limit"],
  ["+0 0 9, -0 0 5", 0, "The clock went backwards"],
])("says what is wrong with %s", (events, dropped, words) => {
  expect(callTree(traceOf(events, dropped)).problems.join(" ")).toContain(words);
});

test("accounts for every call and microsecond of events that nest", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.integer({ min: -2, max: 2 }), fc.nat(50))), (steps) => {
      const [events, open] = [[[1, 0, 0, 0]], [[0, 0]]];
      let [now, calls] = [0, 1];
      for (const [callee, wait] of steps) {
        now += wait;
        if (callee >= 0) events.push([1, ...open[open.push([calls++, callee]) - 1], now]);
        else if (open.length > 1) events.push([0, ...open.pop(), now]);
      }
      events.push(...open.reverse().map((call) => [0, ...call, now]));
      const { roots, problems } = callTree({ events, callees, dropped: 0 });
      const sum = (key: string) => flatten(roots).reduce((all, [node]) => all + node[key], 0);
      expect([problems, sum("calls"), sum("self")]).toEqual([[], calls, now]);
    }),
    { seed: 4 },
  );
});

test("takes a recursion deeper than the stack", () => {
  const events = Array.from({ length: 30_000 }, (_, id) => [1, id, 0, id]);
  expect(flatten(callTree({ events, callees, dropped: 0 }).roots)).toHaveLength(30_000);
});
