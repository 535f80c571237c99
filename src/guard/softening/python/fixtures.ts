// A fixture with `params` is a table for each test that uses it.
import type { Node } from "web-tree-sitter";
import { statementsOf } from "../../../source/languages/language.ts";
import { calleeOf, decoratorsOf, field } from "../../../source/python/nodes.ts";
import { literal, type Term, term } from "../term.ts";
import { type Helper, parametersOf } from "./follow.ts";
import { argumentsOf, called, named } from "./terms.ts";

const askedBy = (definition: Node): string[] =>
  parametersOf(definition).map((each) => (field(each, "name") ?? each.firstNamedChild ?? each).text);

function rowsOf(name: string, { definition, names }: Helper): Term[] | undefined {
  const call = decoratorsOf(definition)
    .map((each) => statementsOf(each)[0])
    .find((each) => calleeOf(each).endsWith("fixture"));
  const params = call && argumentsOf(call, names).keywords.get("params");
  if (params?.kind !== "array") return undefined;
  const isPlain = /^(return|yield) request\.param$/.test(statementsOf(field(definition, "body")).at(-1)?.text ?? "");
  return params.parts.map((row) => (isPlain || row.parts[0]?.label === "param" ? row : called(named(name), row)));
}

/** As `parametrize` marks, for the fixtures that a test asks for and for theirs. */
export function fixtureTables(test: Node, fixtureOf: (name: string) => Helper | undefined): Term[] {
  const tables: Term[] = [];
  const asked = new Set(askedBy(test));
  for (const name of asked) {
    const fixture = fixtureOf(name);
    if (!fixture) continue;
    for (const each of askedBy(fixture.definition)) asked.add(each);
    const rows = rowsOf(name, fixture);
    if (rows) tables.push(called(named("parametrize"), literal(name), term("array", "", rows)));
  }
  return tables;
}
