// What in test code can lead out of it: to the product, or to anything that the product could have touched.
import type { Node } from "oxc-parser";
import { keyName } from "../../source/javascript/walk.ts";
import { chainOf } from "../chains.ts";
import type { TestFile } from "../test-file.ts";
import type { Tree } from "../tree.ts";

const PURE_MODULE = /^(node:)?(path(\/posix)?|url|querystring|crypto|buffer)$/;
const PURE_GLOBAL =
  /^(Object|Array|String|Number|Boolean|BigInt|Symbol|Math|JSON|Map|Set|RegExp|Promise|Date|\w*Error|URL(SearchParams)?|Buffer|parse(Int|Float)|is(NaN|Finite)|(en|de)codeURI(Component)?|structuredClone|console)$/;

/** The call that a name is the root of, as `Math` is in `Math.abs(x)`. */
function callRootedAt(tree: Tree, id: Node): (Node & { arguments: Node[] }) | undefined {
  const { parent, child } = tree.useOf(id);
  if (parent?.type === "MemberExpression" && parent.object === child) return callRootedAt(tree, parent);
  return (parent?.type === "CallExpression" || parent?.type === "NewExpression") && parent.callee === child
    ? parent
    : undefined;
}

/** A built-in is harmless where it works something out. Anything else may be asking what became of it. */
function isPureUse(tree: Tree, id: Node & { name: string }): boolean {
  const call = callRootedAt(tree, id);
  const { parent, child } = tree.useOf(id);
  if (!call) {
    if (parent?.type !== "CallExpression") return parent?.type === "BinaryExpression";
    // `list.map(Number)` uses a function. `patcher.stub(Date, "now")` and `patcher.silence(console)` change the built-in.
    const isLast = parent.arguments.at(-1) === child;
    return parent.callee.type === "MemberExpression" && isLast && !/^(console|Math|JSON)$/.test(id.name);
  }
  if (id.name !== "Date" || call.arguments.length > 0) return true;
  // The time is a stamp on the test's data, or it measures how long the product took.
  return tree
    .ancestorsOf(call)
    .slice(0, 4)
    .some((each) => each.type === "Property" || each.type === "TemplateLiteral");
}

/** For a name that the file does not declare as a variable of its own. */
export function isOutsideName({ tree, origins }: TestFile, id: Node & { name: string }): boolean {
  if (/^(undefined|NaN|Infinity)$/.test(id.name)) return false;
  const callee = origins.calleeName(callRootedAt(tree, id));
  if (/^expect\.(any|anything|\w+(Containing|Matching))$/.test(callee)) return false;
  const origin = origins.of(id);
  return !((origin ? PURE_MODULE.test(origin.specifier) : PURE_GLOBAL.test(id.name)) && isPureUse(tree, id));
}

export function isOutsideSyntax(tree: Tree, node: Node, statement: Node): boolean {
  if (node.type === "MemberExpression")
    return /^(prototype|__proto__|constructor)$/.test(keyName(node.property, node.computed) ?? "");
  if (node.type === "CallExpression") return chainOf(node).names.at(-1) === "getPrototypeOf";
  if (node.type !== "ThisExpression") return /^(JSX|Export|MetaProperty|ImportExpression)/.test(node.type);
  // Mocha's `this` is shared with the hooks.
  const owner = tree.ancestorsOf(node).find((each) => /^(Function(Expression|Declaration)|ClassBody)$/.test(each.type));
  return !owner || owner.start < statement.start;
}
