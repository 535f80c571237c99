// The tests of one Python file, and what each asserts.
import { posix } from "node:path";
import type { Node, Parser, Tree as Syntax } from "web-tree-sitter";
import { lineOf, statementsOf } from "../../../source/languages/language.ts";
import { decoratorsOf, field } from "../../../source/python/nodes.ts";
import { importsIn, modulesByName } from "../../../test-syntax/python/imports.ts";
import type { Guard } from "../evaluate.ts";
import type { Tree } from "../modules.ts";
import type { Test } from "../read-tests.ts";
import { chainOf, entriesOf, partsOf, type Term, UNKNOWN } from "../term.ts";
import { fixtureSetting, fixtureTables } from "./fixtures.ts";
import { follow, type Helper, type Reading, sourceOf } from "./follow.ts";
import { ANYTHING, bind, type Names, named, termOf } from "./terms.ts";

interface Module {
  root: Node;
  names: Names;
  imports: Map<string, string>;
}

interface Mark {
  term: Term;
  text: string;
}

const MOST_CASES = 2000;

const nameOf = (definition: Node): string => field(definition, "name")?.text ?? "";

/** Of two with one name, Python keeps the later. */
function definitionsIn(block: Node | undefined): Node[] {
  const all = statementsOf(block)
    .map((each) => field(each, "definition") ?? each)
    .filter(({ type }) => type.endsWith("_definition"));
  return [...new Map(all.map((each) => [nameOf(each), each])).values()];
}

function assignmentsIn(block: Node | undefined): Node[] {
  return statementsOf(block).flatMap(({ firstNamedChild: first }) => (first?.type === "assignment" ? first : []));
}

function offBy({ term, text }: Mark): Test["off"] {
  const { name = "", args: [condition] = [] } = chainOf(term).at(-1) ?? {};
  if (name === "xfail" || name === "expectedFailure") return { why: "expected to fail", text };
  if (name === "skip" || (/^skip[iI]f$/.test(name) && condition?.value === true)) return { why: "skipped", text };
  return /^skip([iI]f|Unless)$/.test(name) ? { why: "skipped on a condition", text } : undefined;
}

/** `pytestmark = …` and `__test__ = False`, in a module or a class. */
function marksIn(block: Node | undefined, names: Names): Mark[] {
  return assignmentsIn(block).flatMap((each) => {
    const text = sourceOf(each);
    if (/^__test__ ?= ?False/.test(text)) return { term: named("skip"), text };
    const value = field(each, "left")?.text === "pytestmark" ? termOf(field(each, "right"), names) : undefined;
    return (value?.kind === "array" ? value.parts : [value ?? []].flat()).map((term) => ({ term, text }));
  });
}

/** The values of one row of a table. A row that is marked as skipped or failing has none. */
function valuesOf(row: Term, count: number): readonly Term[] | undefined {
  const isWrapped = row.kind === "call" && row.parts[0]?.label === "param";
  if (!isWrapped) return count === 1 ? [row] : entriesOf(row).map(([, value]) => value);
  const isOff = partsOf(row.parts[count + 1] ?? UNKNOWN).some(({ label }) => /^(skip|xfail)$/.test(label));
  return isOff ? undefined : row.parts.slice(1, count + 1);
}

function isUnreadTable(mark: Term): boolean {
  const { name, args: [, table] = [] } = chainOf(mark).at(-1) ?? {};
  return name === "parametrize" && table !== undefined && table.kind !== "array";
}

/** The names of each case that `parametrize` makes. A table that is no literal leaves its names as they are. */
function casesOf(marks: Term[], names: Names): Names[] {
  let cases = [names];
  for (const term of marks) {
    const { name, args: [given, table] = [] } = chainOf(term).at(-1) ?? {};
    if (name !== "parametrize" || table?.kind !== "array" || cases.length * table.parts.length > MOST_CASES) continue;
    const keys =
      given?.kind === "array"
        ? given.parts.map(({ value }) => String(value))
        : (String(given?.value).match(/\w+/g) ?? []);
    const rows = table.parts.map((row) => valuesOf(row, keys.length)).filter((row) => row !== undefined);
    cases = cases.flatMap((outer) =>
      rows.map((row) => new Map([...outer, ...keys.map((key, at) => [key, row[at] ?? UNKNOWN] as const)])),
    );
  }
  return cases;
}

/** Undefined where the file has a syntax error. */
export function readPythonTests(path: string, tree: Tree, parser: Parser): Test[] | undefined {
  const trees: Syntax[] = [];
  const modules = new Map<string, Module>();
  const support = modulesByName(tree.paths.filter((each) => each.endsWith(".py") && !tree.isSource(each)));

  function load(file: string): Module {
    const known = modules.get(file);
    if (known) return known;
    const syntax = parser.parse(tree.text(file) ?? "") as Syntax;
    trees.push(syntax);
    const root = syntax.rootNode;
    const imports = importsIn(file, root);
    // By its own name, so that an alias changes nothing.
    const names: Names = new Map(
      [...imports].map(([name, dotted]) => [
        name,
        /\bmock\.ANY$/.test(dotted) ? ANYTHING : named(dotted.split(".").at(-1) as string),
      ]),
    );
    for (const each of assignmentsIn(root)) bind(field(each, "left"), termOf(field(each, "right"), names), names);
    modules.set(file, { root, names, imports });
    return { root, names, imports };
  }

  function helperOf(callee: string, { root, names, imports }: Module, around: Node | undefined): Helper | undefined {
    const [first = "", ...rest] = callee.split(".");
    const find = (block: Node | undefined, name: string | undefined): Node | undefined =>
      definitionsIn(block).find((each) => each.type === "function_definition" && nameOf(each) === name);
    const own = first === "self" ? find(around, rest[0]) : rest.length === 0 && find(root, first);
    if (own) return { definition: own, names };
    const parts = [...(imports.get(first)?.split(".") ?? []), ...rest];
    const file = imports.has(first) ? support.get(parts.slice(0, -1).join(".")) : undefined;
    const definition = file && find(load(file).root, parts.at(-1));
    return file && definition ? { definition, names: load(file).names } : undefined;
  }

  const conftests = tree.paths
    .filter((each) => posix.basename(each) === "conftest.py" && path.startsWith(each.replace(/conftest\.py$/, "")))
    .sort((a, b) => b.length - a.length);
  const fixtures = new Map<string, Helper | undefined>();
  function fixtureOf(name: string, module: Module, around: Node | undefined): Helper | undefined {
    const key = `${around?.id} ${name}`;
    if (!fixtures.has(key)) {
      const renamedIn = (block: Node | undefined, { names }: Module): Helper | undefined =>
        definitionsIn(block)
          .map((definition) => ({ definition, names }))
          .find((each) => fixtureSetting(each, "name")?.value === name);
      const within = (each: Module): Helper | undefined =>
        renamedIn(each.root, each) ?? helperOf(name, each, undefined);
      let found = renamedIn(around, module) ?? helperOf(`self.${name}`, module, around) ?? within(module);
      for (const each of conftests) found ??= within(load(each));
      fixtures.set(key, found);
    }
    return fixtures.get(key);
  }

  function testsIn(block: Node | undefined, module: Module, titles: string[], above: Mark[], off: Test["off"]): Test[] {
    const { names } = module;
    const outer = [...above, ...marksIn(block, names)];
    return definitionsIn(block).flatMap((definition) => {
      const title = nameOf(definition);
      const body = field(definition, "body");
      const decorators = decoratorsOf(definition).map((each) => ({
        term: termOf(statementsOf(each)[0], names),
        text: sourceOf(each),
      }));
      const marks = [...outer, ...decorators];
      if (definition.type === "class_definition") {
        const isCollected =
          title.startsWith("Test") ||
          field(definition, "superclasses") !== undefined ||
          /Mixin|Base|Tests?$/.test(title);
        return isCollected ? testsIn(body, module, [...titles, title], marks, off) : [];
      }
      if (!title.startsWith("test") || decorators.some(({ text }) => /\bfixture\b/.test(text))) return [];
      const reading: Reading = { assertions: [], helperOf: (callee) => helperOf(callee, module, block) };
      const tables = fixtureTables(definition, (name) => fixtureOf(name, module, block));
      const terms = [...tables, ...marks.map(({ term }) => term)];
      const cases = casesOf(terms, names);
      const unread: Guard[] = terms.some(isUnreadTable) ? [{ kind: "loop", isTable: true }] : [];
      for (const each of cases) {
        const guards = cases.length > 1 ? [{ kind: "loop", excused: true } as const, ...unread] : unread;
        follow(reading, body, { names: new Map(each), guards, stack: [definition] });
      }
      const offs = [off, ...marks.map(offBy), reading.off].filter((each) => each !== undefined);
      return {
        file: path,
        name: [...titles, title].join(" > "),
        title,
        line: lineOf(definition),
        text: definition.text.split("\n")[0]?.trim() ?? "",
        off: offs.find(({ why }) => why !== "skipped on a condition") ?? offs[0],
        assertions: reading.assertions,
        body: termOf(body, names),
      };
    });
  }

  try {
    const module = load(path);
    if (module.root.hasError) return undefined;
    // A module may skip itself as it loads.
    const top: Reading = { assertions: [], helperOf: () => undefined };
    follow(top, module.root, { names: new Map(), guards: [], stack: [], isTop: true });
    return testsIn(module.root, module, [], [], top.off);
  } finally {
    for (const each of trees) each.delete();
  }
}
