import type { Node } from "oxc-parser";
import { unwrap } from "../../../../source/javascript/walk.ts";
import type { Edit } from "../../mutant.ts";
import { harmlessWhen, isPure, type Place, replacing } from "../operator.ts";

function forced(node: Node, value: boolean): Edit {
  const harmless = isPure(node) ? harmlessWhen(value ? "truthy" : "falsy", node) : undefined;
  return replacing(node, "force-condition", String(value), { harmless });
}

/** Whether another operator already gives its negation. */
function isFlippedElsewhere(test: Node): boolean {
  const node = unwrap(test);
  if (node.type === "UnaryExpression") return node.operator === "!";
  return node.type === "BinaryExpression" && /^[=!<>]=*$/.test(node.operator);
}

/** Negated and forced conditions, and each operand of a compound one made to not matter. */
export function* condition(node: Node, { tested, source }: Place): Iterable<Edit> {
  if (node.type === "UnaryExpression" && node.operator === "!") {
    yield replacing(node, "negate-condition", source(node.argument));
  } else if (node.type === "LogicalExpression" && node.operator !== "??" && tested) {
    for (const side of [node.left, node.right]) {
      if (side.type !== "LogicalExpression") yield forced(side, node.operator === "&&");
    }
  } else if (node.type !== "SwitchCase" && "test" in node && node.test && node.test.type !== "Literal") {
    const isLoop = node.type !== "IfStatement" && node.type !== "ConditionalExpression";
    if (!isFlippedElsewhere(node.test)) yield replacing(node.test, "negate-condition", `!(${source(node.test)})`);
    // A loop forced on never ends, which says nothing of the tests.
    if (!isLoop) yield forced(node.test, true);
    yield forced(node.test, false);
  }
}
