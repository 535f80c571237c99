import type { Node } from "web-tree-sitter";
import type { FileEvidence } from "../model/file-evidence.ts";
import { hashText } from "../model/hash.ts";
import { pack } from "../model/int-set.ts";
import { hasScript } from "./kinds.ts";
import { endLineOf, type Language, lineOf } from "./languages/language.ts";
import { languageOf, parseTree } from "./tree-sitter.ts";

export function outlineTree(path: string, text: string, language: Language, root: Node): FileEvidence {
  return {
    path,
    hash: hashText(text),
    listed: false,
    lines: pack(language.lines(root)),
    covered: "",
    loaded: "",
    functionsFrom: "source",
    functions: language.functions(root).map(({ name, node, bodyLine }) => ({
      name,
      line: lineOf(node),
      endLine: endLineOf(node),
      bodyLine,
      hash: hashText(node.text.replace(/\s+/g, "")).slice(0, 12),
      canThrow: language.throws.test(node.text),
      executed: false,
    })),
    branches: [],
  };
}

/**
 * A file as the inventory lists it: all that could run, and nothing that did. Undefined for a language with no parser.
 * JavaScript with a syntax error throws. Tree-sitter reads around one, as it may only be syntax newer than the grammar.
 */
export async function outline(
  path: string,
  text: string,
  language: Language | undefined = languageOf(path),
): Promise<FileEvidence | undefined> {
  if (hasScript(path)) return (await import("./javascript/outline.ts")).outlineJavaScript(path, text);
  const tree = await parseTree(path, text);
  if (!language || !tree) return undefined;
  try {
    return outlineTree(path, text, language, tree.rootNode);
  } finally {
    tree.delete();
  }
}
