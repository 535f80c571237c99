import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  decodedMappings,
  FlattenMap,
  LEAST_UPPER_BOUND,
  originalPositionFor,
  type SectionedSourceMapInput,
  type TraceMap,
} from "@jridgewell/trace-mapping";
import type { Node } from "oxc-parser";
import type { Parsed } from "../../source/javascript/parse.ts";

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
