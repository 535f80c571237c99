// Where a Python assertion's failure goes unnoticed, and where it may rightly never run.
import type { Node } from "web-tree-sitter";
import { endLineOf, lineOf, outermost, statementsOf } from "../../source/languages/language.ts";
import { ancestorsOf, calleeOf, field, holds, variablesIn } from "../../source/python/nodes.ts";
import type { Assertion } from "./assertions.ts";

export interface Lines {
  line: number;
  endLine: number;
}

const CATCHES_ASSERTIONS = /\b(AssertionError|Exception|BaseException)\b/;
const ONLY_TELLS = /^(print|(\w+\.)*(log|logger|logging|traceback|warnings)\.\w+)$/i;
/** The platform, the environment, a version, or a constant that may stand for one. */
const ENVIRONMENT =
  /\b(sys|os|platform|shutil|importlib|locale|config|hasattr)\b|version|environ|\b_?[A-Z][A-Z\d_]+\b|\b(is|has|on)_/;

const doesNothing = (statement: Node): boolean =>
  /^(pass|continue|\.\.\.)$/.test(statement.text) || ONLY_TELLS.test(calleeOf(statement.firstNamedChild ?? undefined));

/** For a `try` or a `with`. */
export function swallows(statement: Node): boolean {
  const [head, ...clauses] = statementsOf(statement);
  if (statement.type === "with_statement")
    return /\bsuppress\(/.test(head?.text ?? "") && CATCHES_ASSERTIONS.test(head?.text ?? "");
  const last = clauses.at(-1);
  const ending = last?.type === "finally_clause" ? statementsOf(statementsOf(last).at(-1)) : [];
  if (ending.some(({ type }) => type === "return_statement")) return true;
  // With an `else`, the test tells the two endings apart.
  if (clauses.some(({ type }) => type === "else_clause")) return false;
  const handlers = clauses.filter(({ type }) => type === "except_clause").map(statementsOf);
  const handler = handlers.find((parts) => parts.length === 1 || CATCHES_ASSERTIONS.test(parts[0]?.text ?? ""));
  return handler !== undefined && statementsOf(handler.at(-1)).every(doesNothing);
}

/** The coroutines of the function around it that `await gather(…, return_exceptions=True)` runs, where it is not read. */
function lostCoroutines(statement: Node): Node[] {
  if (!/^await (asyncio\.)?gather\(.*\breturn_exceptions ?= ?True/s.test(statement.text)) return [];
  const called = statement.descendantsOfType("call").map((call) => field(call, "function")?.text);
  const around = ancestorsOf(statement).find(({ type }) => type === "function_definition");
  return statementsOf(around && field(around, "body")).filter(
    (each) => each.type === "function_definition" && called.includes(field(each, "name")?.text),
  );
}

const assertsIn = (holder: Node): Node[] =>
  statementsOf(field(holder, "body")).filter(({ type }) => type === "assert_statement");

/** Under `pytest.raises(Exception)`, a failed `assert` is taken for the error that was wanted. */
function takenForTheError(statement: Node): Node[] {
  const head = statement.type === "with_statement" ? (statement.firstNamedChild?.text ?? "") : "";
  return /^(pytest\.raises|self\.assertRaises)\((Base)?Exception\)$/.test(head) ? assertsIn(statement) : [];
}

/** Those of a function that only a plain thread runs, whose error is printed and then dropped. */
function lostInThread(call: Node): Node[] {
  const [, name] = /^threading\.Thread\(\s*target\s*=\s*(\w+)\s*[,)]/.exec(call.text) ?? [];
  const around = name && ancestorsOf(call).find(({ type }) => type === "function_definition");
  // Named once where it is defined, and once here.
  if (!around || variablesIn(around, (each) => each === name).length !== 2) return [];
  return statementsOf(field(around, "body"))
    .filter((each) => each.type === "function_definition" && field(each, "name")?.text === name)
    .flatMap(assertsIn);
}

/** The blocks out of which an AssertionError comes to nothing. */
export function swallowingBlocks(root: Node): Lines[] {
  const { text } = root;
  const catching = root.descendantsOfType(["try_statement", "with_statement"]);
  const statements = text.includes("return_exceptions") ? root.descendantsOfType("expression_statement") : [];
  const calls =
    text.includes("Thread(") && !/excepthook|ThreadException/.test(text) ? root.descendantsOfType("call") : [];
  const bodies = [...catching.filter(swallows), ...statements.flatMap(lostCoroutines)].flatMap(
    (statement) => field(statement, "body") ?? [],
  );
  return [...bodies, ...catching.flatMap(takenForTheError), ...calls.flatMap(lostInThread)].map((block) => ({
    line: lineOf(block),
    endLine: endLineOf(block),
  }));
}

/** The names that the top of the file sets from the environment, or under a condition. */
function flagsOf({ tree }: Node): string[] {
  return statementsOf(tree.rootNode).flatMap((statement) => {
    const isChoice = statement.type === "if_statement" || statement.type === "try_statement";
    if (!isChoice && (statement.type !== "expression_statement" || !ENVIRONMENT.test(statement.text))) return [];
    return outermost(statement, ["assignment", "function_definition"]).flatMap(
      (each) => field(each, "left")?.text ?? [],
    );
  });
}

function dependsOnEnvironment(statement: Node): boolean {
  const flags = flagsOf(statement);
  const heads = [statement, ...statementsOf(statement).filter(({ type }) => type === "elif_clause")];
  return heads.some((head) => {
    const condition = field(head, "condition")?.text ?? "";
    return ENVIRONMENT.test(condition) || condition.split(/\W+/).some((word) => flags.includes(word));
  });
}

/** Whether some case of the test ought to come to it. `all` are the test's assertions. */
export function isDue({ node, kind, statement }: Assertion, test: Node, all: readonly Assertion[]): boolean {
  // A `pytest.raises(…)` in a decorator's table is made before any case runs.
  if (kind === "guard" || kind === "context" || !holds(test, node)) return false;
  const branches = test.descendantsOfType("if_statement").filter(dependsOnEnvironment);
  if (branches.some((each) => holds(each, node) || (each.endIndex < node.startIndex && /\breturn\b/.test(each.text))))
    return false;
  // Either half of `try: assert A; except E: assert B` is an answer.
  return !ancestorsOf(statement).some((each) => {
    const parts = each.type === "try_statement" ? statementsOf(each) : [];
    const others = parts.filter((part) => !holds(part, node));
    return others.some(
      (part) => /ImportError|ModuleNotFound|skip/.test(part.text) || all.some((one) => holds(part, one.node)),
    );
  });
}
