// A file's coverable lines and which were hit, as one ascending array of `line * 2 + hit`. Shards mostly list the same
// lines, so their union is one pass that allocates nothing. Counts are not kept: sets are idempotent, and sums are not.
import { type IntSet, pack } from "../model/int-set.ts";
import { LIMITS, pastLimit } from "./limits.ts";

export type Hits = Uint16Array | Uint32Array;

export const NO_HITS: Hits = new Uint16Array(0);

/** Tools write 0 or less for code that has no line. Those are no lines, and no fault. */
export function isLine(line: number): boolean {
  if (line > LIMITS.line) throw pastLimit(`the line number ${line}`, LIMITS.line);
  return line >= 1 && Number.isInteger(line);
}

/** A count below zero is a counter that a race corrupted. lcov and grcov also read it as no hit. */
export function addLine(codes: number[], line: number, count: number): void {
  if (isLine(line)) codes.push(line * 2 + (count > 0 ? 1 : 0));
}

/** Codes may come in any order and repeat. A hit wins over a miss. */
export function hitsOf(codes: ArrayLike<number>): Hits {
  let [ascending, previous] = [true, 0];
  for (let at = 0; at < codes.length && ascending; at++) {
    const line = (codes[at] as number) >> 1;
    ascending = line > previous;
    previous = line;
  }
  if (ascending) return previous < 1 << 15 ? new Uint16Array(codes) : new Uint32Array(codes);
  const sorted = new Uint32Array(codes).sort();
  let length = 0;
  for (let at = 0; at < sorted.length; at++) {
    const code = sorted[at] as number;
    if (at + 1 === sorted.length || (sorted[at + 1] as number) >> 1 !== code >> 1) sorted[length++] = code;
  }
  return hitsOf(sorted.subarray(0, length));
}

/** May change and return `into`. */
export function uniteHits(into: Hits, from: Hits): Hits {
  if (into.length === 0) return from;
  let at = 0;
  let next = 0;
  for (; next < from.length; next++) {
    const code = from[next] as number;
    while (at < into.length && ((into[at] as number) | 1) < code) at++;
    if (at === into.length || ((into[at] as number) ^ code) > 1) break;
    into[at] = (into[at] as number) | code;
  }
  if (next === from.length) return into;
  const both = new Uint32Array(into.length + from.length - next);
  both.set(into);
  both.set(from.subarray(next), into.length);
  return hitsOf(both);
}

export function anyHit(hits: Hits): boolean {
  return hits.some((code) => code & 1);
}

export function lastLine(hits: Hits): number {
  return (hits.at(-1) ?? 0) >> 1;
}

export function linesIn(hits: Hits, which: "all" | "covered"): IntSet {
  const lines: number[] = [];
  for (const code of hits) if (which === "all" || code & 1) lines.push(code >> 1);
  return pack(lines);
}
