// A condition that guards a hand-written failure is an assertion each time that it is evaluated.

import type { CatchClause, Node, TryStatement } from "oxc-parser";
import { namePath, unwrap } from "../../../source/javascript/walk.ts";
import { isLiteral, stringOf } from "../../../test-syntax/chains.ts";
import { contains } from "../../../test-syntax/tree.ts";
import { OP } from "../../probe/protocol.ts";
import { type Context, tell } from "./context.ts";
import { markGuardInLoop } from "./loops.ts";
import { addSite, catcherOf } from "./mark-assertions.ts";

/** The words of an error that is thrown because the code before it did not throw. */
const DID_NOT_THROW =
  /\b(should|expected|did not|didn't)\b.*\b(thrown?|reject(ed|ion)?|fail(ed)?|error|reach(ed)?)\b|\bunreachable\b/i;

const statementsOf = (node: Node): Node[] => (node.type === "BlockStatement" ? node.body : [node]);

/** The second parameter of a promise's executor, under any name. */
function isRejecter({ tree }: Context, callee: Node): boolean {
  const binding = tree.bindingOf(unwrap(callee));
  if (!binding?.within || binding.within.params[1] !== binding.id) return false;
  const { parent } = tree.useOf(binding.within);
  return parent?.type === "NewExpression" && namePath(parent.callee)?.join() === "Promise";
}

/** The error in `done(isRight ? undefined : new Error())`. */
function isErrorForDone({ tree }: Context, made: Node & { callee: Node }): boolean {
  const { parent: choice } = tree.useOf(made);
  const call = choice && tree.useOf(choice).parent;
  const isError = /Error$/.test(namePath(made.callee)?.at(-1) ?? "");
  return isError && call?.type === "CallExpression" && namePath(call.callee)?.join() === "done";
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
  if (call?.type === "NewExpression") return isErrorForDone(context, call);
  const recognised = call ? context.recogniser.of(call) : undefined;
  if (recognised?.kind === "assertion" && recognised.fails) return true;
  if (call?.type !== "CallExpression") return false;
  const name = namePath(call.callee)?.at(-1) ?? "";
  return (
    name === "fail" || (/^(done|reject)$/.test(name) && call.arguments.length > 0) || isRejecter(context, call.callee)
  );
}

function failsAfter(context: Context, statement: Node): boolean {
  const parent = context.tree.parentOf(statement);
  return (
    parent?.type === "BlockStatement" && parent.body.some((each) => each.start >= statement.end && fails(context, each))
  );
}

const leaves = (node: Node): boolean =>
  contains(node, (each) => each.type === "ReturnStatement" || each.type === "ContinueStatement");

const logs = (statement: Node): boolean =>
  statement.type === "ExpressionStatement" &&
  statement.expression.type === "CallExpression" &&
  namePath(statement.expression.callee)?.[0] === "console";

/** `catch (error) { throw error }` changes nothing, and so checks nothing. */
function onlyRethrows({ tree }: Context, handler: CatchClause): boolean {
  const rethrows = (each: Node): boolean =>
    each.type === "ThrowStatement" && tree.bindingOf(unwrap(each.argument))?.declaration === handler;
  return handler.body.body.every((each) => logs(each) || rethrows(each));
}

function conditionOf(context: Context, node: Node): Node | false {
  switch (node.type) {
    case "IfStatement":
    case "ConditionalExpression":
      return (
        (fails(context, node.consequent) ||
          fails(context, node.alternate) ||
          (leaves(node.consequent) && failsAfter(context, node))) &&
        node.test
      );
    case "SwitchStatement":
      return node.cases.some((each) => each.consequent.some((one) => fails(context, one))) && node.discriminant;
    case "LogicalExpression":
      return fails(context, node.right) && node.left;
    default:
      return false;
  }
}

/** Here the condition is whether the block throws. */
function markTry(context: Context, node: TryStatement, handler: CatchClause): void {
  const { marks } = context;
  const { block } = node;
  const mustNotThrow = fails(context, handler.body) && !onlyRethrows(context, handler);
  if (mustNotThrow || (leaves(handler.body) && failsAfter(context, node))) {
    marks.atStart({ body: block }, tell(OP.guard, addSite(context, node, "values", {})));
  }
  // `try { parse(""); throw new Error("should have thrown") } catch {…}` lands in its own `catch`.
  const last = block.body.length > 1 ? block.body.at(-1) : undefined;
  const error = last?.type === "ThrowStatement" ? unwrap(last.argument) : undefined;
  if (error?.type !== "NewExpression" || namePath(error.callee)?.join() !== "Error") return;
  if (
    DID_NOT_THROW.test(stringOf(error.arguments[0]) ?? "") &&
    context.tree.ancestorsOf(node).some((each) => context.declarations.has(each))
  )
    marks.value(error, OP.arm, addSite(context, last as Node, "literals", { sentinel: true }));
}

export function markGuard(context: Context, node: Node): void {
  const { marks } = context;
  if (node.type === "TryStatement" && node.handler) markTry(context, node, node.handler);
  const condition = conditionOf(context, node);
  if (!condition) return;
  const index = addSite(context, node, isLiteral(condition) ? "literals" : "values", {});
  context.guards.set(node, index);
  if (!markGuardInLoop(context, condition, index)) marks.value(condition, OP.guard, index);
  const thrown = node.type === "IfStatement" ? statementsOf(node.consequent).at(-1) : undefined;
  if (thrown?.type === "ThrowStatement" && catcherOf(context, node)?.handler?.body.body.every(logs))
    marks.value(thrown.argument, OP.arm, index);
}
