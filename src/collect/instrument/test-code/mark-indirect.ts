// Assertions that are not spelled as one: an assert function under a name of the test's, and waiting for a callback.
import type { CallExpression, Node } from "oxc-parser";
import { chainOf } from "../../../test-syntax/chains.ts";
import { isDefinition } from "../../../test-syntax/own-values/statements.ts";
import { targetsOf } from "../../../test-syntax/tree.ts";
import { ASSERT_METHOD, meaningOf } from "../../../test-syntax/vocabulary/asserting.ts";
import { RUNNER_GLOBAL } from "../../../test-syntax/vocabulary/declaring.ts";
import { waitsIn } from "../../../test-syntax/waits.ts";
import { OP } from "../../probe/protocol.ts";
import { type Context, tell } from "./context.ts";
import { addSite } from "./mark-assertions.ts";

/** Whether an assert function is used as a value here, by a road that `Origins` does not follow. */
function isHeld({ tree, origins, recogniser }: Context, node: Node): boolean {
  const isBound = node.type === "CallExpression" && chainOf(node.callee).names.at(-1) === "bind";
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

/** The names that lead to a callee, with `this` as one. */
function pathOf(node: Node): string[] | undefined {
  if (node.type === "ThisExpression") return ["this"];
  if (node.type === "Identifier") return [node.name];
  if (node.type !== "MemberExpression" || node.computed || node.optional || node.property.type !== "Identifier")
    return undefined;
  return pathOf(node.object)?.concat(node.property.name);
}

/** Whether the call has an assertion's shape, and a callee whose value only the run can tell. */
function mayAssert({ tree, origins, declarations, targetOf }: Context, call: CallExpression, path: string[]): boolean {
  const [first = "", ...members] = path;
  const isDropped = /^(ExpressionStatement|ReturnStatement|ArrowFunctionExpression|AwaitExpression)$/;
  if (call.arguments.length === 0 || !isDropped.test(tree.parentOf(call)?.type ?? "")) return false;
  if (declarations.has(call) || RUNNER_GLOBAL.test(first) || first.startsWith("$")) return false;
  const { root } = chainOf(call);
  const origin = origins.of(root);
  if (origin) return targetOf(origin.specifier)?.kind === "support";
  const binding = tree.bindingOf(root);
  const last = members.at(-1);
  if (last === undefined) return !binding || !isDefinition(binding);
  return meaningOf(last).meaning !== undefined || ASSERT_METHOD.test(last);
}

export function heldAssertMarker(context: Context): (node: Node) => void {
  const { tree, origins, recogniser, marks } = context;
  const held = new Set(/\bassert\b/.test(tree.text) ? tree.nodes.filter((node) => isHeld(context, node)) : []);

  return (node) => {
    if (held.has(node)) {
      const { parent } = tree.useOf(node);
      marks.value(node, OP.holdAssert);
      // Whoever is handed it may call it out of our sight, as `forEach` does.
      if (parent?.type === "CallExpression" && chainOf(parent).names.at(-1) !== "bind")
        marks.value(node, OP.guard, addSite(context, parent, "values", {}));
    }
    if (node.type !== "CallExpression" || recogniser.of(node)) return;
    const path = node.optional ? undefined : pathOf(node.callee);
    if (!path) return;
    const [root = "", ...members] = path;
    const rest = members.length > 0 ? [JSON.stringify(members.join("."))] : [];
    const binding = held.size > 0 && path.length < 3 ? tree.bindingOf(chainOf(node).root) : undefined;
    if (binding && !isDefinition(binding) && !origins.of(binding.id))
      marks.first(node, tell(OP.callHeld, addSite(context, node, "values", {}), root, ...rest));
    else if (mayAssert(context, node, path)) marks.first(node, tell(OP.callUnknown, 0, root, ...rest));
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
