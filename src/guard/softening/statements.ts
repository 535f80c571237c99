// The statements' half of evaluate.ts.
import type { IfStatement, Node, TryStatement } from "oxc-parser";
import { isErased, keyName } from "../../source/javascript/walk.ts";
import { bind, eachItem, evaluate, functionOf, type Guard, guarded, inner, type Scope } from "./evaluate.ts";
import { CAUGHT, memberOf, type Term, term, UNKNOWN } from "./term.ts";

export interface Ran {
  /** What it returned, or else what its statements came to. */
  result: Term;
  /** It always returns, throws or jumps, so what follows is dead. */
  leaves?: boolean;
}

const NOTHING: Ran = { result: term("other", "nothing") };

function runIf(node: IfStatement, scope: Scope): Ran {
  const { flow } = scope;
  const condition = evaluate(node.test, scope);
  if (condition.kind === "value") {
    const taken = condition.value ? node.consequent : node.alternate;
    return taken ? run(taken, scope) : NOTHING;
  }
  const [only] = node.consequent.type === "BlockStatement" ? node.consequent.body : [node.consequent];
  if (only?.type === "ThrowStatement") {
    flow.onThrow(condition, node, scope);
    return node.alternate ? run(node.alternate, scope) : NOTHING;
  }
  const guard: Guard = { kind: "condition", condition };
  const ways = [node.consequent, node.alternate].map((way) => {
    const before = flow.count();
    const ran = way ? guarded(flow, guard, () => run(way, scope)) : NOTHING;
    return { ...ran, checks: flow.count() > before };
  });
  guard.excused = ways.every((way) => way.checks);
  // After `if (…) return`, the rest of the function stands under the same condition.
  if (ways.some((way) => way.leaves && !way.checks)) flow.guards = [...flow.guards, { kind: "condition", condition }];
  return { result: term("other", "if", [condition, ...ways.map((way) => way.result)]) };
}

function runTry({ block, handler, finalizer }: TryStatement, scope: Scope): Ran {
  const guard: Guard = { kind: "catch", excused: !handler };
  const { result } = guarded(scope.flow, guard, () => run(block, scope));
  if (handler) {
    const local = inner(scope);
    if (handler.param) bind(handler.param, CAUGHT, local);
    const before = scope.flow.count();
    run(handler.body, local);
    guard.excused = scope.flow.count() > before;
  }
  if (finalizer) run(finalizer, scope);
  return { result };
}

function run(node: Node, scope: Scope): Ran {
  const { flow } = scope;
  switch (node.type) {
    case "BlockStatement":
      return runStatements(node.body, inner(scope));
    case "ExpressionStatement": {
      const result = evaluate(node.expression, scope);
      // Chai's `expect(x).to.be.true` is no call.
      if (node.expression.type === "MemberExpression") flow.onValue(result, node, scope);
      return { result };
    }
    case "VariableDeclaration":
      for (const { id, init } of node.declarations) bind(id, init ? evaluate(init, scope) : UNKNOWN, scope);
      return NOTHING;
    case "ExportNamedDeclaration":
      return node.declaration ? run(node.declaration, scope) : NOTHING;
    case "ExportDefaultDeclaration":
      scope.names.set("default", evaluate(node.declaration, scope));
      return NOTHING;
    case "ReturnStatement":
      return { result: node.argument ? evaluate(node.argument, scope) : NOTHING.result, leaves: true };
    case "ThrowStatement":
      flow.onThrow(undefined, node, scope);
      return { ...NOTHING, leaves: true };
    case "BreakStatement":
    case "ContinueStatement":
      return { ...NOTHING, leaves: true };
    case "IfStatement":
      return runIf(node, scope);
    case "TryStatement":
      return runTry(node, scope);
    case "ForOfStatement":
      eachItem(evaluate(node.right, scope), flow, (item) => {
        const local = inner(scope);
        bind(
          node.left.type === "VariableDeclaration" ? (node.left.declarations[0]?.id ?? node) : node.left,
          item,
          local,
        );
        guarded(flow, { kind: "loop", excused: true }, () => run(node.body, local));
      });
      return NOTHING;
    case "ForStatement":
    case "ForInStatement":
    case "WhileStatement":
    case "DoWhileStatement": {
      const local = inner(scope);
      const start = "init" in node ? node.init : "left" in node ? node.left : null;
      if (start?.type === "VariableDeclaration") for (const { id } of start.declarations) bind(id, UNKNOWN, local);
      if (node.type === "WhileStatement" && node.test.type === "Literal" && !node.test.value) return NOTHING;
      return { result: guarded(flow, { kind: "loop" }, () => run(node.body, local)).result };
    }
    case "SwitchStatement":
      for (const each of node.cases)
        guarded(flow, { kind: "loop" }, () => runStatements(each.consequent, inner(scope)));
      return NOTHING;
    case "LabeledStatement":
      return run(node.body, scope);
    default:
      return NOTHING;
  }
}

function hoist(statement: Node, scope: Scope): void {
  const node = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
  if (node?.type === "FunctionDeclaration" && node.id) scope.names.set(node.id.name, functionOf(node, scope));
  if (node?.type !== "ImportDeclaration") return;
  const module = scope.flow.moduleOf(node.source.value, scope.file);
  for (const each of node.specifiers) {
    const name = each.type === "ImportSpecifier" ? keyName(each.imported, false) : "default";
    const isWhole = each.type === "ImportNamespaceSpecifier" || (name === "default" && !module.keys?.includes(name));
    scope.names.set(each.local.name, isWhole ? module : memberOf(module, name ?? ""));
  }
}

export function runStatements(statements: readonly Node[], scope: Scope): Ran {
  const live = statements.filter((statement) => !isErased(statement));
  for (const statement of live) hoist(statement, scope);
  const results: Term[] = [];
  for (const statement of live) {
    const ran = run(statement, scope);
    if (ran.leaves) return ran;
    if (ran !== NOTHING) results.push(ran.result);
  }
  return { result: results.length === 1 ? (results[0] as Term) : term("other", "block", results) };
}
