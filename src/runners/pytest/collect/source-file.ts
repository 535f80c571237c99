// What the lines and code objects that Python reports mean in one source file.
import type { Node, Tree } from "web-tree-sitter";
import type { FileEvidence, FunctionEvidence } from "../../../model/file-evidence.ts";
import { pack, unpack } from "../../../model/int-set.ts";
import { countWithin } from "../../../model/lists.ts";
import { lineOf, statementsOf } from "../../../source/languages/language.ts";
import { LISTED, python } from "../../../source/languages/python.ts";
import { outlineTree } from "../../../source/outline.ts";
import { excludedLines } from "../../../source/python/excluded.ts";
import { field, headEndOf, wholeOf } from "../../../source/python/nodes.ts";
import { parseTree } from "../../../source/tree-sitter.ts";

export interface SourceFile {
  /** Without the lines and functions that coverage.py would leave out. A declaration counts only once it has run. */
  outline: FileEvidence;
  /** For each line of a listed statement, its first. */
  starts: Map<number, number>;
  excluded: Set<number>;
  /** The index of the function that a code object is, or lies in. */
  functionOf(firstLine: number, name: string): number | undefined;
  ignoredFunctions: string[];
  /** The names of its top-level functions that have no decorator. */
  plainFunctions: string[];
}

/** `name: Type` with no value. Whether that runs depends on where it stands, and on Python's version. */
function isDeclaration({ firstNamedChild: inner }: Node): boolean {
  return inner?.type === "assignment" && !field(inner, "right");
}

export function readSourceFile(path: string, text: string, root: Node): SourceFile {
  const whole = outlineTree(path, text, python, root);
  const excluded = excludedLines(root, text);
  const listed = unpack(whole.lines).filter((line) => !excluded.has(line));
  const lines = new Set(listed);
  const starts = new Map<number, number>();
  const idle = new Set<number>();
  for (const statement of root.descendantsOfType(LISTED)) {
    const first = lineOf(statement);
    if (!lines.has(first)) continue;
    if (isDeclaration(statement)) idle.add(first);
    for (let line = headEndOf(statement); line >= first; line--)
      if (line === first || !lines.has(line)) starts.set(line, first);
  }

  const isIgnored = ({ line, bodyLine = line, endLine }: FunctionEvidence): boolean =>
    excluded.has(line) || (excluded.has(bodyLine) && countWithin(listed, bodyLine, endLine ?? line) === 0);
  const parsed = python.functions(root);
  const kept = whole.functions.flatMap((evidence, at) => {
    const node = parsed[at]?.node as Node;
    return isIgnored(evidence) ? [] : { evidence, first: lineOf(wholeOf(node)), isLambda: node.type === "lambda" };
  });
  function functionOf(firstLine: number, name: string): number | undefined {
    const at = kept.findIndex(({ evidence: { line, endLine, bodyLine = line }, first, isLambda }) => {
      // A lambda or a comprehension in a decorator or a default value runs without the function.
      const from = name.startsWith("<") && !isLambda ? bodyLine : first;
      return from <= firstLine && firstLine <= (endLine ?? line);
    });
    return at < 0 ? undefined : at;
  }

  const definitions = statementsOf(root).filter(({ type }) => type === "function_definition");
  return {
    outline: {
      ...whole,
      lines: pack(listed.filter((line) => !idle.has(line))),
      functions: kept.map(({ evidence }) => evidence),
    },
    starts,
    excluded,
    functionOf,
    ignoredFunctions: whole.functions.filter(isIgnored).map(({ name }) => name),
    plainFunctions: definitions.flatMap((each) => field(each, "name")?.text ?? []),
  };
}

export async function outlineSourceFile(path: string, text: string): Promise<FileEvidence> {
  const tree = (await parseTree(path, text)) as Tree;
  try {
    return readSourceFile(path, text, tree.rootNode).outline;
  } finally {
    tree.delete();
  }
}
