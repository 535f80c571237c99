import type { Node } from "oxc-parser";
import { unwrap } from "../../../../source/javascript/walk.ts";
import type { Edit } from "../../mutant.ts";
import { isComparison, type Place, replacing } from "../operator.ts";

/** There a changed literal is the same mutant as a forced condition or a removed case. */
function isCoveredElsewhere(node: Node, parent: Node | undefined): boolean {
  if (parent?.type === "SwitchCase") return true;
  if (parent?.type === "BinaryExpression") {
    const left = unwrap(parent.left);
    return left.type === "UnaryExpression" && left.operator === "typeof";
  }
  return parent !== undefined && "test" in parent && parent.test === node;
}

function changed(node: Node): string | undefined {
  if (node.type === "TemplateLiteral") return node.quasis.some((part) => part.value.raw) ? '""' : undefined;
  if (node.type === "ArrayExpression") return node.elements.length > 0 ? "[]" : undefined;
  if (node.type === "ObjectExpression") return node.properties.length > 0 ? "{}" : undefined;
  if (node.type !== "Literal") return undefined;
  const { value } = node;
  if (typeof value === "string") return value === "" ? '"mutated"' : '""';
  if (typeof value === "boolean") return String(!value);
  return typeof value === "number" && value + 1 !== value ? String(value + 1) : undefined;
}

/** Changed literals, and regular expressions that lose an anchor. */
export function* literal(node: Node, { parent, source }: Place): Iterable<Edit> {
  if (node.type === "Literal" && "regex" in node) {
    const { pattern, flags } = node.regex;
    for (const loose of [pattern.replace(/^\^/, ""), pattern.replace(/(?<!\\)\$$/, "")]) {
      if (loose && loose !== pattern) yield replacing(node, "regex-anchor", `/${loose}/${flags}`, { role: "refuses" });
    }
    return;
  }
  const replacement = changed(node);
  if (replacement === undefined || isCoveredElsewhere(node, parent)) return;
  // Node finds a CommonJS module's named exports by reading this very object.
  if (parent?.type === "AssignmentExpression" && source(parent.left) === "module.exports") return;
  const subject = parent && isComparison(parent) ? source(parent) : undefined;
  const isBound = parent?.type === "BinaryExpression" && /^[<>]=?$/.test(parent.operator);
  yield replacing(node, "literal", replacement, { subject, role: isBound ? "bounds" : undefined });
}
