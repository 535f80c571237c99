import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  decodedMappings,
  FlattenMap,
  LEAST_UPPER_BOUND,
  originalPositionFor,
  type SectionedSourceMapInput,
  type SourceMapSegment,
  type TraceMap,
} from "@jridgewell/trace-mapping";
import type { Node } from "oxc-parser";
import type { Parsed } from "../../source/javascript/parse.ts";
import type { Mapping } from "./tie.ts";

const MAP_COMMENT = /^\/\/[#@] sourceMappingURL=(\S+)\s*$/gm;

/** A compiler's map as it gave it. Its sources become file URLs. Nothing comes back for one that maps nothing. */
export function traceMapOf(file: string, map: unknown): TraceMap | undefined {
  try {
    const traced = new FlattenMap(map as SectionedSourceMapInput, pathToFileURL(file).href);
    return decodedMappings(traced).some((line) => line.length > 0) ? traced : undefined;
  } catch {
    return undefined;
  }
}

/** The map that a text names in a comment, if it can be read. */
export function readNamedMap(file: string, text: string): TraceMap | undefined {
  const url = [...text.matchAll(MAP_COMMENT)].at(-1)?.[1];
  if (!url) return undefined;
  if (url.startsWith("data:"))
    return traceMapOf(file, Buffer.from(url.slice(url.indexOf(",") + 1), "base64").toString());
  try {
    const path = resolve(dirname(file), decodeURIComponent(url));
    return traceMapOf(path, readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}

/** Where each line begins, as source maps count lines. */
export function mapLinesOf(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n?|[\n\u2028\u2029]/g), ({ 0: end, index }) => index + end.length)];
}

const WORDS = /[\w$]+/g;

/** For a map that only ties lines: a line's nth use of a word stands for its nth use in what the line became. */
function mappingsByWords(
  lines: SourceMapSegment[][],
  sourceIndex: number,
  source: string,
  compiled: string,
): Mapping[] {
  const sourceLines = mapLinesOf(source);
  const compiledLines = mapLinesOf(compiled);
  const wordsIn = (text: string, start = text.length, end?: number): { word: string; offset: number }[] =>
    Array.from(text.slice(start, end).matchAll(WORDS), ({ 0: word, index }) => ({ word, offset: start + index }));
  const unused = sourceLines.map((start, line) => wordsIn(source, start, sourceLines[line + 1]));
  return lines.flatMap((segments, line) =>
    segments.flatMap(([column, index, sourceLine], at) => {
      const start = compiledLines[line];
      const left = index === sourceIndex ? unused[sourceLine as number] : undefined;
      if (!left || start === undefined) return [];
      const next = segments[at + 1];
      return wordsIn(compiled, start + column, next ? start + next[0] : compiledLines[line + 1]).flatMap(
        ({ word, offset }): Mapping[] => {
          const found = left.findIndex((each) => each.word === word);
          return found < 0 ? [] : left.splice(found, 1).map((each) => [each.offset, offset, true]);
        },
      );
    }),
  );
}

/** What the map says of one of its sources. */
export function mappingsOf(map: TraceMap, sourceIndex: number, source: string, compiled: string): Mapping[] {
  const lines = decodedMappings(map) as SourceMapSegment[][];
  // One step of a chain that maps only lines makes the whole chain so.
  if (lines.every((segments) => segments.every((segment) => segment[1] !== sourceIndex || segment[3] === 0)))
    return mappingsByWords(lines, sourceIndex, source, compiled);
  const sourceLines = mapLinesOf(source);
  const compiledLines = mapLinesOf(compiled);
  const mappings: Mapping[] = [];
  lines.forEach((segments, line) => {
    for (const segment of segments) {
      const from = segment[1] === sourceIndex ? sourceLines[segment[2] as number] : undefined;
      const to = compiledLines[line];
      if (from === undefined || to === undefined) continue;
      // Some compilers point at the space before a token.
      let offset = to + segment[0];
      while (compiled[offset] === " " || compiled[offset] === "\t") offset++;
      const token = from + (segment[3] as number);
      // tsc also maps the end of a token, which in the source may be the start of the next.
      if (compiled[offset] !== "\n" && compiled[offset] !== "\r")
        mappings.push([token, offset, source[token] === compiled[offset]]);
    }
  });
  return mappings;
}

/** Compiled text that tells the lines of its source. The helpers that its compiler put at the top are left out of the tree. */
export function withSourceLines(compiled: Parsed, map: TraceMap): Parsed {
  function lineOf(offset: number): number {
    const place = { line: compiled.lineOf(offset), column: compiled.columnOf(offset) };
    const { line } = originalPositionFor(map, place);
    return line ?? originalPositionFor(map, { ...place, bias: LEAST_UPPER_BOUND }).line ?? 1;
  }
  const lines = decodedMappings(map);
  const isMapped = ({ start, end }: Node): boolean =>
    lines
      .slice(compiled.lineOf(start) - 1, compiled.lineOf(end))
      .some((segments) => segments.some(({ length }) => length > 1));
  const isHelper = (node: Node): boolean =>
    /\bfunction\b|=>/.test(compiled.text.slice(node.start, node.end)) && !isMapped(node);
  const body = compiled.program.body.filter((node) => !isHelper(node));
  return { ...compiled, program: { ...compiled.program, body }, lineOf };
}
