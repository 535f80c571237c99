// A trace's raw events, gathered by call. Times are in microseconds.
import type { Trace, TracedCall } from "../../src/model/test-evidence.ts";

export type Stretch = [from: number, to: number];

export interface Call extends TracedCall {
  id: number;
  /** Index into the trace's callees. */
  callee: number;
  start: number;
  /** For one that is unfinished, the time of the trace's last event. */
  end: number;
  /** Indexes of its first and last events, which order calls where the clock is too coarse to. */
  first: number;
  last: number;
  /** When it was running, itself or through its callees. In between it was paused. */
  running: Stretch[];
  /** The time in which it ran and no callee did. */
  own: number;
}

/** In the order in which they began. */
export function callsOf({ events, calls: recorded }: Trace): Call[] {
  const calls = new Map<number, Call>();
  const stack: Call[] = [];
  let now = 0;
  events.forEach(([entering, id, callee, time], at) => {
    const top = stack.at(-1);
    if (top) top.own += time - now;
    now = time;
    if (entering && !calls.has(id)) {
      const known = recorded?.[id] ?? { caller: null };
      calls.set(id, { ...known, id, callee, start: time, end: time, first: at, last: at, running: [], own: 0 });
    }
    const call = calls.get(id);
    if (!call) return;
    call.end = time;
    call.last = at;
    if (entering) {
      call.running.push([time, time]);
      stack.push(call);
    } else if (stack.lastIndexOf(call) >= 0) {
      (call.running.at(-1) as Stretch)[1] = time;
      stack.splice(stack.lastIndexOf(call), 1);
    }
  });
  for (const call of stack) {
    (call.running.at(-1) as Stretch)[1] = now;
    call.unfinished = true;
  }
  for (const call of calls.values()) if (call.unfinished) Object.assign(call, { end: now, last: events.length });
  return [...calls.values()];
}
