import type { MutantRow } from "./project.ts";

/** A mutant within its lines: the text before it, what it replaces, what replaces it, and the text after. */
export interface Diff {
  before: string;
  original: string;
  replacement: string;
  after: string;
}

export function diffOf(mutant: MutantRow, lines: string[] = []): Diff | undefined {
  const { original, replacement, line, endLine, column, endColumn } = mutant;
  if (original === undefined || replacement === undefined) return undefined;
  const first = lines[line - 1] ?? "";
  const indent = first.slice(0, first.search(/\S|$/));
  const outdent = (text: string): string => text.replaceAll("\r", "").replaceAll(`\n${indent}`, "\n");
  return {
    before: first.slice(0, column).trimStart(),
    original: outdent(original),
    replacement: outdent(replacement),
    after: lines[endLine - 1]?.slice(endColumn) ?? "",
  };
}
