// The lines of the blocks that Go's cover tool would cut, so that a file has the same lines whether or not Go ran.
import type { Node, Point } from "web-tree-sitter";
import { statementsOf } from "./language.ts";

const CASES = ["expression_case", "type_case", "communication_case", "default_case"];
const CONTROL = /^(for|expression_switch|type_switch|select)_statement$/;
const JUMP = /^(break|continue|goto|fallthrough)_statement$/;

const token = (node: Node, text: string): Node | undefined => node.children.find(({ type }) => type === text);
const listIn = (node: Node): Node[] => statementsOf(token(node, "statement_list"));

/** The brace at which a statement's own part ends, as other blocks begin there. */
function braceIn(statement: Node): Point | undefined {
  const { type, startPosition, endPosition } = statement;
  if (type === "block") return startPosition;
  const body =
    type === "if_statement" || CONTROL.test(type) ? (token(statement, "block") ?? token(statement, "{")) : undefined;
  const [closure] = statement.descendantsOfType("func_literal", startPosition, body?.startPosition ?? endPosition);
  return (closure?.childForFieldName("body") ?? body)?.startPosition;
}

const leaves = ({ type, text }: Node): boolean =>
  JUMP.test(type) || (type === "expression_statement" && text.startsWith("panic("));

/** The end is exclusive, so a block that ends at a line's start has nothing on that line. */
function linesBetween(start: Point, end: Point): number[] {
  if (start.row === end.row && start.column === end.column) return [];
  const last = Math.max(start.row, end.row - (end.column === 0 ? 1 : 0));
  return Array.from({ length: last - start.row + 1 }, (_, offset) => start.row + offset + 1);
}

/** `close` is where the statements end if nothing breaks them up: after the closing brace, if they have one. */
function linesOfList(statements: Node[], open: Point, close?: Point): number[] {
  const spans: [Point, Point][] = [];
  let start: Point | undefined = open;
  for (const written of statements) {
    let statement: Node | undefined = written;
    start ??= written.startPosition;
    while (statement?.type === "labeled_statement") {
      const label: Node = statement;
      statement = statementsOf(label)[1];
      // A `goto` may land here. A loop's label is taken to be for `break` and `continue`.
      if (statement && CONTROL.test(statement.type)) break;
      if (start) spans.push([start, label.startPosition]);
      start = statement?.startPosition;
    }
    const end = statement && (braceIn(statement) ?? (leaves(statement) ? statement.endPosition : undefined));
    if (!start || !end) continue;
    spans.push([start, end]);
    start = undefined;
  }
  const last = statements.at(-1);
  if (start && last) spans.push([start, (spans.length === 0 && close) || last.endPosition]);
  return spans.flatMap(([from, to]) => linesBetween(from, to));
}

function linesOf(node: Node): number[] {
  if (node.type === "block") return linesOfList(listIn(node), node.startPosition, node.endPosition);
  if (CASES.includes(node.type)) return linesOfList(listIn(node), (token(node, ":") ?? node).endPosition);
  const alternative = node.childForFieldName("alternative");
  return alternative?.type === "if_statement" ? linesOfList([alternative], alternative.startPosition) : [];
}

export function linesOfBlocks(body: Node): number[] {
  return body.descendantsOfType(["block", "if_statement", ...CASES]).flatMap(linesOf);
}
