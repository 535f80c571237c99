// What an assertion's operands are before any code runs: literals, one value twice, or something worth comparing.

import type { Node } from "oxc-parser";
import type { Check } from "../model/test-evidence.ts";
import { keyName, namePath, unwrap } from "../source/javascript/walk.ts";
import { bare, type Chain, chainOf, isLiteral } from "./chains.ts";
import type { Tree } from "./tree.ts";
import { EQUALITIES, meaningOf } from "./vocabulary/asserting.ts";

const COMPARISON = /^([=!]==?|[<>]=?|in|instanceof)$/;
const MOST_ALIASES = 4;

/** A pattern is an object, which the product could change. */
export const isPrimitive = (node: Node): boolean =>
  isLiteral(node) && !/^(Array|Object|Logical)Expression$/.test(node.type) && !("regex" in node);

/** What a name stands for, where nothing can change that: `const ok = true`, or `const expected = result`. */
export function resolved(tree: Tree, expression: Node, depth = 0): Node {
  const node = unwrap(expression);
  const binding = tree.bindingOf(node);
  const declaration = binding?.declaration;
  if (declaration?.type !== "VariableDeclarator" || !declaration.init || depth > MOST_ALIASES) return node;
  if (binding?.writes.length || declaration.id.type !== "Identifier") return node;
  const value = resolved(tree, declaration.init, depth + 1);
  const source = tree.bindingOf(value);
  // An import is a live binding, and a `var` may be read before it is set.
  const isAlias = source?.declaration.type === "VariableDeclarator" && source.writes.length === 0;
  // Nothing else reads it, so nothing can change what is in it.
  const isUntouched = binding?.within && binding.reads.length === 1 && isLiteral(value);
  return isAlias || isUntouched || isPrimitive(value) ? value : node;
}

function isFixed(tree: Tree, expression: Node): boolean {
  const node = resolved(tree, expression);
  switch (node.type) {
    case "BinaryExpression":
      return isFixed(tree, node.left) && isFixed(tree, node.right);
    case "UnaryExpression":
      return isFixed(tree, node.argument);
    case "MemberExpression":
      return keyName(node.property, node.computed) === "length" && isFixed(tree, node.object);
    case "CallExpression":
      return namePath(node.callee)?.join(".") === "Promise.resolve" && node.arguments.every(isLiteral);
    case "LogicalExpression": {
      // `got === 3 || true`
      const left = unwrap(node.left);
      const isBoolean = left.type === "BinaryExpression" && COMPARISON.test(left.operator);
      return isLiteral(node) || (node.operator === "||" && isBoolean && literalOf(node.right) === true);
    }
    default:
      return isLiteral(node);
  }
}

function isSameValue(tree: Tree, pair: Node[]): boolean {
  const [first, second] = pair.map((each) => resolved(tree, each.type === "AwaitExpression" ? each.argument : each));
  const name = first && namePath(first)?.join(".");
  const other = second && namePath(second)?.join(".");
  return name !== undefined && name === other && tree.bindingOf(first as Node) === tree.bindingOf(second as Node);
}

export function comparesOf(tree: Tree, operands: Node[]): Check["compares"] {
  const open = operands.filter((each) => !isFixed(tree, each));
  if (open.length === 0) return "literals";
  const only = open.length === 1 ? unwrap(open[0] as Node) : undefined;
  const pair = only?.type === "BinaryExpression" && /^===?$/.test(only.operator) ? [only.left, only.right] : operands;
  return isSameValue(tree, pair) ? "itself" : "values";
}

/**
 * What `total.should.equal(3)` or `should.equal(total, 3)` compares. Nothing where a matcher may look further: a plugin's
 * at a file or a server, and `property` at a prototype that the product extends.
 */
export function shouldOperands(node: Node, { names }: Chain): Node[] | undefined {
  const isPlain = (name: string): boolean => ![undefined, "property"].includes(meaningOf(name).meaning);
  if (!isPlain(names.at(-1) as string)) return undefined;
  const operands: Node[] = [];
  for (let link = bare(node); link.type !== "Identifier"; ) {
    if (link.type === "CallExpression") {
      const name = chainOf(link.callee).names.at(-1) as string;
      if (name !== "should" && !isPlain(name)) return undefined;
      operands.unshift(...link.arguments);
      link = bare(link.callee);
    } else if (link.type !== "MemberExpression") return undefined;
    else if (keyName(link.property, link.computed) === "should") return [link.object, ...operands];
    else link = bare(link.object);
  }
  return operands.length > 0 ? operands : undefined;
}

export function literalOf(expression: Node | undefined): unknown {
  const node = expression && unwrap(expression);
  return node?.type === "Literal" && !("regex" in node) ? node.value : undefined;
}

/** `expect(true).toBe(false)` and `assert(false)`: ways to spell `fail()`. `names` ends with the matcher's. */
export function mustFail(names: string[], operands: Node[]): boolean {
  const [actual, expected] = operands.map(literalOf);
  const { meaning, not } = meaningOf(names.at(-1) ?? "");
  if (operands.length === 0) return names.length === 1 && meaning === "truthy";
  if (actual === undefined || not || names.includes("not")) return false;
  if (meaning === "truthy" || meaning === "true") return !actual;
  if (meaning === "falsy" || meaning === "false") return Boolean(actual);
  return EQUALITIES.includes(meaning) && typeof expected === typeof actual && actual !== expected;
}
