// The operators for Lua, on tree-sitter's tree. Lua has no switch: each mutant is written into a copy of its file.
import type { Node } from "web-tree-sitter";
import { statementsOf } from "../../source/languages/language.ts";
import type { Edit } from "./mutant.ts";

const SWAPS: Partial<Record<Edit["operator"], Record<string, string>>> = {
  comparison: { "==": "~=", "~=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<" },
  boundary: { "<": "<=", "<=": "<", ">": ">=", ">=": ">" },
  arithmetic: { "+": "-", "-": "+", "*": "/", "/": "*", "//": "*", "%": "*" },
};
const FUNCTIONS = ["function_declaration", "function_definition"];

function edit(node: Node, operator: Edit["operator"], replacement: string, more: Partial<Edit> = {}): Edit {
  return { start: node.startIndex, end: node.endIndex, operator, replacement, role: roleAt(node), ...more };
}

const operatorOf = (node: Node | null): string | undefined =>
  node?.type === "binary_expression" ? node.children.find((child) => !child.isNamed)?.type : undefined;
const isLogical = (node: Node | null): boolean => /^(and|or)$/.test(operatorOf(node) ?? "");
const isComparison = (node: Node | null): boolean => (operatorOf(node) ?? "") in (SWAPS.comparison ?? {});
const callee = (node: Node | undefined): string | undefined =>
  node?.type === "function_call" ? node.childForFieldName("name")?.text : undefined;
const isCondition = (node: Node): boolean => node.parent?.childForFieldName("condition")?.id === node.id;

function isTested(node: Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (isCondition(node) || (parent.type === "unary_expression" && parent.firstChild?.type === "not")) return true;
  return (parent.type === "parenthesized_expression" || isLogical(parent)) && isTested(parent);
}

function roleAt(start: Node): Edit["role"] {
  for (let node: Node | null = start; node && !FUNCTIONS.includes(node.type); node = node.parent) {
    if (/^(error|assert)$/.test(callee(node) ?? "")) return "refuses";
    if (node.type === "table_constructor" && statementsOf(node).length > 1) return "enumerates";
    if (!isCondition(node)) continue;
    if (callee(statementsOf(node.parent?.childForFieldName("consequence")).at(-1)) === "error") return "refuses";
    if (node.parent?.type === "elseif_statement") return "enumerates";
  }
  return undefined;
}

function* binary(node: Node): Iterable<Edit> {
  const left = node.childForFieldName("left");
  const right = node.childForFieldName("right");
  const sign = operatorOf(node);
  if (!left || !right || !sign) return;
  for (const [operator, swaps] of Object.entries(SWAPS) as [Edit["operator"], Record<string, string>][]) {
    const subject = operator === "boundary" ? `${left.text} == ${right.text}` : undefined;
    if (swaps[sign]) yield edit(node, operator, `${left.text} ${swaps[sign]} ${right.text}`, { subject });
  }
  if (!isLogical(node)) return;
  const operand = (side: Node): string => (isLogical(side) ? `(${side.text})` : side.text);
  const swapped = `${operand(left)} ${sign === "and" ? "or" : "and"} ${operand(right)}`;
  yield edit(node, "logical", isLogical(node.parent) ? `(${swapped})` : swapped);
  if (isTested(node)) {
    for (const side of [left, right]) if (!isLogical(side)) yield edit(side, "force-condition", String(sign === "and"));
  } else if (sign === "or" && !isComparison(left)) {
    yield edit(node, "fallback", left.text, { subject: left.text });
  }
}

function* condition(node: Node): Iterable<Edit> {
  if (!isCondition(node) || node.type === "true" || node.type === "false") return;
  if (!isComparison(node) && node.firstChild?.type !== "not")
    yield edit(node, "negate-condition", `not (${node.text})`);
  if (node.parent?.type !== "while_statement") yield edit(node, "force-condition", "true");
  if (node.parent?.type !== "repeat_statement") yield edit(node, "force-condition", "false");
}

function changedLiteral({ type, text, namedChildCount }: Node): string | undefined {
  if (type === "true" || type === "false") return String(type === "false");
  if (type === "string") return text.length === 2 ? '"mutated"' : '""';
  if (type === "table_constructor") return namedChildCount > 0 ? "{}" : undefined;
  if (type !== "number" || !(Number(text) < 2 ** 53)) return undefined;
  // An integer and a float print differently.
  return /^\d+\.0*$/.test(text) ? `${Number(text) + 1}.0` : String(Number(text) + 1);
}

function* statement(node: Node): Iterable<Edit> {
  if (node.type === "block" && FUNCTIONS.includes(node.parent?.type ?? "")) {
    const returns = node.descendantsOfType("return_statement").some((each) => each.namedChildCount > 0);
    yield edit(node, "empty-body", "", { role: returns ? undefined : "acts" });
  }
  if (node.parent?.type !== "block") return;
  const name = callee(node);
  if (name) {
    yield edit(node, /^(error|assert)$/.test(name) ? "remove-throw" : "remove-call", "", { subject: `${name}(…)` });
  } else if (node.type === "assignment_statement") {
    yield edit(node, "remove-write", "", { subject: node.firstNamedChild?.text });
  } else if (node.type === "return_statement") {
    const values = node.firstNamedChild;
    const isWholeBody = FUNCTIONS.includes(node.parent.parent?.type ?? "") && statementsOf(node.parent).length === 1;
    if (values?.type !== "expression_list" || isWholeBody || /^(nil|true|false|\d+)$/.test(values.text)) return;
    yield edit(values, "return-value", "nil");
  }
}

/** Every mutant of a Lua file, in source order. */
export function editsOfLua(root: Node): Edit[] {
  const edits: Edit[] = [];
  function visit(node: Node): void {
    if (node.type === "ERROR" || callee(node) === "require") return;
    edits.push(...statement(node), ...binary(node), ...condition(node));
    const operand = node.type === "unary_expression" ? node.childForFieldName("operand") : null;
    if (operand && node.firstChild?.type === "not") edits.push(edit(node, "negate-condition", `(${operand.text})`));
    if (operand && node.firstChild?.type === "-") edits.push(edit(node, "arithmetic", `(${operand.text})`));
    const literal = isCondition(node) ? undefined : changedLiteral(node);
    const subject = isComparison(node.parent) ? node.parent?.text : undefined;
    const role = /^[<>]/.test(operatorOf(node.parent) ?? "") && subject ? "bounds" : roleAt(node);
    if (literal) edits.push(edit(node, "literal", literal, { subject, role }));
    node.namedChildren.forEach(visit);
  }
  visit(root);
  return edits.sort((a, b) => a.start - b.start || b.end - a.end);
}
