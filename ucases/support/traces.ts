import type { Trace } from "../../src/model/test-evidence.ts";

const callees = ["quote", "price", "stock"].map((name) => ({ name, file: "a.ts", line: 1 }));

/** Each event is `+` or `-`, the call's id, the callee and the time: `+0 1 30`. The callers are by call id. */
export function traceOf(text: string, callers: Trace["calls"][number]["caller"][], dropped = 0): Trace {
  const events = text.split(", ").map((event) => [Number(event[0] === "+"), ...event.slice(1).split(" ").map(Number)]);
  return { callees, dropped, calls: callers.map((caller) => ({ caller })), events: events as Trace["events"] };
}

/** quote awaits `Promise.all([price(), stock()])`. */
export const BOTH =
  "+0 0 0, +1 1 10, -1 1 15, +2 2 20, -2 2 25, -0 0 30, +2 2 50, -2 2 55, +1 1 80, -1 1 85, +0 0 90, -0 0 100";
