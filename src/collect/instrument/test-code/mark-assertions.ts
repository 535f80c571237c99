// Marks each assertion when its operands are evaluated and again when it has passed. One with only the first mark
// failed. Nothing is wrapped in a closure, so `await`, `this` and stack traces stay as they were.
import type { Node, TryStatement } from "oxc-parser";
import type { Check } from "../../../model/test-evidence.ts";
import { isFunction, namePath, unwrap, walk } from "../../../source/javascript/walk.ts";
import { type AssertionSite, OP } from "../../probe/protocol.ts";
import type { Assertion } from "./assertions.ts";
import { chainOf } from "./chains.ts";
import { type Context, tell } from "./context.ts";
import { type Binding, targetsOf } from "./tree.ts";

const RETRYING = /waitFor|waitUntil|poll|retry|retries|eventually|toPass|until/i;
const LOOP = /^(For(In|Of)?|While|DoWhile)Statement$/;
const BRANCH = /^(IfStatement|ConditionalExpression|LogicalExpression|CatchClause|SwitchCase)$/;
const TEXT_LENGTH = 160;

function contains(node: Node, matches: (each: Node) => boolean, intoFunctions = false): boolean {
  let found = false;
  walk(node, (each) => {
    found ||= matches(each);
    return !found && (intoFunctions || each === node || !isFunction(each));
  });
  return found;
}

function addSite(
  { tree, module, plan }: Context,
  node: Node,
  compares: Check["compares"],
  traits: Partial<Record<keyof AssertionSite, boolean>>,
): number {
  const text = tree.text.slice(node.start, Math.min(node.end, node.start + 4 * TEXT_LENGTH)).replace(/\s+/g, " ");
  plan.assertions.push({
    line: tree.lineOf(node.start),
    text: text.length > TEXT_LENGTH ? `${text.slice(0, TEXT_LENGTH)}…` : text,
    compares,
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
function catcherOf({ tree }: Context, node: Node): TryStatement | undefined {
  for (const each of tree.ancestorsOf(node)) {
    if (isFunction(each)) return undefined;
    if (each.type === "TryStatement" && each.handler && node.end <= each.block.end) return each;
  }
  return undefined;
}

/** Variables that a `catch` writes: an assertion on one asks whether, or how, something failed. */
function caughtInto({ tree }: Context): Set<Binding | undefined> {
  const found = new Set<Binding | undefined>();
  walk(tree.program, (clause) => {
    if (clause.type !== "CatchClause") return;
    walk(clause.body, (node) => {
      const target =
        node.type === "AssignmentExpression" ? node.left : node.type === "UpdateExpression" ? node.argument : undefined;
      for (const id of targetsOf(target ?? null)) found.add(tree.bindingOf(id));
      if (node.type === "CallExpression" && chainOf(node).names[1] === "push")
        found.add(tree.bindingOf(chainOf(node).root));
    });
  });
  found.delete(undefined);
  return found;
}

function markAssertion(context: Context, node: Node, assertion: Assertion, caught: Set<Binding | undefined>): void {
  const { tree, marks } = context;
  const { chain, compares, isAsync, expectsThrow } = assertion;
  const around = surroundings(context, node);
  const catcher = catcherOf(context, node);
  const whole = tree.parentOf(node)?.type === "ChainExpression" ? (tree.parentOf(node) as Node) : node;
  const { parent } = tree.useOf(node);
  const isAwaited = parent?.type === "AwaitExpression";
  const isHandled = isAsync && parent?.type === "MemberExpression" && chainOf(parent).names.at(-1) === "catch";
  const looksIntoError = (each: Node): boolean =>
    each.type === "MemberExpression"
      ? tree.bindingOf(unwrap(each.object))?.declaration.type === "CatchClause"
      : tree.isRead(each) && caught.has(tree.bindingOf(each));
  const retries = (each: Node): boolean =>
    each.type === "CallExpression" && chainOf(each.callee).names.some((name) => RETRYING.test(name));
  const repeats = (each: Node): boolean =>
    LOOP.test(each.type) || (each.type === "CallExpression" && chainOf(each.callee).names.at(-1) === "forEach");

  const index = addSite(context, node, compares, {
    hollow: compares !== "values",
    counted: assertion.counted,
    conditional: around.some((each) => isFunction(each) || BRANCH.test(each.type)),
    sentinel: compares === "literals",
    expectsThrow,
    examines: (isAsync && expectsThrow) || contains(node, looksIntoError, true),
    excused: around.some(retries) || (isAwaited && !catcher),
    sweeps:
      catcher &&
      around.some(repeats) &&
      !contains(catcher.block, (each) => /^(Break|Return)Statement$|^Assign/.test(each.type)),
  });
  marks.value(isAwaited ? parent : whole, isHandled ? OP.settle : OP.pass, index);
  const operand = chain.calls.findLast((call) => call.node.arguments.length > 0)?.node.arguments.at(-1);
  if (compares === "itself") marks.first(whole, tell(OP.begin, index));
  if (operand) marks.value(operand, OP.arm, index);
  else marks.first(whole, tell(OP.arm, index));
}

/** Whether reaching this statement fails the test: a `throw`, `assert.fail()`, `done(new Error())`. */
function fails(context: Context, statement: Node | null | undefined): boolean {
  if (!statement) return false;
  if (statement.type === "BlockStatement") return statement.body.some((each) => fails(context, each));
  if (statement.type === "ThrowStatement") return true;
  const expression =
    statement.type === "ExpressionStatement"
      ? statement.expression
      : statement.type === "ReturnStatement"
        ? statement.argument
        : statement;
  const call = expression && unwrap(expression);
  if (call?.type !== "CallExpression") return false;
  const recognised = context.recogniser.of(call);
  const name = namePath(call.callee)?.at(-1) ?? "";
  return (
    (recognised?.kind === "assertion" && recognised.fails) ||
    name === "fail" ||
    (/^(done|reject)$/.test(name) && call.arguments.length > 0)
  );
}

function following({ tree }: Context, statement: Node): Node[] {
  const parent = tree.parentOf(statement);
  return parent?.type === "BlockStatement" ? parent.body.filter((each) => each.start >= statement.end) : [];
}

const leaves = (node: Node): boolean =>
  contains(node, (each) => each.type === "ReturnStatement" || each.type === "ContinueStatement");

/** A condition that guards a hand-written failure is an assertion each time that it is evaluated. */
function markGuard(context: Context, node: Node): void {
  const { marks, recogniser } = context;
  const failsAfter = (): boolean => following(context, node).some((each) => fails(context, each));
  let condition: Node | undefined;
  if (node.type === "IfStatement") {
    if (fails(context, node.consequent) || fails(context, node.alternate) || (leaves(node.consequent) && failsAfter()))
      condition = node.test;
  } else if (node.type === "SwitchStatement") {
    if (node.cases.some((each) => each.consequent.some((statement) => fails(context, statement))))
      condition = node.discriminant;
  } else if (node.type === "LogicalExpression") {
    if (fails(context, node.right)) condition = node.left;
  } else if (node.type === "TryStatement" && node.handler) {
    // Here the condition is whether the block throws.
    const { block, handler } = node;
    if (fails(context, handler.body) || (leaves(handler.body) && failsAfter())) {
      marks.atStart({ body: block }, tell(OP.guard, addSite(context, node, "values", {})));
    }
  }
  if (!condition) return;
  const index = addSite(context, node, recogniser.comparesIn(condition), {});
  marks.value(condition, OP.guard, index);
  const thrown =
    node.type === "IfStatement" &&
    [node.consequent].flatMap((each) => (each.type === "BlockStatement" ? each.body : each)).at(-1);
  if (thrown && thrown.type === "ThrowStatement" && catcherOf(context, node)?.handler?.body.body.length === 0) {
    marks.value(thrown.argument, OP.arm, index);
  }
}

export function assertionMarker(context: Context): (node: Node) => void {
  const caught = caughtInto(context);
  return (node) => {
    markGuard(context, node);
    const recognised = context.recogniser.of(node);
    if (recognised?.kind === "assertion") markAssertion(context, node, recognised, caught);
    else if (recognised && context.tree.parentOf(node)?.type !== "ChainExpression")
      context.marks.value(node, OP[recognised.kind]);
  };
}
