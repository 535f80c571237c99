import type { CallExpression, Node } from "oxc-parser";
import { keyName, unwrap } from "../source/javascript/walk.ts";

/** `expect(a).not.toBe(b)` is the root `expect`, the names `expect`, `not` and `toBe`, and two calls. */
export interface Chain {
  root: Node;
  /** The root's name, if it has one, then each member's. One that is computed is empty. */
  names: string[];
  /** Innermost first, each with the name that it calls. */
  calls: { node: CallExpression; name: string }[];
}

/** As `unwrap`, and through the `(0, cart.total)` that compilers write for a call of an import. */
export function bare(expression: Node): Node {
  const node = unwrap(expression);
  const isDetached =
    node.type === "SequenceExpression" && node.expressions.length === 2 && node.expressions[0]?.type === "Literal";
  return isDetached ? bare(node.expressions[1] as Node) : node;
}

export function chainOf(expression: Node): Chain {
  const node = bare(expression);
  if (node.type === "MemberExpression") {
    const chain = chainOf(node.object);
    chain.names.push(keyName(node.property, node.computed) ?? "");
    return chain;
  }
  if (node.type === "TaggedTemplateExpression") return chainOf(node.tag);
  if (node.type !== "CallExpression")
    return { root: node, names: [node.type === "Identifier" ? node.name : ""], calls: [] };
  const chain = chainOf(node.callee);
  chain.calls.push({ node, name: chain.names.at(-1) as string });
  return chain;
}

export function stringOf(expression: Node | undefined): string | undefined {
  const node = expression && unwrap(expression);
  if (node?.type === "Literal" && typeof node.value === "string") return node.value;
  return node?.type === "TemplateLiteral" && node.expressions.length === 0
    ? (node.quasis[0]?.value.cooked ?? undefined)
    : undefined;
}

/** Whether a value is spelled out in full, so that no code under test had a part in it. */
export function isLiteral(expression: Node | null): boolean {
  const node = expression && unwrap(expression);
  switch (node?.type) {
    case undefined:
    case "Literal":
      return true;
    case "Identifier":
      return ["undefined", "NaN", "Infinity"].includes(node.name);
    case "TemplateLiteral":
      return node.expressions.every(isLiteral);
    case "UnaryExpression":
      return isLiteral(node.argument);
    case "BinaryExpression":
    case "LogicalExpression":
      return isLiteral(node.left) && isLiteral(node.right);
    case "ArrayExpression":
      return node.elements.every(isLiteral);
    case "ObjectExpression":
      return node.properties.every((each) => each.type === "Property" && !each.computed && isLiteral(each.value));
    default:
      return false;
  }
}
