// Assertions that nearly any result meets: that a value exists, or has a type.
import type { Node } from "oxc-parser";
import { isFunction, namePath, unwrap } from "../source/javascript/walk.ts";
import type { Assertion } from "./assertions.ts";
import { chainOf, stringOf } from "./chains.ts";
import { literalOf } from "./operands.ts";
import { declaredAs, type Tree } from "./tree.ts";
import { ASKS_TYPE, EQUALITIES, SEARCHES } from "./vocabulary/asserting.ts";

/** `unless-boolean`: it asks for truth, which is all that there is to ask of a boolean. */
export type Weakness = "always" | "unless-boolean";

const PLAIN_CLASS = /^(Array|Object|Function|Promise|String|Number|Boolean)$/;

const isNothing = (node: Node | undefined): boolean =>
  node !== undefined && (literalOf(node) === null || namePath(node)?.join() === "undefined");

/** The expression that gave a value: a variable's only one, with no `await`. */
function sourceOf(tree: Tree, expression: Node): Node {
  const node = unwrap(expression);
  if (node.type === "AwaitExpression") return sourceOf(tree, node.argument);
  const binding = tree.bindingOf(node);
  if (binding?.declaration.type !== "VariableDeclarator" || binding.declaration.id !== binding.id) return node;
  const assigned = binding.writes.length === 1 ? tree.parentOf(binding.writes[0] as Node) : undefined;
  const value =
    assigned?.type === "AssignmentExpression" ? assigned.right : binding.writes.length ? node : declaredAs(binding);
  return value?.type === "AwaitExpression" ? unwrap(value.argument) : unwrap(value ?? node);
}

/** That it is there is the result: a match that a search found, a count, or an error. */
function isResultInItself(tree: Tree, subject: Node): boolean {
  const source = sourceOf(tree, subject);
  const { root, names } = chainOf(source);
  const last = names.at(-1) ?? "";
  if (source.type === "CallExpression") {
    const [first] = source.arguments;
    // A product's own `find(id)` is no search of the test's.
    return SEARCHES.test(last) && (!/^find(Last)?$/.test(last) || (first !== undefined && isFunction(first)));
  }
  if (source.type === "LogicalExpression") return true;
  const binding = tree.bindingOf(root);
  const isCaught = (id: Node): boolean => tree.ancestorsOf(id).some((each) => each.type === "CatchClause");
  // What a callback is given, or leaves in a variable, exists only if the callback was called so.
  const isGiven = (id: Node): boolean =>
    (tree.functionAround(id)?.params.length ?? 0) > 0 && tree.functionAround(id) !== binding?.within;
  if (/^(length|size)$/.test(last) || binding?.declaration.type === "CatchClause") return true;
  return binding?.writes.some((id) => isCaught(id) || isGiven(id)) ?? false;
}

/** `typeof x === "string"`, `Array.isArray(x)`, `x !== undefined` */
function asksLittle(tree: Tree, condition: Node): boolean {
  const node = unwrap(condition);
  if (node.type === "CallExpression") return namePath(node.callee)?.join(".") === "Array.isArray";
  if (node.type !== "BinaryExpression") return false;
  if (node.operator === "instanceof") return isPlainInstance(tree, node.left, node.right);
  if (/^!==?$/.test(node.operator)) return isNothing(node.right) && !isResultInItself(tree, node.left);
  return /^===?$/.test(node.operator) && namesType(node.left, node.right);
}

function namesType(subject: Node, expected: Node | undefined): boolean {
  const node = unwrap(subject);
  return (
    node.type === "UnaryExpression" && node.operator === "typeof" && (stringOf(expected) ?? "undefined") !== "undefined"
  );
}

function isPlainInstance(tree: Tree, subject: Node, kind: Node | undefined): boolean {
  const name = kind && namePath(kind)?.join(".");
  const source = sourceOf(tree, subject);
  if (name === undefined) return false;
  return PLAIN_CLASS.test(name) || (source.type === "NewExpression" && namePath(source.callee)?.join(".") === name);
}

export function weaknessOf(tree: Tree, assertion: Assertion): Weakness | undefined {
  const { subject, expected, meaning, not, chain, compares, expectsThrow } = assertion;
  const [first] = expected;
  if (!subject || compares !== "values" || expectsThrow) return undefined;
  const isEquality = EQUALITIES.includes(meaning);
  const exists = not
    ? meaning === "undefined" || meaning === "null" || (isEquality && isNothing(first))
    : meaning === "defined" || (meaning === "property" && expected.length === 1);
  if (exists) return isResultInItself(tree, subject) ? undefined : "always";
  if (not) return undefined;
  const isTrue = meaning === "truthy" || meaning === "true" || (isEquality && literalOf(first) === true);
  const isWeak =
    (isTrue && asksLittle(tree, subject)) ||
    (isEquality && namesType(subject, first)) ||
    (isEquality && first !== undefined && isAnything(first)) ||
    (meaning === "type" && !/^(undefined|null|error)$/i.test(stringOf(first) ?? "undefined")) ||
    (meaning === "instance" && isPlainInstance(tree, subject, first)) ||
    ASKS_TYPE.test(chain.names.at(-1) ?? "");
  if (isWeak) return "always";
  return meaning === "truthy" && !chain.names.includes("resolves") && !isResultInItself(tree, subject)
    ? "unless-boolean"
    : undefined;
}

/** `expect.anything()`, `expect.any(String)` */
function isAnything(expected: Node): boolean {
  const { names, calls } = chainOf(expected);
  const [kind] = calls[0]?.node.arguments ?? [];
  return /^expect\.any(thing)?$/.test(names.join(".")) && (!kind || PLAIN_CLASS.test(namePath(kind)?.join() ?? ""));
}
