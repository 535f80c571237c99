// Whether build output was made from the source as it now is.
import { statSync } from "node:fs";
import { decodedMappings, type TraceMap } from "@jridgewell/trace-mapping";
import type { Node } from "oxc-parser";
import { hashText } from "../../model/hash.ts";
import { ParseError, parseJavaScript } from "../../source/javascript/parse.ts";
import { walk } from "../../source/javascript/walk.ts";
import { mapLinesOf } from "./source-maps.ts";

export interface Text {
  /** In full. */
  file: string;
  /** Relative to the root. */
  path: string;
  text: string;
}

interface Token {
  offset: number;
  text: string;
}

/** A checkout or a copy writes the source and its build in any order. */
const SLACK_MILLISECONDS = 1000;
const ONLY_LINKS = /^(Import\w*Declaration|TSImportEqualsDeclaration|ExportAllDeclaration|ExportSpecifier)$/;
/** Compilers spell these out for older targets. */
const LOWERED = /^(\?\?=?|\*\*=?|&&=|\|\|=)$/;

const readTime = (file: string): number => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function tokenOf(node: Node, source: string): Token | undefined {
  const offset = node.start;
  if (node.type === "Identifier") return node.name === "this" ? undefined : { offset, text: node.name };
  if (node.type === "Literal" || node.type === "TemplateElement") {
    const line = /^.*/.exec(source.slice(offset, node.end))?.[0] ?? "";
    return { offset, text: line.replace(/^["'`}]|(["'`]|\$\{)$/g, "") };
  }
  if (!("operator" in node) || LOWERED.test(node.operator)) return undefined;
  if ("left" in node) return { offset: source.indexOf(node.operator, node.left.end), text: node.operator };
  return { offset: "prefix" in node && !node.prefix ? node.end - 1 : offset, text: node.operator };
}

/** The names, literals and operators that run, in order. */
function tokensOf({ path, text }: Text): Token[] {
  const parsed = parseJavaScript(path, text);
  const tokens = new Map<number, Token>();
  walk(parsed.program, (node) => {
    const token = tokenOf(node, text);
    if (token?.text) tokens.set(token.offset, token);
    return !ONLY_LINKS.test(node.type) && !(node.type === "PropertyDefinition" && !node.value);
  });
  return [...tokens.values()].sort((a, b) => a.offset - b.offset);
}

/** Whether the map points only into the source's lines, and each of those is found in what it is said to have become. */
function isFoundIn(built: string, map: TraceMap, index: number, source: Text): boolean {
  const starts = mapLinesOf(source.text);
  const lines = starts.map((start, at) => source.text.slice(start, starts[at + 1]).replace(/[\r\n]+$/, ""));
  const builtStarts = mapLinesOf(built);
  const became = new Map<number, string>();
  for (const [at, segments] of decodedMappings(map).entries()) {
    const own = segments.filter((segment) => segment[1] === index);
    if (own.some(([, , line = 0, column = 0]) => column > (lines[line]?.length ?? -1))) return false;
    for (const line of new Set(own.map((segment) => segment[2] as number)))
      became.set(line, (became.get(line) ?? "") + built.slice(builtStarts[at], builtStarts[at + 1]));
  }
  let line = 0;
  let from = 0;
  return tokensOf(source).every(({ offset, text }) => {
    for (; offset >= (starts[line + 1] ?? Number.POSITIVE_INFINITY); line++) from = 0;
    const found = became.get(line)?.indexOf(text, from) ?? -1;
    from = found + text.length;
    return found >= 0;
  });
}

/**
 * Why the build cannot stand for its source at `index` of the map, if it cannot. By default tsc leaves the source's text
 * out of the map. Times alone would then mislead: git touches files, and an incremental build passes over those.
 */
export function whyStale(built: Text, map: TraceMap, index: number, source: Text): string | undefined {
  const builtFrom = map.sourcesContent?.[index];
  if (typeof builtFrom === "string")
    return hashText(builtFrom) === hashText(source.text)
      ? undefined
      : `The tests loaded ${built.path}, which was built from another version of it. Build, then run again.`;
  if (readTime(source.file) <= readTime(built.file) + SLACK_MILLISECONDS) return undefined;
  try {
    if (isFoundIn(built.text, map, index, source)) return undefined;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
  }
  return `The tests loaded ${built.path}, which is older than it and does not match it. Build afresh, then run again.`;
}
