// In a loop, even a call that does nothing costs more than the product call beside it. There a mark keeps a local
// variable, which the engine holds in a register, and calls the probe only the first time in each call of its function.
import type { Node } from "oxc-parser";
import { isFunction } from "../../../source/javascript/walk.ts";
import { literalOf, resolved } from "../../../test-syntax/operands.ts";
import { isInside, type Tree } from "../../../test-syntax/tree.ts";
import { OP, TELL } from "../../probe/protocol.ts";
import { type Context, tell } from "./context.ts";

const TURNS_BETWEEN_CHECKS = 0xfff;

type Loop = Node & { body: Node };

/** The loop in the same function whose turns evaluate this node. */
function loopAround(tree: Tree, node: Node): Loop | undefined {
  for (let at = tree.parentOf(node); at && !isFunction(at) && at.type !== "ClassBody"; at = tree.parentOf(at)) {
    if (at.type === "WhileStatement" || at.type === "DoWhileStatement" || at.type === "ForStatement") return at;
    if ((at.type === "ForOfStatement" || at.type === "ForInStatement") && isInside(node, at.body)) return at;
  }
  return undefined;
}

function declareIn({ marks }: Context, loop: Loop, node: Node): string {
  const name = `${TELL}${node.start}_${node.end}`;
  marks.atStart(loop, `var ${name}`);
  return name;
}

/** Runs the code that `codeFor` makes of a new local variable just before an expression. False if that is in no loop. */
function markInLoop(context: Context, node: Node, codeFor: (variable: string) => string): boolean {
  const { tree, marks } = context;
  const loop = loopAround(tree, node);
  if (!loop) return false;
  const statement = tree.ancestorsOf(node).find((each) => each.type === "ExpressionStatement");
  // A statement that began with `(` would join the line above.
  if (statement?.start === node.start) marks.around({ start: node.start, end: statement.end + 0.25 }, "0,", "");
  marks.around(node, `(${codeFor(declareIn(context, loop, node))},`, ")");
  return true;
}

export function markOnceInLoop(context: Context, node: Node, code: string): boolean {
  return markInLoop(context, node, (done) => `${done}||(${done}=1,${code})`);
}

/** The probe lends the tally of a guard, where it can, and the loop counts in that. */
export function markGuardInLoop(context: Context, condition: Node, index: number): boolean {
  return markInLoop(context, condition, (tally) => `${tally}?${tally}.count++:${tally}=${tell(OP.guardInLoop, index)}`);
}

/** `for (let turn = 0; turn < 1e8; turn++)` ends by itself. */
function isCounted({ tree }: Context, loop: Node): boolean {
  if (loop.type !== "ForStatement" || loop.test?.type !== "BinaryExpression") return false;
  const { left, operator, right } = loop.test;
  const rises = loop.update?.type === "UpdateExpression" && loop.update.operator === "++";
  const [write, ...more] = tree.bindingOf(left)?.writes ?? [];
  const isOnlyWrite = write !== undefined && more.length === 0 && tree.parentOf(write) === loop.update;
  return rises && isOnlyWrite && /^<=?$/.test(operator) && typeof literalOf(resolved(tree, right)) === "number";
}

/** A loop that may be endless lets the probe end it. */
export function markLoop(context: Context, node: Node): void {
  if (node.type !== "WhileStatement" && node.type !== "DoWhileStatement" && node.type !== "ForStatement") return;
  if (isCounted(context, node)) return;
  const turns = declareIn(context, node, node);
  context.marks.atStart(node, `(${turns}=(${turns}|0)+1&${TURNS_BETWEEN_CHECKS})||${tell(OP.loop)}`);
}
