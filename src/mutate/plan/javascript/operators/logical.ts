import type { Node } from "oxc-parser";
import type { Edit } from "../../mutant.ts";
import { type Place, replacing } from "../operator.ts";

/** `&&` for `||` and back. They differ in precedence, so parentheses keep the shape of a chain. */
export function* logical(node: Node, { ancestors, source }: Place): Iterable<Edit> {
  if (node.type !== "LogicalExpression" || node.operator === "??") return;
  const operand = (side: Node): string => (side.type === "LogicalExpression" ? `(${source(side)})` : source(side));
  const swapped = `${operand(node.left)} ${node.operator === "&&" ? "||" : "&&"} ${operand(node.right)}`;
  yield replacing(node, "logical", ancestors[0]?.type === "LogicalExpression" ? `(${swapped})` : swapped);
}
