// A file of test code with each node's parent and each name's binding.

import type { Node } from "oxc-parser";
import { isOnlyBindingIdentifier, isReferenceIdentifier, ScopeTracker, walk as walkScopes } from "oxc-walker";
import type { Parsed } from "../source/javascript/parse.ts";
import { eachChild, type FunctionNode, isFunction, unwrap, walk } from "../source/javascript/walk.ts";
import { bare } from "./chains.ts";

export interface Binding {
  name: string;
  /** The import specifier, declarator, function, class or catch clause that makes it; for a parameter, its function. */
  declaration: Node;
  isParameter: boolean;
  /** The function that holds it. Absent at the top level. */
  within: FunctionNode | undefined;
  /** The identifier in the declaration. */
  id: Node;
  reads: Node[];
  /** Where something besides its declaration assigns to it. */
  writes: Node[];
}

export interface Tree extends Parsed {
  parentOf(node: Node): Node | undefined;
  /** Innermost first. */
  ancestorsOf(node: Node): Node[];
  functionAround(node: Node): FunctionNode | undefined;
  bindingOf(identifier: Node): Binding | undefined;
  /** Whether an identifier's value is read there, as against declared, assigned, exported or used as a key. */
  isRead(identifier: Node): boolean;
  /** The nearest ancestor that is no parenthesis, cast or `(0, …)`, and its child on the way there. */
  useOf(node: Node): { parent: Node | undefined; child: Node };
  bindings: Binding[];
  /** All that exist at run time, each before its children. To go through these is much quicker than to walk. */
  nodes: Node[];
  /** Those of them that are inside a function, with that function first. */
  nodesIn(node: FunctionNode): Node[];
}

const DECLARES = /Specifier$|Function|^(VariableDeclarator|CatchClause|Class\w+|TS\w+Declaration)$/;
const NAMES_ONLY = /^(ExportSpecifier|TSImportEqualsDeclaration)$/;

function identifierIn(declaration: Node): (Node & { name: string }) | undefined {
  const id = "local" in declaration ? declaration.local : isFunction(declaration) ? declaration.id : declaration;
  return id?.type === "Identifier" ? id : undefined;
}

/** The identifiers that a pattern binds or assigns. */
export function targetsOf(pattern: Node | null): Node[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern];
    case "ObjectPattern":
      return pattern.properties.flatMap((each) => targetsOf(each.type === "Property" ? each.value : each));
    case "ArrayPattern":
      return pattern.elements.flatMap(targetsOf);
    case "AssignmentPattern":
      return targetsOf(pattern.left);
    case "RestElement":
      return targetsOf(pattern.argument);
    case "TSParameterProperty":
      return targetsOf(pattern.parameter);
    default:
      return pattern && unwrap(pattern) !== pattern ? targetsOf(unwrap(pattern)) : [];
  }
}

/** The pattern that a node writes to. */
function assignedBy(node: Node): Node | null {
  if (node.type === "UpdateExpression") return node.argument;
  const assigns =
    node.type === "AssignmentExpression" || node.type === "ForInStatement" || node.type === "ForOfStatement";
  return assigns ? node.left : null;
}

/** What a name was declared as: a function, a class, or a variable's first value. */
export function declaredAs(binding: Binding | undefined): Node | undefined {
  if (!binding || binding.isParameter) return undefined;
  const { declaration } = binding;
  return declaration.type === "VariableDeclarator" && declaration.init ? unwrap(declaration.init) : declaration;
}

export function contains(node: Node, matches: (each: Node) => boolean, intoFunctions = false): boolean {
  let found = false;
  walk(node, (each) => {
    found ||= matches(each);
    return !found && (intoFunctions || each === node || !isFunction(each));
  });
  return found;
}

export const isInside = (inner: Node, outer: Node): boolean => outer.start <= inner.start && inner.end <= outer.end;

export function treeOf(parsed: Parsed): Tree {
  const parents = new Map<Node, Node>();
  const declared = new Map<Node, Binding>();
  const resolved = new Map<Node, Binding>();
  const reads = new Set<Node>();
  const written = new Set<Node>();

  function ancestorsOf(node: Node): Node[] {
    const ancestors: Node[] = [];
    for (let at = parents.get(node); at; at = parents.get(at)) ancestors.push(at);
    return ancestors;
  }
  function functionAround(node: Node): FunctionNode | undefined {
    const parent = parents.get(node);
    return !parent || isFunction(parent) ? parent : functionAround(parent);
  }
  function useOf(node: Node): ReturnType<Tree["useOf"]> {
    const parent = parents.get(node);
    return parent && bare(parent) !== parent && bare(parent) === bare(node) ? useOf(parent) : { parent, child: node };
  }
  function bindingAt(id: Node & { name: string }, isParameter: boolean): Binding {
    const around = ancestorsOf(id);
    const declaration = around.find((each) => DECLARES.test(each.type)) as Node;
    const within = around.find((each) => isFunction(each) && (isParameter || each !== declaration));
    return {
      name: id.name,
      declaration,
      isParameter,
      within: within as FunctionNode,
      id,
      reads: [],
      writes: [],
    };
  }

  // A name can be used above its declaration, so all are declared before any is looked up.
  const scopeTracker = new ScopeTracker({ preserveExitedScopes: true });
  walkScopes(parsed.program, { scopeTracker });
  scopeTracker.freeze();
  const nodes: Node[] = [];
  const spans = new Map<Node, { from: number; to: number }>();
  function list(node: Node): void {
    const from = nodes.push(node) - 1;
    const assigned = assignedBy(node);
    if (assigned) for (const id of targetsOf(assigned)) written.add(id);
    eachChild(node, (child) => {
      parents.set(child, node);
      list(child);
    });
    if (isFunction(node)) spans.set(node, { from, to: nodes.length });
  }
  list(parsed.program);
  walkScopes(parsed.program, {
    scopeTracker,
    enter(node, parent) {
      if ((node.type !== "Identifier" && node.type !== "JSXIdentifier") || !parents.has(node)) return;
      const isReference = isReferenceIdentifier(node, parent);
      const found =
        isReference || isOnlyBindingIdentifier(node, parent) ? scopeTracker.getDeclaration(node.name) : null;
      const id = found && identifierIn(found.node);
      const isRead = isReference && node.type === "Identifier" && node !== id && !written.has(node);
      if (isRead && !NAMES_ONLY.test(parent?.type ?? "")) reads.add(node);
      if (!id || !parents.has(id) || found.type === "FunctionArguments") return;
      const binding = declared.get(id) ?? bindingAt(id, found.type === "FunctionParam");
      declared.set(id, binding);
      resolved.set(node, binding);
      if (reads.has(node) || node.type === "JSXIdentifier") binding.reads.push(node);
      else if (written.has(node)) binding.writes.push(node);
    },
  });
  return {
    ...parsed,
    parentOf: (node) => parents.get(node),
    ancestorsOf,
    functionAround,
    bindingOf: (identifier) => resolved.get(identifier),
    isRead: (identifier) => reads.has(identifier),
    useOf,
    nodes,
    nodesIn: (node) => nodes.slice(spans.get(node)?.from, spans.get(node)?.to),
    bindings: [...declared.values()],
  };
}
