// Follows test code without running it: helpers are entered, tables unrolled and variables replaced by their terms.
// It knows nothing of tests; the listener is told of each call, and of the conditions that it stands under.
import type { Node } from "oxc-parser";
import type { Parsed } from "../../source/javascript/parse.ts";
import { eachChild, type FunctionNode, isErased, isFunction, keyName, unwrap } from "../../source/javascript/walk.ts";
import { entriesOf, literal, memberOf, objectOf, operation, type Term, term, UNDEFINED, UNKNOWN } from "./term.ts";

export interface Scope {
  names: Map<string, Term>;
  parent?: Scope;
  file: Parsed;
  flow: Flow;
}

/** Something between a test's start and an assertion that may keep it from counting. */
export interface Guard {
  kind: "condition" | "catch" | "loop";
  condition?: Term;
  /** The other way through also asserts or throws. */
  excused?: boolean;
  /** The loop is over a table whose rows cannot be read. */
  isTable?: boolean;
}

/** The state of one reading, and its listener. */
export interface Flow {
  guards: Guard[];
  stack: Node[];
  steps: number;
  /** Gives a term where it has dealt with the call, whose callbacks are then not followed. */
  onCall(callee: Term, args: Term[], node: Node, scope: Scope): Term | undefined;
  /** Any finished call or statement, which may be an assertion. */
  onValue(value: Term, node: Node, scope: Scope): void;
  /** A `throw`, with the condition that leads straight to it. */
  onThrow(condition: Term | undefined, node: Node, scope: Scope): void;
  /** How many assertions and throws there have been. */
  count(): number;
  /** Follows the statements of a function's body, to what it returns. */
  run(statements: readonly Node[], scope: Scope): Term;
  moduleOf(specifier: string, from: Parsed): Term;
}

/** Past these in one test, helpers and tables are left unopened, on both sides of the comparison alike. */
const MOST_STEPS = 200_000;
const DEEPEST = 24;

export const inner = (scope: Scope): Scope => ({ ...scope, names: new Map(), parent: scope });

function holderOf(name: string, scope: Scope | undefined): Scope | undefined {
  return !scope || scope.names.has(name) ? scope : holderOf(name, scope.parent);
}

export function bind(pattern: Node, value: Term, scope: Scope, declare = true): void {
  if (pattern.type === "Identifier") {
    // A literal that is assigned later is a counter or a flag, whose value at an assertion is not known.
    if (declare) scope.names.set(pattern.name, value);
    else holderOf(pattern.name, scope)?.names.set(pattern.name, value.kind === "value" ? UNKNOWN : value);
  } else if (pattern.type === "AssignmentPattern") {
    bind(pattern.left, value.key === UNDEFINED.key ? evaluate(pattern.right, scope) : value, scope, declare);
  } else if (pattern.type === "RestElement") bind(pattern.argument, value, scope, declare);
  else if (pattern.type === "ArrayPattern") {
    const items = value.kind === "array" ? value.parts : undefined;
    pattern.elements.forEach((element, at) => {
      const rest = element?.type === "RestElement" && items && term("array", "", items.slice(at));
      if (element) bind(element, rest || (items ? (items[at] ?? UNDEFINED) : memberOf(value, `${at}`)), scope, declare);
    });
  } else if (pattern.type === "ObjectPattern") {
    for (const each of pattern.properties) {
      const key = each.type === "Property" ? (keyName(each.key, each.computed) ?? "") : "";
      const missing = value.kind === "object" && !value.keys?.includes(key);
      if (each.type === "Property") bind(each.value, missing ? UNDEFINED : memberOf(value, key), scope, declare);
      else bind(each, UNKNOWN, scope, declare);
    }
  }
}

export function functionOf(node: FunctionNode, scope: Scope): Term {
  const { flow } = scope;
  function invoke(args: readonly Term[]): Term {
    if (flow.stack.includes(node) || flow.stack.length > DEEPEST || flow.steps > MOST_STEPS) return UNKNOWN;
    const local = inner(scope);
    bind({ type: "ArrayPattern", elements: node.params } as Node, term("array", "", args), local);
    const guards = flow.guards;
    flow.stack.push(node);
    const body = node.body?.type === "BlockStatement" ? node.body.body : undefined;
    const result = body ? flow.run(body, local) : node.body ? evaluate(node.body, local) : UNKNOWN;
    flow.stack.pop();
    flow.guards = guards;
    return result;
  }
  return { ...term("function", ""), invoke };
}

export function guarded<Result>(flow: Flow, guard: Guard, run: () => Result): Result {
  const guards = flow.guards;
  flow.guards = [...guards, guard];
  const result = run();
  flow.guards = guards;
  return result;
}

/** Calls `visit` for each row of a table that is written out, or once for a list that only running would give. */
export function eachItem(list: Term, flow: Flow, visit: (item: Term, index: Term) => void): void {
  // An empty literal is most often filled later.
  if (list.kind === "array" && list.parts.length > 0 && flow.steps < MOST_STEPS) {
    for (const [at, item] of list.parts.entries()) visit(item, literal(at));
  } else guarded(flow, { kind: "loop" }, () => visit(term("other", "item", [list]), UNKNOWN));
}

/** A function that is handed to unknown code is taken to be called. */
export function withCallbacksRun(value: Term, depth = 0): Term {
  if (value.invoke) return term("other", "callback", [value.invoke([UNKNOWN, UNKNOWN, UNKNOWN])]);
  if (value.kind !== "object" || value.constant || depth > 2) return value;
  return objectOf(entriesOf(value).map(([key, each]) => [key, withCallbacksRun(each, depth + 1)]));
}

function call(callee: Term, args: Term[], node: Node, scope: Scope): Term {
  const { flow } = scope;
  const [object = UNKNOWN] = callee.parts;
  const [first = UNKNOWN] = args;
  if (callee.invoke) return callee.invoke(args);
  if (callee.label === "require" && typeof first.value === "string") return flow.moduleOf(first.value, scope.file);
  if (object.label === "Object" && callee.label === "freeze") return first;
  if (object.label === "Object" && callee.label === "entries" && first.kind === "object") {
    const pairs = entriesOf(first).map(([key, value]) => term("array", "", [literal(key), value]));
    return term("array", "", pairs);
  }
  if (callee.kind === "member" && /^(forEach|map)$/.test(callee.label) && first.invoke) {
    const results: Term[] = [];
    eachItem(object, flow, (...given) => results.push(first.invoke?.(given) ?? UNKNOWN));
    const unrolled = object.kind === "array" && object.parts.length > 0;
    return unrolled ? term("array", "", results) : term("call", "", [callee, ...results]);
  }
  const handled = flow.onCall(callee, args, node, scope);
  if (handled) return handled;
  const result = term("call", "", [callee, ...args.map((arg) => withCallbacksRun(arg))]);
  flow.onValue(result, node, scope);
  return result;
}

function listOf(nodes: readonly (Node | null)[], scope: Scope): Term[] {
  return nodes.flatMap((node) => {
    if (node?.type !== "SpreadElement") return node ? evaluate(node, scope) : UNDEFINED;
    const list = evaluate(node.argument, scope);
    return list.kind === "array" && list.parts.length < 10_000 ? list.parts : term("other", "...", [list]);
  });
}

function nameOf(key: Node, computed: boolean, scope: Scope): string {
  const value = computed ? evaluate(key, scope) : literal(keyName(key, false));
  return value.kind === "value" ? String(value.value) : value.key;
}

/** `test.each` with a template: a header, then one value a cell. */
function tableOf(header: string, cells: Term[]): Term {
  const columns = header.split("|").map((column) => column.trim());
  const rows = Array.from({ length: Math.floor(cells.length / columns.length) }, (_, row) =>
    objectOf(columns.map((column, at) => [column, cells[row * columns.length + at] ?? UNDEFINED])),
  );
  return term("array", "", rows);
}

const GLOBALS: Record<string, Term> = { undefined: UNDEFINED, NaN: literal(Number.NaN), Infinity: literal(Infinity) };

export function evaluate(expression: Node, scope: Scope): Term {
  const node = unwrap(expression);
  scope.flow.steps++;
  if (isFunction(node)) return functionOf(node, scope);
  switch (node.type) {
    case "Literal":
      if ("regex" in node) return term("regex", `/${node.regex.pattern}/${node.regex.flags}`);
      return literal(node.value);
    case "Identifier":
      if (Object.hasOwn(GLOBALS, node.name)) return GLOBALS[node.name] as Term;
      return holderOf(node.name, scope)?.names.get(node.name) ?? term("name", node.name);
    case "TemplateLiteral": {
      const values = listOf(node.expressions, scope);
      const pieces = node.quasis.flatMap(({ value }, at) => [literal(value.cooked ?? ""), ...values.slice(at, at + 1)]);
      return pieces.filter((piece) => piece.value !== "").reduce((a, b) => operation("+", [a, b]), literal(""));
    }
    case "TaggedTemplateExpression": {
      const tag = evaluate(node.tag, scope);
      if (tag.label !== "each") return term("call", "", [tag, evaluate(node.quasi, scope)]);
      return term("call", "", [
        tag,
        tableOf(node.quasi.quasis[0]?.value.raw ?? "", listOf(node.quasi.expressions, scope)),
      ]);
    }
    case "ArrayExpression":
      return term("array", "", listOf(node.elements, scope));
    case "ObjectExpression":
      return objectOf(
        node.properties.flatMap((each): [string, Term][] => {
          if (each.type === "Property") return [[nameOf(each.key, each.computed, scope), evaluate(each.value, scope)]];
          const spread = evaluate(each.argument, scope);
          return spread.kind === "object" ? entriesOf(spread) : [["...", spread]];
        }),
      );
    case "MemberExpression":
      return memberOf(evaluate(node.object, scope), nameOf(node.property, node.computed, scope));
    case "CallExpression":
    case "NewExpression":
      return call(evaluate(node.callee, scope), listOf(node.arguments, scope), node, scope);
    case "ImportExpression":
      return scope.flow.moduleOf(String(evaluate(node.source, scope).value), scope.file);
    case "AwaitExpression":
      return evaluate(node.argument, scope);
    case "AssignmentExpression": {
      const value = evaluate(node.right, scope);
      bind(node.left, node.operator === "=" ? value : UNKNOWN, scope, false);
      return value;
    }
    case "UpdateExpression":
      bind(node.argument, UNKNOWN, scope, false);
      return UNKNOWN;
    case "UnaryExpression":
      return operation(node.operator, [evaluate(node.argument, scope)]);
    case "BinaryExpression":
      return operation(node.operator, listOf([node.left, node.right], scope));
    case "LogicalExpression": {
      const left = evaluate(node.left, scope);
      if (left.kind === "value" && operation(node.operator, [left, UNKNOWN]) === left) return left;
      const right = guarded(scope.flow, { kind: "condition", condition: left }, () => evaluate(node.right, scope));
      return operation(node.operator, [left, right]);
    }
    case "ConditionalExpression": {
      const condition = evaluate(node.test, scope);
      if (condition.kind === "value") return evaluate(condition.value ? node.consequent : node.alternate, scope);
      const ways = listOf([node.consequent, node.alternate], scope);
      // `(ready ? test : test.skip)(…)`
      const skips = ways.find((way) => way.kind === "member" && way.label === "skip")?.parts[0];
      return skips
        ? term("call", "", [memberOf(skips, "skipIf"), condition])
        : term("other", "?", [condition, ...ways]);
    }
    default: {
      const parts: Term[] = [];
      if (!isErased(node)) eachChild(node, (child) => parts.push(evaluate(child, scope)));
      return term("other", node.type === "JSXText" ? node.value.trim() : node.type, parts);
    }
  }
}
