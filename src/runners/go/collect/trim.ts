// Takes out of a test file just what does not compile, so that its other tests can run on another version of the code.
import { posix } from "node:path";
import type { Node } from "web-tree-sitter";
import { parseTree } from "../../../source/tree-sitter.ts";

/** Without one of these the rest would compile, and do something else: they run unasked, or hide one of Go's own. */
const NEEDED =
  /^(init|TestMain|append|cap|clear|close|complex|copy|delete|imag|len|make|max|min|new|panic|print(ln)?|real|recover)$/;
const ERROR = /([^\s/\\]+\.go):(\d+):(\d+): (.*)/g;

const blank = ({ text }: Node): string => text.replace(/[^\n]/g, "");

/** Go counts columns in bytes. */
function indexOf(text: string, line: number, column: number): number {
  const lines = text.split("\n", line);
  const before = Buffer.from(lines.pop() ?? "")
    .subarray(0, column - 1)
    .toString();
  return [...lines, before].join("\n").length;
}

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
    for (const [, name, line, column, message = ""] of errors.matchAll(ERROR)) {
      if (name !== posix.basename(path)) continue;
      const index = indexOf(text, Number(line), Number(column));
      const node = parts.find(({ startIndex, endIndex }) => startIndex <= index && index < endIndex);
      const replacement = node && replacementOf(node, message);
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
