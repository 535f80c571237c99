// A fixture with `params` is a table for each test that uses it.
import type { Node } from "web-tree-sitter";
import { statementsOf } from "../../../source/languages/language.ts";
import { calleeOf, decoratorsOf, field } from "../../../source/python/nodes.ts";
import { literal, type Term, term } from "../term.ts";
import { type Helper, parametersOf } from "./follow.ts";
import { argumentsOf, called, named } from "./terms.ts";

const askedBy = (definition: Node): string[] =>
  parametersOf(definition).map((each) => (field(each, "name") ?? each.firstNamedChild ?? each).text);

/** What a fixture's decorator is given under this keyword. */
export function fixtureSetting({ definition, names }: Helper, keyword: string): Term | undefined {
  const call = decoratorsOf(definition)
    .map((each) => statementsOf(each)[0])
    .find((each) => calleeOf(each).endsWith("fixture"));
  return call && argumentsOf(call, names).keywords.get(keyword);
}

function tableOf(name: string, fixture: Helper): Term | undefined {
  const { definition } = fixture;
  const params = fixtureSetting(fixture, "params");
  if (params?.kind !== "array") return params;
  const isPlain = /^(return|yield) request\.param$/.test(statementsOf(field(definition, "body")).at(-1)?.text ?? "");
  const rows = params.parts.map((row) => (isPlain || row.parts[0]?.label === "param" ? row : called(named(name), row)));
  return term("array", "", rows);
}

/** As `parametrize` marks, for the fixtures that a test asks for and for theirs. */
export function fixtureTables(test: Node, fixtureOf: (name: string) => Helper | undefined): Term[] {
  const tables: Term[] = [];
  const asked = new Set(askedBy(test));
  for (const name of asked) {
    const fixture = fixtureOf(name);
    if (!fixture) continue;
    for (const each of askedBy(fixture.definition)) asked.add(each);
    const table = tableOf(name, fixture);
    if (table) tables.push(called(named("parametrize"), literal(name), table));
  }
  return tables;
}
