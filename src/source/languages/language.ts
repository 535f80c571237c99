import type { Node } from "web-tree-sitter";

export interface ParsedFunction {
  name: string;
  node: Node;
  /** The first line that runs only on a call. Past the function's end where it has no such line. */
  bodyLine: number;
}

export interface Language {
  /** Its file in dist/grammars. */
  grammar: string;
  extension: string;
  /** Outermost functions and methods, in source order. */
  functions(root: Node): ParsedFunction[];
  /** The lines that the language's usual coverage tool would list. */
  lines(root: Node): number[];
  /** Matches the text of a function that can throw. */
  throws: RegExp;
}

export const lineOf = (node: Node): number => node.startPosition.row + 1;
export const endLineOf = (node: Node): number => node.endPosition.row + 1;

export function statementsOf(block: Node | null | undefined): Node[] {
  return block?.namedChildren.filter((child) => child.type !== "comment") ?? [];
}

/** The nodes of these types that lie in no other of them. */
export function outermost(root: Node, types: string[]): Node[] {
  let end = -1;
  return root.descendantsOfType(types).filter((node) => {
    if (!node.isNamed || node.startIndex < end) return false;
    end = node.endIndex;
    return true;
  });
}
