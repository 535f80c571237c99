// Ways in which test code names the product without using it.
import type { MemberExpression, Node } from "oxc-parser";
import { keyName, namePath } from "../../../source/javascript/walk.ts";
import { chainOf, stringOf } from "../../../test-syntax/chains.ts";
import type { Tree } from "../../../test-syntax/tree.ts";

/** `add` in `Cart.prototype.add`, or in `all.cart.add` where that is neither called nor looked into. */
export function innerKey(tree: Tree, member: Node): string | undefined {
  const { parent, child } = tree.useOf(member);
  if (parent?.type !== "MemberExpression" || parent.object !== child) return undefined;
  const use = tree.useOf(parent);
  const isAsked = use.parent?.type === "CallExpression" && namePath(use.parent.callee)?.at(-1) === "expect";
  const isMethod = chainOf(member).names.at(-1) === "prototype";
  return isMethod || isAsked || use.parent?.type === "UnaryExpression"
    ? keyName(parent.property, parent.computed)
    : undefined;
}

/** For `import * as cart`: the export that `expect(cart).toHaveProperty("total")` names, and "" for `toBeDefined()`. */
export function askedOfModule(tree: Tree, id: Node): string | undefined {
  if (tree.bindingOf(id)?.declaration.type !== "ImportNamespaceSpecifier") return undefined;
  const subject = tree.useOf(id).parent;
  if (subject?.type === "BinaryExpression" && subject.operator === "in") return stringOf(subject.left);
  const whole = subject && tree.ancestorsOf(subject)[1];
  if (whole?.type !== "CallExpression" || chainOf(whole).calls[0]?.node !== subject) return undefined;
  const asks = chainOf(whole).names.join(".");
  if (/^expect\.toBe(Defined|Truthy)$/.test(asks)) return "";
  const key = asks === "expect.toHaveProperty" && whole.arguments.length === 1 && stringOf(whole.arguments[0]);
  return key && /^[\w$]+$/.test(key) ? key : undefined;
}

/** `DoorState.Open`, where the compiler may put the value in place and leave no `DoorState` to look at. */
export function mayBeConstEnum(tree: Tree, id: Node & { name: string }, member: MemberExpression): boolean {
  const { parent, child } = tree.useOf(member);
  const isWritten =
    /^(UpdateExpression|UnaryExpression|\w+Pattern|Property|For\w+|RestElement)$/.test(parent?.type ?? "") ||
    (parent?.type === "AssignmentExpression" && parent.left === child);
  const isValue = parent?.type === "Property" && tree.parentOf(parent)?.type === "ObjectExpression";
  const isEnumLike =
    /^[A-Z]/.test(id.name) && !/^(name|length|prototype)$/.test(keyName(member.property, member.computed) ?? "name");
  const isImported = tree.bindingOf(id)?.declaration.type === "ImportSpecifier";
  const isInCallee =
    tree.ancestorsOf(member).find((each) => each.start !== member.start)?.type === "NewExpression" &&
    parent?.type === "MemberExpression";
  const isInChain = member.optional || tree.parentOf(member)?.type === "ChainExpression";
  return (
    /\.[cm]?tsx?$/.test(tree.path) && isImported && isEnumLike && !isInCallee && !isInChain && (isValue || !isWritten)
  );
}
