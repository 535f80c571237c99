// A trace's calls as a tree, by the caller that was recorded for each.
import type { Call } from "./calls.ts";

/**
 * What a row is to the one above it. `called`: that one called it, or at the top, the test did. `later`: that one made
 * this closure, and something unseen ran it. `unknown`: at the top, with no caller known.
 */
export type Link = "called" | "later" | "unknown";

/** Calls of one function from one place in the tree, one after another. Calls that overlap get a node each. */
export interface CallNode {
  /** Index into the trace's callees. */
  callee: number;
  link: Link;
  calls: Call[];
  children: CallNode[];
}

export function callTree(calls: Call[]): CallNode[] {
  const roots: CallNode[] = [];
  const nodes = new Map<number | "test" | null | undefined, CallNode>();
  for (const call of calls) {
    const { callee, caller, madeBy, shared } = call;
    const above = nodes.get(caller ?? madeBy);
    const link = caller === "test" ? "called" : !above ? "unknown" : caller === null ? "later" : "called";
    const siblings = above?.children ?? roots;
    const continues = (node: CallNode): boolean => {
      const latest = node.calls.at(-1) as Call;
      return node.callee === callee && node.link === link && latest.shared === shared && latest.last < call.first;
    };
    let node = siblings.find(continues);
    if (!node) {
      node = { callee, link, calls: [], children: [] };
      siblings.push(node);
    }
    node.calls.push(call);
    nodes.set(call.id, node);
  }
  return roots;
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
