// Assertions that are not spelled as one: an assert function under a name of the test's, and waiting for a callback.
import type { Node } from "oxc-parser";
import { namePath } from "../../../source/javascript/walk.ts";
import { chainOf } from "../../../test-syntax/chains.ts";
import { isDefinition } from "../../../test-syntax/own-values/statements.ts";
import { targetsOf } from "../../../test-syntax/tree.ts";
import { waitsIn } from "../../../test-syntax/waits.ts";
import { OP } from "../../probe/protocol.ts";
import { type Context, tell } from "./context.ts";
import { addSite } from "./mark-assertions.ts";

/** Whether an assert function is used as a value here, by a road that `Origins` does not follow. */
function isHeld({ tree, origins, recogniser }: Context, node: Node): boolean {
  const isBound = node.type === "CallExpression" && namePath(node.callee)?.at(-1) === "bind";
  if (!isBound && node.type !== "MemberExpression" && !tree.isRead(node)) return false;
  const { parent, child } = tree.useOf(node);
  const isValue =
    parent?.type === "CallExpression"
      ? parent.callee !== child
      : parent?.type === "VariableDeclarator"
        ? !targetsOf(parent.id).some((id) => origins.of(id))
        : /^(ArrayExpression|ConditionalExpression|ReturnStatement)$/.test(parent?.type ?? "") ||
          (parent?.type === "Property" && !parent.shorthand);
  return isValue && recogniser.isAssertFunction(isBound ? node.callee : node);
}

export function heldAssertMarker(context: Context): (node: Node) => void {
  const { tree, origins, recogniser, marks } = context;
  const held = new Set(/\bassert\b/.test(tree.text) ? tree.nodes.filter((node) => isHeld(context, node)) : []);

  return (node) => {
    if (held.size === 0) return;
    if (held.has(node)) {
      const { parent } = tree.useOf(node);
      marks.value(node, OP.holdAssert);
      // Whoever is handed it may call it out of our sight, as `forEach` does.
      if (parent?.type === "CallExpression" && chainOf(parent).names.at(-1) !== "bind")
        marks.value(node, OP.guard, addSite(context, parent, "values", {}));
    }
    const path = node.type === "CallExpression" && !recogniser.of(node) ? namePath(node.callee) : undefined;
    const binding = path && path.length < 3 ? tree.bindingOf(chainOf(node).root) : undefined;
    if (!path || !binding || isDefinition(binding) || origins.of(binding.id)) return;
    const rest = path.length > 1 ? [JSON.stringify(path[1])] : [];
    marks.first(node, tell(OP.callHeld, addSite(context, node, "values", {}), binding.name, ...rest));
  };
}

export function markWaits(context: Context, isSkipped: (node: Node) => boolean): void {
  const { tree, marks } = context;
  for (const id of waitsIn(context)) {
    const { parent } = tree.useOf(id);
    if (!parent || isSkipped(id) || id.type !== "Identifier") continue;
    const whole = parent.type === "Property" ? (tree.parentOf(parent) as Node) : parent;
    if (/^(Call|New|Assignment|Object)Expression$/.test(whole.type))
      marks.first(whole, tell(OP.wait, addSite(context, whole, "values", {}), id.name));
  }
}
