import type { Node } from "web-tree-sitter";
import { endLineOf, type Language, lineOf, outermost, statementsOf } from "./language.ts";

const FUNCTIONS = ["function_declaration", "method_declaration", "func_literal"];

function nameOf(node: Node): string {
  if (node.type === "func_literal") {
    let holder = node.parent;
    while (holder && holder.type !== "var_spec") holder = holder.parent;
    return holder?.childForFieldName("name")?.text ?? "(anonymous)";
  }
  const receiver = node.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0];
  return [receiver?.text, node.childForFieldName("name")?.text].filter(Boolean).join(".");
}

function bodiesIn(root: Node): { node: Node; body: Node }[] {
  return outermost(root, FUNCTIONS).flatMap((node) => {
    const body = node.childForFieldName("body");
    return body ? [{ node, body }] : [];
  });
}

/** A profile's blocks run from a function's opening brace to its last statement. */
function linesOfBody(body: Node): number[] {
  const last = statementsOf(statementsOf(body).at(-1)).at(-1);
  if (!last) return [];
  return Array.from({ length: endLineOf(body) - lineOf(body) + 1 }, (_, offset) => lineOf(body) + offset);
}

export const go: Language = {
  grammar: "go",
  extension: ".go",
  // Go runs nothing to define a function, so the line of its brace is already the body's.
  functions: (root) => bodiesIn(root).map(({ node, body }) => ({ name: nameOf(node), node, bodyLine: lineOf(body) })),
  lines: (root) => bodiesIn(root).flatMap(({ body }) => linesOfBody(body)),
  throws: /\bpanic\(/,
};
