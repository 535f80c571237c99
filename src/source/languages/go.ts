import type { Node } from "web-tree-sitter";
import { linesOfBlocks } from "./go-blocks.ts";
import { type Language, lineOf, outermost } from "./language.ts";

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
    // A function named `_` cannot be called, and Go does not count it.
    return body && node.childForFieldName("name")?.text !== "_" ? [{ node, body }] : [];
  });
}

export const go: Language = {
  grammar: "go",
  extension: ".go",
  // Go runs nothing to define a function, so the line of its brace is already the body's.
  functions: (root) => bodiesIn(root).map(({ node, body }) => ({ name: nameOf(node), node, bodyLine: lineOf(body) })),
  lines: (root) => bodiesIn(root).flatMap(({ body }) => linesOfBlocks(body)),
  throws: /\bpanic\(/,
};
