// A test of types alone has done its work at compile time, and runs nothing worth counting.

import type { Node } from "oxc-parser";
import { type FunctionNode, unwrap } from "../../../source/javascript/walk.ts";
import { chainOf } from "../../../test-syntax/chains.ts";
import { literalOf } from "../../../test-syntax/operands.ts";
import type { TestSite } from "../plans.ts";
import type { Context } from "./context.ts";

const PLAIN_TYPE = /^:\s*(string|number|boolean|any|unknown)(\[\])*$/;

/** Code that is there only for the compiler: an unread variable with a declared type, a value that is merely named. */
function isForCompiler({ tree }: Context, node: Node): boolean {
  if (node.type === "TSSatisfiesExpression") return tree.parentOf(node)?.type === "ExpressionStatement";
  if (node.type === "CallExpression") {
    // `same<A, B>(true)` has nothing to work on but its types. `checkout<Order>(cart)` has.
    const types = node.typeArguments?.params.length ?? 0;
    if (types === 0) return false;
    const name = chainOf(node).names.at(-1) ?? "";
    const isDropped = tree.parentOf(node)?.type === "ExpressionStatement";
    const isAnswer = node.arguments.every((each) => typeof literalOf(each) === "boolean");
    return /^(assert|expect|check|equal)([A-Z]|s?$)/.test(name) || (types > 1 && isDropped && isAnswer);
  }
  // `type _ = Expect<Equal<typeof value, number>>` is used by nothing.
  if (node.type === "BlockStatement")
    return node.body.some(
      (each) =>
        each.type === "TSTypeAliasDeclaration" &&
        /<|\bextends\b/.test(tree.text.slice(each.typeAnnotation.start, each.end)) &&
        !tree.text
          .slice(each.end, node.end)
          .split(/[^\w$]+/)
          .includes(each.id.name),
    );
  if (node.type === "ExpressionStatement") {
    const expression = node.expression.type === "UnaryExpression" ? node.expression.argument : node.expression;
    if (unwrap(expression).type !== "MemberExpression") return false;
    const { calls, root, names } = chainOf(expression);
    return (
      /\.[cm]?tsx?$/.test(tree.path) && calls.length === 0 && !names.includes("assert") && root.type === "Identifier"
    );
  }
  if (node.type !== "VariableDeclarator" || !node.id.typeAnnotation) return false;
  const type = tree.text.slice(node.id.typeAnnotation.start, node.id.typeAnnotation.end);
  // `const same: Equal<A, B> = true` and `const sizes: Size[] = ["small"]` compile only if the type admits the values.
  const values = node.init?.type === "ArrayExpression" ? node.init.elements : [node.init];
  const isAnswer = values.length > 0 && values.every((each) => each?.type === "Literal");
  return !PLAIN_TYPE.test(type) && (isAnswer || tree.bindingOf(node.id)?.reads.length === 0);
}

const isPartOfCheck = (call: Node): boolean => chainOf(call).names.some((name) => /^(expect|assert)/.test(name));

export function typesIn(context: Context, body: FunctionNode): TestSite["types"] {
  const { tree, recogniser } = context;
  let hints = tree.comments.some(
    ({ start, end, value }) => body.start < start && end < body.end && value.includes("@ts-expect-error"),
  );
  let checks = false;
  let asserts = false;
  let compares = false;
  let names = false;
  let computes = false;
  let declares = false;
  let instantiates = false;
  for (const node of tree.nodesIn(body)) {
    const recognised = recogniser.of(node);
    asserts ||= recognised?.kind === "assertion" || recognised?.kind === "bare";
    compares ||= recognised?.kind === "assertion" && recognised.compares === "values";
    checks ||= recognised?.kind === "types";
    hints ||= isForCompiler(context, node);
    computes ||= node.type === "CallExpression" && tree.functionAround(node) === body && !isPartOfCheck(node);
    instantiates ||= node.type === "CallExpression" && Boolean(node.typeArguments);
    if (node.type === "BlockStatement")
      declares ||= node.body.some((each) => /^TS(TypeAlias|Interface)Declaration$/.test(each.type));
    if (node.type === "VariableDeclarator") names ||= Boolean(node.id.typeAnnotation);
  }
  // In a test that works something out and asserts on it, these only quiet the compiler, as for a mock.
  checks ||= hints && !(compares && computes);
  // It tries a type of its own on a generic function, and asserts only because a linter wants an assertion.
  checks ||= declares && instantiates && asserts && !compares;
  return checks ? "checks" : (names || declares) && !asserts ? "names" : undefined;
}
