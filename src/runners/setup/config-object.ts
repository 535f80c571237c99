// Reads and edits the object literal that a runner's config file exports, leaving the rest of its text as it is.
import type MagicString from "magic-string";
import type { ArrayExpression, CallExpression, Node, ObjectExpression, ObjectProperty, Program } from "oxc-parser";
import { isFunction, keyName, namePath, unwrap, walk } from "../../source/javascript/walk.ts";

function bindingOf(program: Program, name: string): Node | undefined {
  let found: Node | undefined;
  walk(program, (node) => {
    if (node.type === "VariableDeclarator" && node.id.type === "Identifier" && node.id.name === name)
      found ??= node.init ?? undefined;
  });
  return found;
}

function returnsOf(body: Node): Node[] {
  if (body.type !== "BlockStatement") return [body];
  const values: Node[] = [];
  walk(body, (node) => {
    if (node.type === "ReturnStatement" && node.argument) values.push(node.argument);
    return !isFunction(node);
  });
  return values;
}

/**
 * The literals that an expression can stand for, through bindings, `defineConfig(…)` and functions. Empty if unsure.
 * The calls on the way are added to `calls`.
 */
export function literalsOf(
  program: Program,
  expression: Node | undefined,
  calls: CallExpression[] = [],
  depth = 0,
): Node[] {
  if (!expression || depth > 10) return [];
  const node = unwrap(expression);
  const each = (nodes: (Node | undefined)[]): Node[] => {
    const found = nodes.map((inner) => literalsOf(program, inner, calls, depth + 1));
    return found.some(({ length }) => length === 0) ? [] : found.flat();
  };
  if (node.type === "ObjectExpression" || node.type === "ArrayExpression" || node.type === "Literal") return [node];
  if (node.type === "Identifier") return each([bindingOf(program, node.name)]);
  if (node.type === "ConditionalExpression") return each([node.consequent, node.alternate]);
  if (isFunction(node)) return each(node.body ? returnsOf(node.body) : []);
  if (node.type !== "CallExpression") return [];
  calls.push(node);
  return each([namePath(node.callee)?.at(-1) === "mergeConfig" ? node.arguments[1] : node.arguments[0]]);
}

export function exportedBy(program: Program): Node | undefined {
  for (const statement of program.body) {
    if (statement.type === "ExportDefaultDeclaration") return statement.declaration;
    const assignment = statement.type === "ExpressionStatement" ? statement.expression : undefined;
    if (assignment?.type === "AssignmentExpression" && namePath(assignment.left)?.join(".") === "module.exports") {
      return assignment.right;
    }
  }
  return undefined;
}

export function propertyOf(object: ObjectExpression, name: string): ObjectProperty | undefined {
  return object.properties.findLast(
    (each): each is ObjectProperty => each.type === "Property" && keyName(each.key, each.computed) === name,
  );
}

/** Adds properties or elements last, so that they win over a spread, in the literal's own layout. */
export function addMembers(
  edit: MagicString,
  literal: ObjectExpression | ArrayExpression,
  members: readonly string[],
): void {
  if (members.length === 0) return;
  const text = edit.original;
  const last = (literal.type === "ArrayExpression" ? literal.elements : literal.properties).at(-1);
  if (!last) {
    const space = literal.type === "ArrayExpression" ? "" : " ";
    edit.appendLeft(literal.start + 1, space + members.join(", ") + space);
    return;
  }
  const gap = /\r?\n[ \t]*$/.exec(text.slice(literal.start, last.start))?.[0] ?? " ";
  // After the comma and any comment that ends the line, so that the comment stays with what it is about.
  const [tail = "", comma] =
    gap === " " ? [] : (/^(,)?[ \t]*(\/\/[^\r\n]*)?(?=\r?\n)/.exec(text.slice(last.end)) ?? []);
  if (!comma) edit.appendLeft(last.end, ",");
  edit.appendLeft(last.end + tail.length, `${gap}${members.join(`,${gap}`)}${comma ?? ""}`);
}
