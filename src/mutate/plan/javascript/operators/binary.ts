import type { Node } from "oxc-parser";
import type { Edit } from "../../mutant.ts";
import { type Place, replacing } from "../operator.ts";

const SWAPS: Partial<Record<Edit["operator"], Record<string, string>>> = {
  comparison: { "===": "!==", "!==": "===", "==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<" },
  boundary: { "<": "<=", "<=": "<", ">": ">=", ">=": ">" },
  arithmetic: { "+": "-", "-": "+", "*": "/", "/": "*", "%": "*", "+=": "-=", "-=": "+=", "*=": "/=", "/=": "*=" },
};

function isText(node: Node): boolean {
  if (node.type === "BinaryExpression") return node.operator === "+" && (isText(node.left) || isText(node.right));
  return node.type === "TemplateLiteral" || (node.type === "Literal" && typeof node.value === "string");
}

/** Flipped comparisons, moved boundaries and flipped arithmetic. Each swap keeps the operator's precedence. */
export function* binary(node: Node, { source }: Place): Iterable<Edit> {
  if (node.type === "UpdateExpression") {
    const sign = node.operator === "++" ? "--" : "++";
    yield replacing(node, "arithmetic", node.prefix ? sign + source(node).slice(2) : source(node).slice(0, -2) + sign);
  } else if (node.type === "UnaryExpression" && node.operator === "-") {
    if (source(node.argument) !== "0") yield replacing(node, "arithmetic", `(${source(node.argument)})`);
  } else if (node.type === "BinaryExpression" || node.type === "AssignmentExpression") {
    // Subtracting texts gives NaN, which any test notices.
    if (node.operator.startsWith("+") && (isText(node.left) || isText(node.right))) return;
    // The parser drops the parentheses around what is assigned to.
    const target = source(node.left);
    const left = node.left.start > node.start ? `(${target})` : target;
    const right = source(node.right);
    for (const [operator, swaps] of Object.entries(SWAPS) as [Edit["operator"], Record<string, string>][]) {
      const subject = operator === "boundary" ? `${left} === ${right}` : undefined;
      const swap = swaps[node.operator];
      if (swap) yield replacing(node, operator, `${left} ${swap} ${right}`, { subject });
    }
  }
}
