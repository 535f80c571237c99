// A test of types alone has done its work at compile time, and runs nothing worth counting.
import type { Node } from "oxc-parser";
import { type FunctionNode, unwrap, walk } from "../../../source/javascript/walk.ts";
import type { TestSite } from "../plans.ts";
import { chainOf } from "./chains.ts";
import type { Context } from "./context.ts";

const PLAIN_TYPE = /^:\s*(string|number|boolean|any|unknown)(\[\])*$/;

/** Code that is there only for the compiler: an unread variable with a declared type, a value that is merely named. */
function isForCompiler({ tree }: Context, node: Node): boolean {
  if (node.type === "TSSatisfiesExpression") return tree.parentOf(node)?.type === "ExpressionStatement";
  if (node.type === "CallExpression")
    return Boolean(node.typeArguments) && /assert|expect|equal|check/i.test(chainOf(node).names.at(-1) ?? "");
  if (node.type === "ExpressionStatement") {
    const expression = node.expression.type === "UnaryExpression" ? node.expression.argument : node.expression;
    const { calls, root, names } = chainOf(expression);
    return (
      /\.[cm]?tsx?$/.test(tree.path) &&
      calls.length === 0 &&
      !names.includes("assert") &&
      root.type === "Identifier" &&
      unwrap(expression).type === "MemberExpression"
    );
  }
  if (node.type !== "VariableDeclarator" || !node.id.typeAnnotation) return false;
  const { start, end } = node.id.typeAnnotation;
  return !PLAIN_TYPE.test(tree.text.slice(start, end)) && tree.bindingOf(node.id)?.reads === 0;
}

export function typesIn(context: Context, body: FunctionNode): TestSite["types"] {
  const { tree, recogniser } = context;
  let checks = tree.comments.some(
    ({ start, end, value }) => body.start < start && end < body.end && value.includes("@ts-expect-error"),
  );
  let [asserts, names] = [false, false];
  walk(body, (node) => {
    const recognised = recogniser.of(node);
    asserts ||= recognised?.kind === "assertion" || recognised?.kind === "bare";
    checks ||= recognised?.kind === "types" || isForCompiler(context, node);
    if (node.type === "BlockStatement")
      names ||= node.body.some((each) => /^TS(TypeAlias|Interface)Declaration$/.test(each.type));
    if (node.type === "VariableDeclarator") names ||= Boolean(node.id.typeAnnotation);
  });
  return checks ? "checks" : names && !asserts ? "names" : undefined;
}
