import type { Node } from "web-tree-sitter";
import { ANONYMOUS, labelOf } from "../../model/anonymous.ts";
import { endLineOf, type Language, lineOf, outermost, type ParsedFunction, statementsOf } from "./language.ts";

const STATEMENTS = [
  ...["assignment", "if", "elseif", "while", "for", "return", "break", "goto"].map((kind) => `${kind}_statement`),
  ...["function_call", "function_declaration", "repeat_statement"],
];

/** The names under which a value is held, outermost first. Empty for the value that the module returns. */
function holderOf(value: Node): string[] | undefined {
  const { parent } = value;
  if (!parent || parent.type === "block" || parent.type === "chunk") return undefined;
  if (parent.type === "return_statement") return [];
  if (parent.type === "field") {
    const key = parent.childForFieldName("name")?.text.replace(/^["']|["']$/g, "");
    return key === undefined ? holderOf(parent) : [...(holderOf(parent) ?? []), key];
  }
  if (parent.type !== "expression_list" || parent.parent?.type !== "assignment_statement") return holderOf(parent);
  const position = statementsOf(parent).findIndex((each) => each.id === value.id);
  return parent.parent.firstNamedChild?.childrenForFieldName("name")[position]?.text.split(".");
}

/** The table that the module returns is its `exports`, so `M.total` is `total`. One named like a class stays in the name. */
function exportsOf(root: Node): string | undefined {
  const last = statementsOf(root).at(-1);
  const returned = last?.type === "return_statement" ? last.descendantsOfType("identifier") : [];
  const name = returned.find((each) => each.text !== "setmetatable")?.text;
  return name && !/^[A-Z][a-z]/.test(name) ? name : undefined;
}

/** `app:get("/pay")`, for a function that is passed to it. */
function contextOf({ parent }: Node): string {
  const callee = parent?.type === "arguments" ? parent.parent?.childForFieldName("name")?.text : undefined;
  if (!callee || !/^[\w.:]+$/.test(callee)) return ANONYMOUS;
  const first = parent?.firstNamedChild;
  const label = first?.type === "string" ? labelOf(first.childForFieldName("content")?.text ?? "") : undefined;
  return `${callee}(${label ?? ""})`;
}

function functionAt(node: Node, exports: string | undefined): ParsedFunction {
  const path = node.childForFieldName("name")?.text.split(/\s*[.:]\s*/) ?? holderOf(node) ?? [contextOf(node)];
  const isExported = path.length > 1 && (path[0] === exports || path[0] === "M" || path[0] === "_M");
  // Loading hits the line of `function` and, where the closure is made, the line of `end`.
  const first = statementsOf(node.childForFieldName("body"))[0];
  const bodyLine = first ? Math.max(lineOf(first), lineOf(node) + 1) : Number.POSITIVE_INFINITY;
  return {
    name: path.slice(isExported ? 1 : 0).join(".") || "default",
    node,
    bodyLine: bodyLine < endLineOf(node) ? bodyLine : endLineOf(node) + 1,
  };
}

/** None where some version of Lua runs the statement without a line event there: a miss must be a real one. */
function linesOf(node: Node): number[] {
  const condition = node.childForFieldName("condition");
  if (condition) return condition.type === "true" ? [] : [lineOf(condition)];
  if (node.type === "function_call") return /^(block|chunk)$/.test(node.parent?.type ?? "") ? [lineOf(node)] : [];
  if (node.type === "function_declaration") return node.firstChild?.type === "local" ? [] : [lineOf(node)];
  if (node.type === "break_statement" || node.type === "goto_statement") return [];
  const value = node.namedChildren.find((child) => child.type === "expression_list")?.firstNamedChild;
  if (!value || endLineOf(value) === lineOf(node)) return [lineOf(node)];
  return lineOf(value) === lineOf(node) && /^(function_call|table_constructor)$/.test(value.type) ? [lineOf(node)] : [];
}

export const lua: Language = {
  grammar: "lua",
  extension: ".lua",
  functions(root) {
    const exports = exportsOf(root);
    return outermost(root, ["function_declaration", "function_definition"]).map((node) => functionAt(node, exports));
  },
  lines: (root) => root.descendantsOfType(STATEMENTS).flatMap(linesOf),
  throws: /\b(error|assert)\s*[("']/,
};
