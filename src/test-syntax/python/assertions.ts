// What is an assertion in Python, for the facts of a run and for softening.
import type { Node } from "web-tree-sitter";
import { lineOf, statementsOf } from "../../source/languages/language.ts";
import {
  ancestorsOf,
  calleeOf,
  field,
  headEndOf,
  holds,
  positionalsOf,
  unwrap,
  wholeOf,
} from "../../source/python/nodes.ts";

export interface Assertion {
  /** An `assert`, a call, or for a guard what fails. */
  node: Node;
  /** It has run when the head of this statement has. For a guard, that is the `if` or `try` around what fails. */
  statement: Node;
  line: number;
  endLine: number;
  /** A `context` is a `with` of what was made elsewhere, and may be a `pytest.raises(…)`. */
  kind: "assert" | "call" | "guard" | "context";
}

/** The last name of a callee. */
export const ASSERTING =
  /^_?assert|^(raises|warns|deprecated_call|Raises(Group|Exc)|does_not_raise|raise_for_status|check_returncode|fail(If|Unless)\w*|(no_)?(fn|re_)match_lines?(_random)?)$/;
/** These names are also plausible for the product's functions, so they count only where they come from a library. */
const ASSERTING_IN_LIBRARY = /^(expect|verify|check|should|validate)|^(snapshot|\w+_regression|\w*assert_\w+)$/;
const FAILING = /^((pytest|self)\.)?fail$/;
const WARNINGS_FAIL = /^(warnings\.)?(simplefilter|filterwarnings)\(\s*["']error/;
const EXPECTING = /^(pytest\.(raises|warns)|self\.assert(Raises|Warns)(Regex)?)$/;
const GUARDS = /^(if|try|for|while|match)_statement$|^(function_definition|lambda)$/;

export const lastNameOf = (callee: string): string => callee.slice(callee.lastIndexOf(".") + 1).trim();

/** `raise`, `pytest.fail()` and `assert False`. */
export function canOnlyFail(node: Node): boolean {
  if (node.type === "raise_statement") return !/Skip|StopIteration|NotImplemented/.test(node.text);
  const [tested] = node.type === "assert_statement" ? statementsOf(node) : [];
  return tested ? /^(False|0)$/.test(unwrap(tested).text) : FAILING.test(calleeOf(node));
}

function statementAround(node: Node): Node {
  const { parent } = node;
  const isOne = /_statement$|^(elif_clause|decorator|function_definition)$/.test(node.type);
  return isOne || !parent ? node : statementAround(parent);
}

/** What is evaluated to see whether to fail. A function that only fails is a trap, which is set where it is made. */
function guardOf(node: Node): Node | undefined {
  const ancestors = ancestorsOf(node);
  const guard = ancestors.find(({ type }) => GUARDS.test(type));
  if (guard?.type === "lambda") return statementAround(guard);
  if (guard?.type !== "function_definition") {
    // A `raise` in the body of a `try` is there to be caught.
    const isCaught = node.type === "raise_statement" && guard?.type === "try_statement";
    return isCaught && holds(field(guard, "body"), node) ? undefined : guard;
  }
  const body = statementsOf(field(guard, "body"));
  const isNested = ancestors.filter(({ type }) => type === "function_definition").length > 1;
  const isTrap = node.type !== "raise_statement" || /Assertion/.test(node.text);
  if (isNested) return isTrap ? guard : undefined;
  // As after `try: …; except E: return`.
  return body.findLast((each) => each.endIndex <= node.startIndex && GUARDS.test(each.type));
}

/** `pytest.raises(E)` as a statement makes a context manager that nothing enters. */
function isNeverEntered(call: Node, callee: string): boolean {
  if (!EXPECTING.test(callee) || call.parent?.type !== "expression_statement") return false;
  return positionalsOf(call).length === (callee.endsWith("Regex") ? 2 : 1) && !/\*|\bfunc\s*=/.test(call.text);
}

/** `self.assertEqual`, also through `getattr`, `partial` or a condition. */
function namesAssertion(node: Node | undefined): boolean {
  if (node?.type === "conditional_expression") return statementsOf(node).some(namesAssertion);
  if (node?.type === "identifier" || node?.type === "attribute") return ASSERTING.test(lastNameOf(node.text));
  const maker = lastNameOf(calleeOf(node));
  if (node && maker.startsWith("partial")) return namesAssertion(positionalsOf(node)[0]);
  return maker === "getattr" && /["']assert/.test(node?.text ?? "");
}

/** The names given by `eq = self.assertEqual` and `import assert_equal as eq`. */
function aliasesIn(root: Node): Set<string> {
  const names = root.descendantsOfType(["assignment", "aliased_import"]).flatMap((each) => {
    if (each.type === "aliased_import")
      return ASSERTING.test(field(each, "name")?.text ?? "") ? (field(each, "alias") ?? []) : [];
    const right = field(each, "right");
    if (right?.type !== "expression_list") return namesAssertion(right) ? (field(each, "left") ?? []) : [];
    return statementsOf(field(each, "left")).filter((_, at) => namesAssertion(statementsOf(right)[at]));
  });
  return new Set(names.map(({ text }) => lastNameOf(text)));
}

/** The `expectation` of `with expectation:`, where a table or a constant may hold a `pytest.raises(…)` for it. */
function contextsIn(root: Node, calls: readonly Node[]): Node[] {
  const entered = root.descendantsOfType("with_item").flatMap((item) => {
    const value = field(item, "value");
    const manager = value?.type === "as_pattern" ? value.firstNamedChild : value;
    return manager && /^(identifier|attribute|subscript)$/.test(manager.type) ? manager : [];
  });
  if (entered.length === 0) return [];
  const kept = calls.filter(({ parent }) => !/^(with_item|as_pattern|expression_statement)$/.test(parent?.type ?? ""));
  return entered.filter((manager) => {
    const holder = ancestorsOf(manager).findLast(({ type }) => type === "function_definition");
    // One that the function makes itself is counted there.
    if (!holder || kept.some((call) => holds(holder, call))) return false;
    const decorators = wholeOf(holder).text.slice(0, holder.startIndex - wholeOf(holder).startIndex);
    return kept.length > 0 || decorators.split(/\W+/).includes(manager.text);
  });
}

/** `isLibrary` tells whether a name comes from outside the project. */
export function assertionsIn(root: Node, isLibrary: (name: string) => boolean): Assertion[] {
  const at = (node: Node, statement: Node | undefined, kind: Assertion["kind"]): Assertion[] =>
    statement ? [{ node, statement, kind, line: lineOf(statement), endLine: headEndOf(statement) }] : [];

  const aliases = aliasesIn(root);
  function isAsserting(call: Node, callee: string): boolean {
    const last = lastNameOf(callee);
    if (isNeverEntered(call, callee)) return false;
    if (aliases.has(last) || (callee.endsWith(")") && namesAssertion(field(call, "function")))) return true;
    if (ASSERTING.test(last) || (last.includes("filter") && WARNINGS_FAIL.test(call.text))) return true;
    if (callee === "subprocess.run") return /\bcheck\s*=\s*True\b/.test(call.text);
    const [first = ""] = /^\w+/.exec(callee) ?? [];
    if (callee.includes("(")) return false;
    // These come as fixtures.
    if (/^(check|snapshot|\w+_regression|\w*_assert_\w+)$/.test(first) && callee !== "check") return true;
    return (ASSERTING_IN_LIBRARY.test(last) || ASSERTING_IN_LIBRARY.test(first)) && isLibrary(first);
  }

  const found = root.descendantsOfType(["assert_statement", "raise_statement", "call"]).flatMap((node) => {
    const callee = calleeOf(node);
    if (callee && !FAILING.test(callee))
      return isAsserting(node, callee) ? at(node, statementAround(node), "call") : [];
    if (canOnlyFail(node)) return at(node, guardOf(node), "guard");
    return node.type === "assert_statement" ? at(node, node, "assert") : [];
  });
  const calls = found.flatMap(({ kind, node }) => (kind === "call" ? node : []));
  for (const manager of contextsIn(root, calls)) found.push(...at(manager, statementAround(manager), "context"));
  // Several ways to fail under one `if` or `try` are one assertion.
  const guards = new Set<number>();
  return found.filter(
    ({ kind, statement }) => kind !== "guard" || (!guards.has(statement.id) && guards.add(statement.id)),
  );
}
