// Holds a call tree against the raw events. It replays them by itself, and reads none of the recorded callers.
import type { Trace } from "../../src/model/test-evidence.ts";
import { counted } from "../../src/render/numbers.ts";
import { type CallNode, flatten } from "./call-tree.ts";

/** Why the tree cannot be believed. Empty where each call stands under the one that was running as it began. */
export function checkTree(roots: CallNode[], { events, callees, dropped }: Trace): string[] {
  const nodes = new Map<number, CallNode>();
  const parents = new Map<CallNode, CallNode>();
  for (const [node] of flatten(roots)) {
    for (const { id } of node.calls) nodes.set(id, node);
    for (const child of node.children) parents.set(child, node);
  }
  const nameOf = (node: CallNode | undefined): string => (node ? (callees[node.callee]?.name ?? "?") : "the test");

  const stack: number[] = [];
  const begun = new Set<number>();
  const misplaced = new Set<string>();
  let missing = 0;
  let crossing = 0;
  let backwards = 0;
  let now = 0;
  for (const [entering, id, callee, time] of events) {
    if (time < now) backwards++;
    now = time;
    if (!entering) {
      if (stack.at(-1) !== id) crossing++;
      if (stack.lastIndexOf(id) >= 0) stack.splice(stack.lastIndexOf(id), 1);
      continue;
    }
    if (!begun.has(id)) {
      const node = nodes.get(id);
      const running = nodes.get(stack.at(-1) ?? -1);
      if (node?.callee !== callee) missing++;
      else if (node.link === "called" && parents.get(node) !== running)
        misplaced.add(
          `${nameOf(node)} is shown as called by ${nameOf(parents.get(node))}, which was not running then.`,
        );
    }
    begun.add(id);
    stack.push(id);
  }
  const added = [...nodes.keys()].filter((id) => !begun.has(id)).length;
  return [
    ...[...misplaced].slice(0, 3),
    missing + added > 0 && `The tree and the events differ in ${counted(missing + added, "call")}.`,
    crossing > 0 && `${counted(crossing, "call")} stopped while not the one running.`,
    backwards > 0 && `The clock went backwards at ${counted(backwards, "event")}.`,
    dropped > 0 && `${counted(dropped, "event")} past the limit went unrecorded, so calls are missing.`,
  ].filter((problem) => problem !== false);
}
