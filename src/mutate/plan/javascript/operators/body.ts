import type { Node } from "oxc-parser";
import { type FunctionNode, isFunction, unwrap, walk } from "../../../../source/javascript/walk.ts";
import type { Edit } from "../../mutant.ts";
import { isUndefined, type Place, replacing } from "../operator.ts";

function has(body: Node, wanted: (node: Node) => boolean): boolean {
  let found = false;
  walk(body, (node) => {
    found ||= wanted(node);
    return !found && !isFunction(node);
  });
  return found;
}

const isSuperCall = (node: Node): boolean => node.type === "CallExpression" && node.callee.type === "Super";

function* emptied({ body }: FunctionNode, { source }: Place): Iterable<Edit> {
  if (!body) return;
  if (body.type !== "BlockStatement") {
    if (!isUndefined(body)) yield replacing(body, "empty-body", "undefined");
    return;
  }
  // Directives stay, and so does `super(…)`, without which a constructor throws.
  const kept = body.body.findLast((each) => ("directive" in each && each.directive) || has(each, isSuperCall));
  if (body.body.at(-1) === kept) return;
  const exit = kept?.end ?? body.start + 1;
  yield {
    operator: "empty-body",
    start: body.start,
    end: body.end,
    replacement: `${source({ start: body.start, end: exit })}}`,
    role: has(body, (node) => node.type === "ReturnStatement" && node.argument !== null) ? undefined : "acts",
    site: { form: "exit", start: exit, end: exit },
  };
}

/** Emptied bodies and changed returns. */
export function* body(node: Node, place: Place): Iterable<Edit> {
  if (isFunction(node)) yield* emptied(node, place);
  if (node.type !== "ReturnStatement" || !node.argument) return;
  const [block, holder] = place.ancestors;
  const isWholeBody = block?.type === "BlockStatement" && block.body.length === 1 && holder && isFunction(holder);
  const value = unwrap(node.argument);
  if (isWholeBody || isUndefined(value) || (value.type === "Literal" && value.value !== null)) return;
  yield replacing(node.argument, "return-value", "undefined");
}
