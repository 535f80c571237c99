import { type ArrowFunctionExpression, type Function as FunctionLike, type Node, visitorKeys } from "oxc-parser";

export type FunctionNode = FunctionLike | ArrowFunctionExpression;

const TYPE_KEYS = new Set([
  "typeAnnotation",
  "typeParameters",
  "typeArguments",
  "returnType",
  "superTypeArguments",
  "implements",
]);
const RUNTIME_KEYS = new Map(
  Object.entries(visitorKeys).map(([type, keys]) => [type, keys.filter((key) => !TYPE_KEYS.has(key))]),
);
const ERASED = new Set([
  "TSInterfaceDeclaration",
  "TSTypeAliasDeclaration",
  "TSDeclareFunction",
  "TSEmptyBodyFunctionExpression",
  "TSIndexSignature",
  "TSAbstractMethodDefinition",
  "TSAbstractPropertyDefinition",
  "TSAbstractAccessorProperty",
  "TSNamespaceExportDeclaration",
]);

/** Whether nothing of the node is left once types are stripped. */
export function isErased(node: Node): boolean {
  const { declare, importKind, exportKind } = node as { declare?: boolean; importKind?: string; exportKind?: string };
  return declare === true || importKind === "type" || exportKind === "type" || ERASED.has(node.type);
}

/** Calls `visit` on each child that exists at run time, in source order. Types are left out. */
export function eachChild(node: Node, visit: (child: Node, key: string) => void): void {
  for (const key of RUNTIME_KEYS.get(node.type) ?? []) {
    const value = (node as unknown as Record<string, Node | (Node | null)[] | null | undefined>)[key];
    if (!value) continue;
    if (!Array.isArray(value)) {
      if (!isErased(value)) visit(value, key);
    } else {
      for (const child of value) if (child && !isErased(child)) visit(child, key);
    }
  }
}

/** Visits a node and all below it, types left out. Return false to skip a node's children. */
export function walk(node: Node, visit: (node: Node, parent: Node | undefined) => unknown, parent?: Node): void {
  if (visit(node, parent) !== false) eachChild(node, (child) => walk(child, visit, node));
}

export function isDirective(node: Node): boolean {
  return node.type === "ExpressionStatement" && typeof node.directive === "string";
}

export function isFunction(node: Node): node is FunctionNode {
  return (
    node.type === "FunctionDeclaration" || node.type === "FunctionExpression" || node.type === "ArrowFunctionExpression"
  );
}

/** The expression inside any parentheses and type casts. */
export function unwrap(node: Node): Node {
  switch (node.type) {
    case "ParenthesizedExpression":
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
    case "TSInstantiationExpression":
    case "ChainExpression":
      return unwrap(node.expression);
    default:
      return node;
  }
}

/** The name that a key spells, where it can be known without running the code. */
export function keyName(key: Node, computed: boolean): string | undefined {
  if (key.type === "Literal") return String(key.value);
  if (computed) return undefined;
  return key.type === "Identifier" ? key.name : key.type === "PrivateIdentifier" ? `#${key.name}` : undefined;
}

/** `["a", "b", "c"]` for `a.b.c`; nothing for any other kind of expression. */
export function namePath(expression: Node): string[] | undefined {
  const node = unwrap(expression);
  if (node.type === "Identifier") return [node.name];
  if (node.type === "ThisExpression") return ["this"];
  if (node.type !== "MemberExpression") return undefined;
  const object = namePath(node.object);
  const key = keyName(node.property, node.computed);
  return object && key !== undefined ? [...object, key] : undefined;
}

/** Where a statement's text begins. Decorators that stand before `export` lie outside its node. */
export function startOf(statement: Node): number {
  const inner = "declaration" in statement ? statement.declaration : statement;
  return Math.min(
    statement.start,
    (inner?.type === "ClassDeclaration" ? inner.decorators?.[0] : undefined)?.start ?? Infinity,
  );
}
