// Finds a Python test whose assertions examine only what it made itself. Any doubt clears it.
import type { Node } from "web-tree-sitter";
import { statementsOf } from "../../source/languages/language.ts";
import { field, variablesIn } from "../../source/python/nodes.ts";
import type { Assertion } from "./assertions.ts";

const PURE = new Set([
  ...["len", "sum", "min", "max", "abs", "round", "sorted", "reversed", "range", "all", "any", "zip", "enumerate"],
  ...["str", "int", "float", "bool", "list", "tuple", "dict", "set", "isinstance", "Mock", "MagicMock", "AsyncMock"],
]);
const MOCK_MAKER = /^(mock|mocker|unittest\.mock)\.(Magic|Async)?Mock$/;

function namesIn(statement: Node): string[] {
  const isHarmless = ({ parent, text }: Node): boolean =>
    parent?.type === "attribute" &&
    (MOCK_MAKER.test(parent.text) || (text === "self" && /^self\.assert[A-Z]/.test(parent.text)));
  return variablesIn(statement).flatMap((each) => (isHarmless(each) ? [] : each.text));
}

/** The names that are bound anywhere in it. */
function boundIn(node: Node): Set<string> {
  const targets = node
    .descendantsOfType(["assignment", "for_in_clause", "for_statement"])
    .flatMap((each) => field(each, "left") ?? []);
  const plain = targets.filter(({ type }) => type !== "attribute" && type !== "subscript");
  return new Set(plain.flatMap((each) => variablesIn(each).map(({ text }) => text)));
}

/** A function that uses nothing but its arguments. */
function isSelfContained(definition: Node, isPure: (name: string) => boolean): boolean {
  const own = new Set([...boundIn(definition), ...namesIn(field(definition, "parameters") ?? definition)]);
  return namesIn(field(definition, "body") ?? definition).every((name) => own.has(name) || isPure(name));
}

/**
 * Gives the names of the test's own functions that its assertions rest on, or undefined where one may see the product.
 * `assertions` are all that ran. `isImported` is true of a name that the file takes from the project.
 */
export function ownValuesOf(
  test: Node,
  assertions: readonly Assertion[],
  isImported: (name: string) => boolean,
): string[] | undefined {
  const body = field(test, "body");
  const isAtTop = ({ kind, statement }: Assertion): boolean => kind !== "guard" && statement.parent?.id === body?.id;
  if (!body || assertions.length === 0 || !assertions.every(isAtTop)) return undefined;
  const isPure = (name: string): boolean => PURE.has(name) && !isImported(name);
  const examined = assertions.flatMap(({ statement }) => namesIn(statement));
  if (examined.some(isImported)) return undefined;

  const statements = statementsOf(body);
  const parameters = namesIn(field(test, "parameters") ?? test);
  if (examined.some((name) => parameters.includes(name))) return undefined;
  const bound = boundIn(body);
  const groups = statements.map((statement) => ({ statement, names: namesIn(statement) }));
  const copies: string[] = [];
  // Names that share a statement may share a value, so all that the examined ones are linked to must be the test's own.
  const linked = new Set(examined);
  for (const name of linked) {
    if (isPure(name)) continue;
    const isNamed = (each: Node): boolean => each.type === "function_definition" && field(each, "name")?.text === name;
    const definition = bound.has(name)
      ? undefined
      : (statements.find(isNamed) ?? statementsOf(test.tree.rootNode).find(isNamed));
    if (definition ? !isSelfContained(definition, isPure) : !bound.has(name) || parameters.includes(name))
      return undefined;
    if (definition) copies.push(name);
    for (const { statement, names } of groups) {
      if (!names.includes(name) || statement.id === definition?.id) continue;
      if (!/^(expression|assert)_statement$/.test(statement.type)) return undefined;
      for (const each of names) linked.add(each);
    }
  }
  return copies;
}
