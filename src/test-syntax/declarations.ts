// The calls that declare tests and suites, under any runner's names.

import type { CallExpression, Node } from "oxc-parser";
import { type FunctionNode, isFunction, keyName, unwrap } from "../source/javascript/walk.ts";
import { chainOf, stringOf } from "./chains.ts";
import type { Origins } from "./origins.ts";
import { isInside, type Tree } from "./tree.ts";
import { CURRIED, declares, HOOK, MODIFIER, STEP, SUITE, TABLE, TEST } from "./vocabulary/declaring.ts";

export interface Declaration {
  kind: "test" | "describe";
  call: CallExpression;
  /** Absent where the callback is passed by name, or missing. */
  body: FunctionNode | undefined;
  title: string | null;
  /** The expressions of an `each` table, which fill the callback's parameters. */
  table: Node[];
  parent: Declaration | undefined;
}

/** The runner's name for what a root stands for: `const it2 = test.extend(…)` is a `test`. */
function rootName(root: Node, tree: Tree, origins: Origins, depth = 0): string {
  if (root.type !== "Identifier") return "";
  const origin = origins.of(root);
  if (origin?.specifier === "node:test" && (!origin.name || origin.name === "default")) return "test";
  const declaration = tree.bindingOf(root)?.declaration;
  if (origin?.name && origin.name !== "default")
    return /Test$/.test(origin.name) && origin.specifier.startsWith(".") ? "test" : origin.name;
  if (declaration?.type !== "VariableDeclarator" || !declaration.init || depth > 4) return root.name;
  const init = unwrap(declaration.init);
  const from = rootName(
    chainOf(init.type === "ConditionalExpression" ? init.consequent : init).root,
    tree,
    origins,
    depth + 1,
  );
  return declares(from) && declaration.id.type === "Identifier" ? from : root.name;
}

function kindOf(call: CallExpression, tree: Tree, origins: Origins): Declaration["kind"] | undefined {
  const { root, names, calls } = chainOf(call.callee);
  const words = [rootName(root, tree, origins), ...names.slice(1)];
  const last = words.findLast((word) => !MODIFIER.test(word)) ?? "";
  const isWaiting = CURRIED.test(words.at(-1) ?? "") && unwrap(call.callee).type === "MemberExpression";
  if (isWaiting || calls.some(({ name }) => !CURRIED.test(name))) return undefined;
  if (SUITE.test(last)) return "describe";
  return TEST.test(last) || (last === STEP && words.length > 1) ? "test" : undefined;
}

function tableOf(call: CallExpression): Node[] {
  const callee = unwrap(call.callee);
  if (callee.type === "TaggedTemplateExpression") return callee.quasi.expressions;
  return chainOf(callee).calls.flatMap(({ name, node }) => (TABLE.test(name) ? node.arguments : []));
}

/** The value of `key` in an options object among the arguments, as in `Deno.test({ name, fn })`. */
function option(call: CallExpression, key: string): Node | undefined {
  const properties = call.arguments.flatMap((each) => (each.type === "ObjectExpression" ? each.properties : []));
  return properties.flatMap((each) =>
    each.type === "Property" && keyName(each.key, each.computed) === key ? each.value : [],
  )[0];
}

/** `context` is also what a test's argument is called. */
function isRunners(root: Node, tree: Tree, origins: Origins): boolean {
  return !tree.bindingOf(root)?.isParameter && declares(rootName(root, tree, origins));
}

/** The callback of a call such as `beforeEach(…)`. */
export function hookIn(node: Node | undefined, origins: Origins): Node | undefined {
  const isHook =
    node?.type === "CallExpression" && HOOK.test(origins.calleeName(node).replace(/^(test|global\w*)\./, ""));
  return isHook ? node.arguments[0] : undefined;
}

export const lineageOf = (each: Declaration | undefined): Declaration[] =>
  each ? [...lineageOf(each.parent), each] : [];

/** In source order, by call. */
export function declarationsOf(tree: Tree, origins: Origins): Map<Node, Declaration> {
  const found = new Map<Node, Declaration>();
  for (const call of tree.nodes) {
    const kind = call.type === "CallExpression" && call.arguments.length > 0 && kindOf(call, tree, origins);
    if (!kind) continue;
    const body = [...call.arguments, option(call, "fn")]
      .map((each) => each && unwrap(each))
      .find((each) => each && isFunction(each));
    const title = stringOf(call.arguments[0]) ?? stringOf(option(call, "name")) ?? null;
    // `pattern.test("text")` declares nothing.
    if (!body && (title === null || !isRunners(chainOf(call).root, tree, origins))) continue;
    const parent = tree
      .ancestorsOf(call)
      .map((each) => found.get(each))
      .find(Boolean);
    found.set(call, { kind, call, body: body as FunctionNode | undefined, title, table: tableOf(call), parent });
  }
  return found;
}

/** The innermost test or suite whose callback holds the node. */
export function declarationAround(
  tree: Tree,
  declarations: Map<Node, Declaration>,
  node: Node,
): Declaration | undefined {
  for (let at = tree.parentOf(node); at; at = tree.parentOf(at)) {
    const declaration = declarations.get(at);
    if (declaration?.body?.body && isInside(node, declaration.body.body)) return declaration;
  }
  return undefined;
}
