import type { Callee, Trace, TracedCall } from "../../model/test-evidence.ts";
import type { RecordedTrace, Ref } from "../records.ts";

/**
 * A test that ran beside others recorded their calls too. Those that came from another's callback are left out here,
 * with all beneath them. `isOwn` says whether a callback is this test's, where that is known.
 */
export function assembleTrace(
  recorded: RecordedTrace,
  calleeOf: (ref: Ref) => Callee,
  isOwn: (site: Ref) => boolean | undefined,
): Trace {
  const ids = new Map<number, number>();
  const calls: TracedCall[] = [];
  recorded.calls.forEach(({ site, ...call }, id) => {
    const own = site && isOwn(site);
    const above = typeof call.caller === "number" ? call.caller : call.madeBy;
    if (own === false || (above !== undefined && !ids.has(above))) return;
    if (own) delete call.shared;
    if (typeof call.caller === "number") call.caller = ids.get(call.caller) as number;
    if (call.madeBy !== undefined) call.madeBy = ids.get(call.madeBy);
    ids.set(id, calls.push(call) - 1);
  });
  const indexes = new Map<number, number>();
  const events = recorded.events.flatMap(([kind, id, callee, time]): Trace["events"] => {
    if (!ids.has(id)) return [];
    if (!indexes.has(callee)) indexes.set(callee, indexes.size);
    return [[kind, ids.get(id) as number, indexes.get(callee) as number, time]];
  });
  const callees = [...indexes.keys()].map((index) => calleeOf(recorded.callees[index] as Ref));
  return { events, calls, callees, dropped: recorded.dropped };
}
