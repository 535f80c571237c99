import type { Node } from "oxc-parser";
import { isFunction, unwrap } from "../../../../source/javascript/walk.ts";
import type { Edit } from "../../mutant.ts";
import { harmlessWhen, isComparison, isUndefined, type Place, replacing } from "../operator.ts";

/** `?? 0`, `|| x` and default values, removed. */
export function* fallback(node: Node, { ancestors, tested, source }: Place): Iterable<Edit> {
  if (node.type === "LogicalExpression" && node.operator !== "&&") {
    if (node.operator === "||" && (tested || isComparison(unwrap(node.left)))) return;
    const harmless = harmlessWhen(node.operator === "??" ? "present" : "truthy", node.left);
    yield replacing(node, "fallback", source(node.left), { harmless, subject: source(node.left) });
  } else if (node.type === "AssignmentPattern" && !isUndefined(node.right)) {
    const holder = ancestors.find(isFunction);
    const coveredWith = holder?.body && node.end <= holder.body.start ? holder.body.start : undefined;
    const subject = node.left.type === "Identifier" ? node.left.name : source(node.left);
    const value = unwrap(node.right);
    const takesName = node.left.type === "Identifier" && (isFunction(value) || value.type === "ClassExpression");
    yield replacing(node.right, "default-parameter", "undefined", {
      subject,
      coveredWith,
      name: takesName ? subject : undefined,
    });
  }
}
