// Turns a source map into pairs of offsets. Maps are often a little wrong, and the two texts show where.
import { decodedMappings, type SourceMapSegment, type TraceMap } from "@jridgewell/trace-mapping";
import { mapLinesOf } from "./source-maps.ts";
import type { Mapping } from "./tie.ts";

const WORD = /[\w$]+/y;
/** So many words in a row must agree before a line counts as shifted. */
const WORDS_TO_AGREE = 3;
const FURTHEST_SHIFT = 2000;
const MAPPINGS_SAMPLED = 500;

function wordAt(text: string, offset: number): string | undefined {
  WORD.lastIndex = offset;
  return WORD.exec(text)?.[0];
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

/**
 * Vite puts text before a module's first line, and rewrites what it imports, with no map. The rest of such a line is
 * then off by one amount, which its words give away. `pairs` are those of one line, which ends at `end`.
 */
function realign(pairs: Mapping[], source: string, compiled: string, end: number): void {
  const words = pairs.flatMap((pair) => {
    const word = wordAt(source, pair[0]);
    return word ? { word, pair, offset: pair[1] } : [];
  });
  let shift = 0;
  words.forEach(({ word, pair, offset }, at) => {
    if (compiled.startsWith(word, offset + shift)) return;
    const run = words.slice(at, at + WORDS_TO_AGREE);
    const start = offset + shift;
    const ahead = run.length > 1 ? compiled.slice(start, Math.min(end, start + FURTHEST_SHIFT)) : "";
    for (let found = ahead.indexOf(word); found >= 0; found = ahead.indexOf(word, found + 1)) {
      if (!run.every((each) => wordAt(compiled, each.offset + shift + found) === each.word)) continue;
      shift += found;
      for (const later of pairs.slice(pairs.indexOf(pair))) later[1] += found;
      return;
    }
  });
}

/** What the map says of one of its sources. */
export function mappingsOf(map: TraceMap, sourceIndex: number, source: string, compiled: string): Mapping[] {
  const lines = decodedMappings(map) as SourceMapSegment[][];
  // One step of a chain that maps only lines makes the whole chain so.
  if (lines.every((segments) => segments.every((segment) => segment[1] !== sourceIndex || segment[3] === 0)))
    return mappingsByWords(lines, sourceIndex, source, compiled);
  const sourceLines = mapLinesOf(source);
  const compiledLines = mapLinesOf(compiled);
  const isAlike = ([from, to]: Mapping): boolean => source[from] === compiled[to];
  return lines.flatMap((segments, line) => {
    const start = compiledLines[line];
    const pairs = segments.flatMap((segment): Mapping[] => {
      const from = segment[1] === sourceIndex ? sourceLines[segment[2] as number] : undefined;
      return from === undefined || start === undefined
        ? []
        : [[from + (segment[3] as number), start + segment[0], false]];
    });
    const end = compiledLines[line + 1] ?? compiled.length;
    const mayBeShifted = (line === 0 || compiled.slice(start, end).includes("import")) && !pairs.every(isAlike);
    if (mayBeShifted) realign(pairs, source, compiled, end);
    for (const pair of pairs) {
      // Some compilers point at the space before a token.
      while (compiled[pair[1]] === " " || compiled[pair[1]] === "\t") pair[1]++;
      pair[2] = isAlike(pair);
    }
    // tsc also maps the end of a token, which in the source may be the start of the next.
    return pairs.filter(([, to]) => compiled[to] !== "\n" && compiled[to] !== "\r");
  });
}

/** A plugin that moves code and gives no map leaves the others' map wrong. Then few of its words meet their like. */
export function isBelievable(mappings: Mapping[], source: string, compiled: string): boolean {
  const agrees = new Map<number, boolean>();
  const step = Math.ceil(mappings.length / MAPPINGS_SAMPLED);
  for (let at = 0; at < mappings.length; at += step) {
    const [from, to] = mappings[at] as Mapping;
    const word = wordAt(source, from);
    if (word) agrees.set(from, agrees.get(from) || word === wordAt(compiled, to));
  }
  return agrees.size > 0 && 3 * [...agrees.values()].filter(Boolean).length >= agrees.size;
}
