// What an import stands for while a test file is read.

import { posix } from "node:path";
import { type Parsed, parseJavaScript } from "../../source/javascript/parse.ts";
import { keyName } from "../../source/javascript/walk.ts";
import { RUNNER_MODULE } from "../../test-syntax/vocabulary/declaring.ts";
import { evaluate, type Flow, type Scope } from "./evaluate.ts";
import { runStatements } from "./statements.ts";
import { entriesOf, MODULE, memberOf, objectOf, type Term, term } from "./term.ts";

/** One commit's files. */
export interface Tree {
  paths: readonly string[];
  text(path: string): string | undefined;
  isSource(path: string): boolean;
}

const ASSERT = term("name", "assert");
const holdsAssertions = (text: string): boolean =>
  /\bexpect\(/.test(text) || text.split(/["']/).some((piece) => RUNNER_MODULE.test(piece));

function resolved(specifier: string, from: string, tree: Tree): string | undefined {
  const path = posix.join(posix.dirname(from), specifier);
  const endings = ["ts", "js", "tsx", "jsx", "mjs", "cjs", "json"].flatMap((each) => [`.${each}`, `/index.${each}`]);
  const candidates = [path, path.replace(/js(x?)$/, "ts$1"), ...endings.map((ending) => path + ending)];
  return candidates.find((each) => /\.([cm]?[jt]sx?|json)$/.test(each) && tree.text(each) !== undefined);
}

function exportsOf(file: Parsed, flow: Flow): Term {
  const scope: Scope = { names: new Map(), file, flow };
  runStatements(file.program.body, scope);
  const names = new Map(scope.names);
  for (const node of file.program.body) {
    const from = "source" in node && node.source ? flow.moduleOf(node.source.value, file) : undefined;
    if (node.type === "ExportAllDeclaration" && from) for (const entry of entriesOf(from)) names.set(...entry);
    for (const { local, exported } of node.type === "ExportNamedDeclaration" ? node.specifiers : []) {
      names.set(keyName(exported, false) ?? "", memberOf(from ?? objectOf(names), keyName(local, false) ?? ""));
    }
    const assigned =
      node.type === "ExpressionStatement" && node.expression.type === "AssignmentExpression" && node.expression;
    const [target, name] =
      (assigned &&
        /^(?:module\.)?exports(?:\.(\w+))?$/.exec(file.text.slice(assigned.left.start, assigned.left.end))) ||
      [];
    if (!assigned || !target) continue;
    const value = evaluate(assigned.right, scope);
    if (!name) return value;
    names.set(name, value);
  }
  return objectOf(names);
}

/** Test helpers and fixtures are opened, so that an assertion which moves into one is still there. The product is not. */
export function moduleLoader(tree: Tree, flow: () => Flow): Flow["moduleOf"] {
  const loaded = new Map<string, Term>();
  return (specifier, from) => {
    if (/^(node:)?assert(\/strict)?$/.test(specifier))
      return specifier.endsWith("t/strict") ? memberOf(ASSERT, "strict") : ASSERT;
    if (specifier === "node:test") return term("name", "test");
    const path = specifier.startsWith(".") ? resolved(specifier, from.path, tree) : undefined;
    const text = path && tree.text(path);
    if (!path || !text || (tree.isSource(path) && !holdsAssertions(text))) return MODULE;
    if (!loaded.has(path)) {
      loaded.set(path, MODULE);
      try {
        const code = path.endsWith(".json") ? `module.exports = ${text}` : text;
        loaded.set(path, exportsOf(parseJavaScript(path, code), flow()));
      } catch {
        // A helper that cannot be parsed fails the run, which says more than we could here.
      }
    }
    return loaded.get(path) ?? MODULE;
  };
}
