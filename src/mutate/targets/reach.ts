// Whether a test can call a function, and stand in for all that it depends on.
import type { Node } from "oxc-parser";
import type { Parsed } from "../../source/javascript/parse.ts";
import { isFunction, namePath, unwrap, walk } from "../../source/javascript/walk.ts";
import type { FunctionSpan } from "../plan/mutant.ts";

export interface Obstacle {
  reason: "not-exported" | "unmockable";
  detail: string;
}

function isName(node: Node, parent: Node | undefined): node is Node & { name: string } {
  if (node.type !== "Identifier") return false;
  if (!parent || !("computed" in parent) || parent.computed) return true;
  return !("property" in parent && parent.property === node) && !("key" in parent && parent.key === node);
}

function namesIn(node: Node): Set<string> {
  const names = new Set<string>();
  walk(node, (each, parent) => {
    if (isName(each, parent)) names.add(each.name);
  });
  return names;
}

/** Those that it uses and does not declare. Scopes are not told apart, which errs toward "can be mocked". */
function freeNamesIn(node: Node): Set<string> {
  const free = namesIn(node);
  walk(node, (each) => {
    const declared = isFunction(each) ? each.params : each.type === "VariableDeclarator" ? [each.id] : [];
    for (const pattern of declared) for (const name of namesIn(pattern)) free.delete(name);
  });
  return free;
}

function dynamicCodeIn(node: Node): string | undefined {
  let found: string | undefined;
  walk(node, (each) => {
    if (each.type === "ImportExpression" && each.source.type !== "Literal") found = "imports a computed path";
    if (each.type !== "CallExpression" || each.callee.type !== "Identifier") return;
    if (each.callee.name === "eval") found = "calls eval";
    if (each.callee.name === "require" && each.arguments[0]?.type !== "Literal") found = "requires a computed path";
  });
  return found;
}

/** Imports, parameters and globals can be mocked. A module's own variable cannot be, nor code that is found at run time. */
export function obstacleFinder({ program, text }: Parsed): (span: FunctionSpan) => Obstacle | undefined {
  const declarations = new Map<string, Node>();
  const exported = new Set<string>();
  const exporting: Node[] = [];
  for (const statement of program.body) {
    const declaration = ("declaration" in statement && statement.declaration) || statement;
    const declarators = declaration.type === "VariableDeclaration" ? declaration.declarations : [declaration];
    for (const each of declarators)
      if ("id" in each && each.id?.type === "Identifier") declarations.set(each.id.name, each);
    const isCommonJs = /^(module\.exports|exports\.)/.test(text.slice(statement.start, statement.start + 14));
    if (!isCommonJs && !/^(Export|TSExportAssignment)/.test(statement.type)) continue;
    exporting.push(statement);
    walk(statement, (each, parent) => {
      if (isName(each, parent)) exported.add(each.name);
      return !isFunction(each);
    });
  }
  const reassigned = new Set<string>();
  walk(program, (node) => {
    const target = node.type === "AssignmentExpression" ? node.left : node.type === "UpdateExpression" && node.argument;
    if (target && unwrap(target).type === "Identifier") reassigned.add(namePath(target)?.[0] ?? "");
  });
  const variables = program.body.flatMap((statement) => {
    const declaration = ("declaration" in statement && statement.declaration) || statement;
    if (declaration.type !== "VariableDeclaration" || declaration.kind === "const") return [];
    return declaration.declarations.flatMap(({ id }) => [...namesIn(id)]).filter((name) => reassigned.has(name));
  });

  function unmockableIn(node: Node, seen: Set<string>): string | undefined {
    const dynamic = dynamicCodeIn(node);
    if (dynamic) return dynamic;
    for (const name of freeNamesIn(node)) {
      if (variables.includes(name)) return `depends on the module's variable ${name}`;
      const declaration = seen.has(name) ? undefined : declarations.get(name);
      seen.add(name);
      const found = declaration && unmockableIn(declaration, seen);
      if (found) return found;
    }
    return undefined;
  }

  return ({ name, start, end }) => {
    let node: Node | undefined;
    let isPrivate = name.includes("#");
    walk(program, (each) => {
      if (each.start >= end || each.end < end) return false;
      if ("accessibility" in each && /^(private|protected)$/.test(each.accessibility ?? "")) isPrivate = true;
      if (isFunction(each) && each.end === end) node ??= each;
      return node === undefined;
    });
    const isInExport = exporting.some((each) => each.start <= start && end <= each.end);
    if (isPrivate || !(isInExport || exported.has(name.split(".")[0] ?? ""))) {
      return { reason: "not-exported", detail: isPrivate ? "private" : "not exported" };
    }
    const detail = node && unmockableIn(node, new Set());
    return detail ? { reason: "unmockable", detail } : undefined;
  };
}
