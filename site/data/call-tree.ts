// A trace's raw events as a tree, with a check that the tree's figures can be believed.
import type { Trace } from "../../src/model/test-evidence.ts";
import { counted } from "../../src/render/numbers.ts";

/** All calls of one function from one place in the tree. Times are in microseconds. */
export interface CallNode {
  /** Index into the trace's callees. */
  callee: number;
  calls: number;
  total: number;
  /** `total` less the children's. Null where they do not add up. */
  self: number | null;
  children: CallNode[];
}

export interface CallTree {
  roots: CallNode[];
  /** Why the figures do not add up. Empty where they all do. */
  problems: string[];
}

/** Sums of rounded times may differ by this much. */
const SLACK = 0.01;

export function callTree({ events, callees, dropped }: Trace): CallTree {
  const top: CallNode = { callee: -1, calls: 0, total: 0, self: 0, children: [] };
  const all: CallNode[] = [];
  const open: { id: number; node: CallNode; since: number }[] = [];
  const begun = new Set<number>();
  const doubted = new Set<CallNode>();
  let overlapping = 0;
  let unmatched = 0;
  let backwards = 0;
  let now = 0;

  for (const [entering, id, callee, time] of events) {
    if (time < now) backwards++;
    now = time;
    if (entering) {
      const siblings = (open.at(-1)?.node ?? top).children;
      let node = siblings.find((each) => each.callee === callee);
      if (!node) {
        node = { callee, calls: 0, total: 0, self: 0, children: [] };
        siblings.push(node);
        all.push(node);
      }
      // Entering a call again is its resuming after an `await` or a `yield`.
      if (!begun.has(id)) node.calls++;
      begun.add(id);
      open.push({ id, node, since: time });
      continue;
    }
    const depth = open.findLastIndex((call) => call.id === id);
    const call = open[depth];
    if (!call) {
      unmatched++;
      continue;
    }
    if (depth < open.length - 1) {
      overlapping++;
      doubted.add(call.node);
    }
    call.node.total += time - call.since;
    open.splice(depth, 1);
  }
  for (const { node, since } of open) {
    node.total += now - since;
    doubted.add(node);
  }

  const exceeded: string[] = [];
  for (const node of all) {
    const self = node.total - node.children.reduce((sum, child) => sum + child.total, 0);
    if (self < -SLACK) exceeded.push(callees[node.callee]?.name ?? "?");
    node.self = self < -SLACK || doubted.has(node) ? null : Math.max(0, self);
  }
  const problems = [
    exceeded.length > 0 && `The calls under ${[...new Set(exceeded)].slice(0, 5).join(", ")} take longer than it does.`,
    overlapping > 0 &&
      `${counted(overlapping, "call")} ended before a later one did, as happens across an await: what is shown beneath may only have run meanwhile.`,
    open.length > 0 && `${counted(open.length, "call")} never ended, and the time shown stops at the last event.`,
    unmatched > 0 && `${counted(unmatched, "call")} ended without a recorded start.`,
    backwards > 0 && `The clock went backwards at ${counted(backwards, "event")}.`,
    dropped > 0 && `${counted(dropped, "event")} past the limit went unrecorded.`,
  ];
  return { roots: top.children, problems: problems.filter((problem) => problem !== false) };
}

/** Depth first. With a list of its own, as a runaway recursion's tree is deeper than the stack. */
export function flatten(roots: CallNode[], isOpen: (node: CallNode) => boolean = () => true): [CallNode, number][] {
  const rows: [CallNode, number][] = [];
  const waiting = roots.toReversed().map((node): [CallNode, number] => [node, 0]);
  for (let row = waiting.pop(); row; row = waiting.pop()) {
    const [node, depth] = row;
    rows.push(row);
    if (isOpen(node)) for (const child of node.children.toReversed()) waiting.push([child, depth + 1]);
  }
  return rows;
}

export function durationText(microseconds: number): string {
  if (microseconds < 1000) return `${Math.round(microseconds)} µs`;
  return microseconds < 1e6 ? `${(microseconds / 1000).toFixed(1)} ms` : `${(microseconds / 1e6).toFixed(2)} s`;
}
