// Takes out of a test file just what does not compile, so that its other tests can run on another version of the code.
import { posix } from "node:path";
import type { Node } from "web-tree-sitter";
import { endLineOf, lineOf } from "../../../source/languages/language.ts";
import { parseTree } from "../../../source/tree-sitter.ts";

/** Without one of these the rest would compile, and do something else: they run unasked, or hide one of Go's own. */
const NEEDED =
  /^(init|TestMain|append|cap|clear|close|complex|copy|delete|imag|len|make|max|min|new|panic|print(ln)?|real|recover)$/;
const ERROR = /([^\s/\\]+\.go):(\d+):\d+: (.*)/g;

const blank = ({ text }: Node): string => text.replace(/[^\n]/g, "");

function replacementOf(node: Node, message: string): string | undefined {
  if (node.type === "function_declaration")
    return NEEDED.test(node.childForFieldName("name")?.text ?? "") ? undefined : blank(node);
  if (node.type !== "import_spec") return undefined;
  // The package may register something as it loads, so it stays.
  if (/ not used$/.test(message)) return `_ ${node.childForFieldName("path")?.text}`;
  if (node.childForFieldName("name")?.text === "_") return undefined;
  return node.parent?.type === "import_spec_list" ? "" : "()";
}

/**
 * The text without the functions and imports that the compiler's errors are in, and with every line in its place. What
 * used them fails the next build. Undefined where an error is in anything else, such as a method or a variable.
 */
export async function trimToCompile(path: string, text: string, errors: string): Promise<string | undefined> {
  const tree = await parseTree(path, text);
  if (!tree) return undefined;
  try {
    const parts = tree.rootNode.namedChildren.flatMap((node) =>
      node.type === "import_declaration" ? node.descendantsOfType("import_spec") : node.type === "comment" ? [] : node,
    );
    const edits = new Map<Node, string>();
    for (const [, name, line, message = ""] of errors.matchAll(ERROR)) {
      if (name !== posix.basename(path)) continue;
      const [node, ...others] = parts.filter((each) => lineOf(each) <= Number(line) && Number(line) <= endLineOf(each));
      const replacement = node && others.length === 0 ? replacementOf(node, message) : undefined;
      if (!node || replacement === undefined) return undefined;
      edits.set(node, replacement);
    }
    const lastFirst = [...edits].sort(([a], [b]) => b.startIndex - a.startIndex);
    const trimmed = lastFirst.reduce(
      (rest, [node, put]) => rest.slice(0, node.startIndex) + put + rest.slice(node.endIndex),
      text,
    );
    return trimmed === text ? undefined : trimmed;
  } finally {
    tree.delete();
  }
}
