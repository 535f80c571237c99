import type { Node } from "oxc-parser";
import { unwrap } from "../../../../source/javascript/walk.ts";
import type { Edit } from "../../mutant.ts";
import { type Place, replacing } from "../operator.ts";

function writtenBy(node: Node): Node | undefined {
  if (node.type === "AssignmentExpression") return node.left;
  const writes = node.type === "UpdateExpression" || (node.type === "UnaryExpression" && node.operator === "delete");
  return writes ? node.argument : undefined;
}

/** A removed state write, call, `throw` or `case`. */
export function* removal(node: Node, { parent, inFunction, source }: Place): Iterable<Edit> {
  if (node.type === "ThrowStatement") {
    yield replacing(node, "remove-throw", "", { role: "refuses" });
  } else if (node.type === "SwitchCase" && node.test && parent?.type === "SwitchStatement") {
    const coveredWith = parent.cases.find((each) => each.test)?.test?.start;
    const subject = `${source(parent.discriminant)} === ${source(node.test)}`;
    // NaN equals nothing, so the case is never taken.
    yield replacing(node.test, "remove-case", "NaN", { role: "enumerates", subject, coveredWith });
  } else if (node.type === "ExpressionStatement") {
    const outer = unwrap(node.expression);
    const expression = outer.type === "AwaitExpression" ? unwrap(outer.argument) : outer;
    const written = writtenBy(expression);
    // At the top level an assignment mostly defines an export.
    if (written && inFunction) yield replacing(node, "remove-write", "", { subject: source(written) });
    if (expression.type === "CallExpression" && expression.callee.type !== "Super") {
      yield replacing(node, "remove-call", "", { subject: `${source(expression.callee)}(…)` });
    }
  }
}
