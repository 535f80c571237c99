// A file of test code with each node's parent and each name's binding.
import type { Node } from "oxc-parser";
import type { Parsed } from "../source/javascript/parse.ts";
import { eachChild, type FunctionNode, isFunction, unwrap } from "../source/javascript/walk.ts";

export interface Binding {
  name: string;
  /** The import specifier, declarator, function, class or catch clause that makes it; for a parameter, its function. */
  declaration: Node;
  isParameter: boolean;
  /** The function that holds it. Absent at the top level. */
  within: FunctionNode | undefined;
  /** The identifier in the declaration. */
  id: Node;
  reads: number;
  /** Something besides its declaration assigns to it. */
  isReassigned: boolean;
}

export interface Tree extends Parsed {
  parentOf(node: Node): Node | undefined;
  /** Innermost first. */
  ancestorsOf(node: Node): Node[];
  functionAround(node: Node): FunctionNode | undefined;
  bindingOf(identifier: Node): Binding | undefined;
  /** Whether an identifier's value is read there, as against declared, assigned, exported or used as a key. */
  isRead(identifier: Node): boolean;
  /** The nearest ancestor that is no parenthesis or cast, and its child on the way there. */
  useOf(node: Node): { parent: Node | undefined; child: Node };
  bindings: Binding[];
}

const OPENS_SCOPE =
  /^(Program|BlockStatement|StaticBlock|TSModuleBlock|For(In|Of)?Statement|SwitchStatement|CatchClause)$/;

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

function isNameOnly(parent: Node, role: string): boolean {
  if (role === "property" || role === "key") return !(parent as { computed?: boolean }).computed;
  return (
    ["label", "id", "meta"].includes(role) ||
    /^(Import|Export)\w*Specifier$|^ExportAllDeclaration$|^TS(QualifiedName|ImportEquals)/.test(parent.type)
  );
}

export function treeOf(parsed: Parsed): Tree {
  const parents = new Map<Node, Node>();
  const scopes = new Map<Node, Map<string, Binding>>();
  const bindings: Binding[] = [];
  const reads = new Set<Node>();
  const written = new Set<Node>();

  function declare(
    scope: Node,
    pattern: Node | null,
    declaration: Node,
    within: FunctionNode | undefined,
    isParameter = false,
  ): void {
    for (const id of targetsOf(pattern)) {
      const binding = {
        name: (id as { name: string }).name,
        declaration,
        isParameter,
        within,
        id,
        reads: 0,
        isReassigned: false,
      };
      written.add(id);
      bindings.push(binding);
      scopes.set(scope, (scopes.get(scope) ?? new Map()).set(binding.name, binding));
    }
  }

  function visit(node: Node, block: Node, within: FunctionNode | undefined): void {
    if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") declare(block, node.id, node, within);
    else if (node.type === "FunctionExpression" || node.type === "ClassExpression")
      declare(node, node.id, node, within);
    else if (node.type === "TSEnumDeclaration" || node.type === "TSImportEqualsDeclaration")
      declare(block, node.id, node, within);
    else if (node.type === "CatchClause") declare(node, node.param, node, within);
    else if (node.type === "ImportDeclaration")
      for (const each of node.specifiers) declare(block, each.local, each, within);
    else if (node.type === "AssignmentExpression" || node.type === "ForInStatement" || node.type === "ForOfStatement") {
      for (const id of targetsOf(node.left)) written.add(id);
    } else if (node.type === "UpdateExpression") for (const id of targetsOf(node.argument)) written.add(id);
    else if (node.type === "VariableDeclaration") {
      for (const each of node.declarations)
        declare(node.kind === "var" ? (within ?? parsed.program) : block, each.id, each, within);
    }
    const inner = isFunction(node) ? node : within;
    if (isFunction(node)) for (const parameter of node.params) declare(node, parameter, node, node, true);
    eachChild(node, (child, role) => {
      parents.set(child, node);
      if (child.type === "Identifier" && !written.has(child) && !isNameOnly(node, role)) reads.add(child);
      visit(child, OPENS_SCOPE.test(node.type) ? node : block, inner);
    });
  }
  visit(parsed.program, parsed.program, undefined);

  function ancestorsOf(node: Node): Node[] {
    const ancestors: Node[] = [];
    for (let at = parents.get(node); at; at = parents.get(at)) ancestors.push(at);
    return ancestors;
  }
  function bindingOf(identifier: Node): Binding | undefined {
    if (identifier.type !== "Identifier" && identifier.type !== "JSXIdentifier") return undefined;
    for (let at = parents.get(identifier); at; at = parents.get(at)) {
      const binding = scopes.get(at)?.get(identifier.name);
      if (binding) return binding;
    }
    return undefined;
  }
  function useOf(node: Node): ReturnType<Tree["useOf"]> {
    const parent = parents.get(node);
    return parent && unwrap(parent) !== parent ? useOf(parent) : { parent, child: node };
  }
  for (const identifier of reads) {
    const binding = bindingOf(identifier);
    if (binding) binding.reads++;
  }
  for (const identifier of written) {
    const binding = bindingOf(identifier);
    if (binding && binding.id !== identifier) binding.isReassigned = true;
  }
  return {
    ...parsed,
    parentOf: (node) => parents.get(node),
    ancestorsOf,
    functionAround: (node) => ancestorsOf(node).find(isFunction),
    bindingOf,
    isRead: (identifier) => reads.has(identifier),
    useOf,
    bindings,
  };
}
