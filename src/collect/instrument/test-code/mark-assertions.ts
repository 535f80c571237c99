// Marks each assertion when its operands are evaluated and again when it has passed. One with only the first mark
// failed. Nothing is wrapped in a closure, so `await`, `this` and stack traces stay as they were.

import type { Node, TryStatement } from "oxc-parser";
import type { Check } from "../../../model/test-evidence.ts";
import { isFunction, unwrap, walk } from "../../../source/javascript/walk.ts";
import type { Assertion } from "../../../test-syntax/assertions.ts";
import { chainOf } from "../../../test-syntax/chains.ts";
import { type Binding, contains, type Tree, targetsOf } from "../../../test-syntax/tree.ts";
import { meaningOf, RETRYING } from "../../../test-syntax/vocabulary/asserting.ts";
import { weaknessOf } from "../../../test-syntax/weakness.ts";
import { type AssertionSite, OP } from "../../probe/protocol.ts";
import { type Context, tell } from "./context.ts";

const LOOP = /^(For(In|Of)?|While|DoWhile)Statement$/;
const BRANCH = /^(IfStatement|ConditionalExpression|LogicalExpression|CatchClause|SwitchCase)$/;
const TEXT_LENGTH = 160;

export function addSite(
  { tree, module, plan }: Context,
  node: Node,
  compares: Check["compares"],
  traits: Partial<Record<keyof AssertionSite, boolean>>,
  weak = false,
): number {
  const text = tree.text.slice(node.start, Math.min(node.end, node.start + 4 * TEXT_LENGTH)).replace(/\s+/g, " ");
  plan.assertions.push({
    line: tree.lineOf(node.start),
    text: text.length > TEXT_LENGTH ? `${text.slice(0, TEXT_LENGTH)}…` : text,
    compares,
    ...(weak && { weak }),
  });
  return module.assertions.push(Object.fromEntries(Object.entries(traits).filter(([, value]) => value))) - 1;
}

/** The node's ancestors up to its test's callback, or all of them where it is in no test. */
function surroundings({ tree, declarations }: Context, node: Node): Node[] {
  const ancestors = tree.ancestorsOf(node);
  const at = ancestors.findIndex(
    (each, index) => isFunction(each) && declarations.get(ancestors[index + 1] as Node)?.body === each,
  );
  return at < 0 ? ancestors : ancestors.slice(0, at);
}

/** The `try` in the same function that would catch a throw from this node. */
export function catcherOf({ tree }: Context, node: Node): TryStatement | undefined {
  for (const each of tree.ancestorsOf(node)) {
    if (isFunction(each)) return undefined;
    if (each.type === "TryStatement" && each.handler && node.end <= each.block.end) return each;
  }
  return undefined;
}

/** Variables that a `catch` writes: an assertion on one asks whether, or how, something failed. */
function caughtInto({ tree }: Context): Set<Binding | undefined> {
  const found = new Set<Binding | undefined>();
  for (const clause of tree.nodes) {
    if (clause.type !== "CatchClause") continue;
    walk(clause.body, (node) => {
      const target =
        node.type === "AssignmentExpression" ? node.left : node.type === "UpdateExpression" ? node.argument : undefined;
      for (const id of targetsOf(target ?? null)) found.add(tree.bindingOf(id));
      if (node.type === "CallExpression" && chainOf(node).names[1] === "push")
        found.add(tree.bindingOf(chainOf(node).root));
    });
  }
  found.delete(undefined);
  return found;
}

/** Whether an asynchronous assertion's rejection goes to `.catch(…)`, `.then(…, …)` or `Promise.allSettled`. */
function isHandled(tree: Tree, node: Node): boolean {
  const { parent } = tree.useOf(node);
  const call = parent && tree.useOf(parent).parent;
  if (call?.type !== "CallExpression") return false;
  const name = chainOf(call.callee).names.at(-1);
  if (parent?.type === "ArrayExpression") return name === "allSettled";
  return call.callee === parent && (name === "catch" || (name === "then" && call.arguments.length > 1));
}

/** `const error = capture(() => expect(…)…)`: whoever catches the failure hands it to another assertion. */
function outcomeIsChecked({ tree, recogniser }: Context, around: Node[]): boolean {
  const isAssertion = (node: Node): boolean => recogniser.of(node)?.kind === "assertion";
  if (around.some(isAssertion)) return true;
  const holder = around.find((each) => each.type === "VariableDeclarator");
  if (!holder?.init || isFunction(unwrap(holder.init))) return false;
  const held = new Set(targetsOf(holder.id).map((id) => tree.bindingOf(id)));
  const readsIt = (node: Node): boolean => tree.isRead(node) && held.has(tree.bindingOf(node));
  const scope = tree.functionAround(holder) ?? tree.program;
  return contains(scope, (node) => isAssertion(node) && contains(node, readsIt));
}

function markAssertion(context: Context, node: Node, assertion: Assertion, caught: Set<Binding | undefined>): void {
  const { tree, origins, marks } = context;
  const { chain, compares, isAsync, expectsThrow } = assertion;
  const around = surroundings(context, node);
  const catcher = catcherOf(context, node);
  const whole = tree.parentOf(node)?.type === "ChainExpression" ? (tree.parentOf(node) as Node) : node;
  const { parent } = tree.useOf(node);
  const isAwaited = parent?.type === "AwaitExpression";
  // Looking at a promise hides its rejection, so only one that the test handles itself is looked at.
  const isWatched = isAsync && (isAwaited ? !catcher && !chain.names.includes("poll") : isHandled(tree, node));
  const looksIntoError = (each: Node): boolean =>
    each.type === "MemberExpression"
      ? tree.bindingOf(unwrap(each.object))?.declaration.type === "CatchClause"
      : tree.isRead(each) && caught.has(tree.bindingOf(each));
  // A helper of the project's own shows by what it does that it retries: the assertion runs again, and passes.
  const retries = (each: Node): boolean => {
    const callee = each.type === "CallExpression" ? chainOf(each.callee) : undefined;
    if (!callee || !origins.namesOf(callee).some((name) => RETRYING.test(name))) return false;
    const origin = origins.of(callee.root);
    return origin ? !context.targetOf(origin.specifier) : !tree.bindingOf(callee.root);
  };
  const weakness = weaknessOf(tree, assertion);
  // `try { expect A } catch { expect B }` accepts either result.
  const clause = tree.ancestorsOf(node).find((each) => each.type === "CatchClause");
  const readsError = (each: Node): boolean => tree.bindingOf(each)?.declaration === clause;
  const isAlternative = clause !== undefined && compares === "values" && !weakness && !contains(node, readsError, true);
  const repeats = (each: Node): boolean =>
    LOOP.test(each.type) || (each.type === "CallExpression" && chainOf(each.callee).names.at(-1) === "forEach");

  const index = addSite(
    context,
    node,
    compares,
    {
      looksTautological: compares !== "values",
      counted: assertion.counted,
      conditional: around.some((each) => isFunction(each) || BRANCH.test(each.type)),
      sentinel: compares === "literals",
      expectsThrow,
      examines:
        isAlternative ||
        (isAsync && expectsThrow) ||
        (meaningOf(chain.names.at(-1) ?? "").meaning !== "defined" &&
          (clause !== undefined || caught.size > 0) &&
          contains(node, looksIntoError, true)),
      excused: around.some(retries) || (!catcher && ((isAwaited && !isWatched) || outcomeIsChecked(context, around))),
      sweeps:
        catcher &&
        around.some(repeats) &&
        !contains(catcher.block, (each) => /^(Break|Return)Statement$|^Assign/.test(each.type) && each.end >= node.end),
    },
    weakness !== undefined,
  );
  context.sites.set(node, index);
  if (node.type === "MemberExpression" && chain.names.includes("should") && !isAwaited)
    marks.value(whole, OP.property, index);
  marks.value(isAwaited && !isWatched ? parent : whole, isWatched ? OP.settle : OP.pass, index);
  const operand = chain.calls.findLast((call) => call.node.arguments.length > 0)?.node.arguments.at(-1);
  if (compares === "itself") marks.first(whole, tell(OP.begin, index));
  if (operand) marks.value(operand, OP.arm, index);
  else marks.first(whole, tell(OP.arm, index));
  if (weakness === "unless-boolean") marks.value(assertion.subject as Node, OP.truth, index);
}

export function assertionMarker(context: Context): (node: Node) => void {
  const caught = caughtInto(context);
  return (node) => {
    const recognised = context.recogniser.of(node);
    if (recognised?.kind === "assertion") markAssertion(context, node, recognised, caught);
    else if (recognised && context.tree.parentOf(node)?.type !== "ChainExpression")
      context.marks.value(node, OP[recognised.kind]);
  };
}
