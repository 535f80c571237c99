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

/** Small arrays are cut from one block, as a buffer of their own costs more than filling it. */
const BLOCK = 1 << 13;
let block = new Uint16Array(BLOCK);
let used = 0;

function allocate(length: number, lastCode: number): Hits {
  if (lastCode >= 1 << 16) return new Uint32Array(length);
  if (length > BLOCK / 4) return new Uint16Array(length);
  if (used + length > BLOCK) {
    block = new Uint16Array(BLOCK);
    used = 0;
  }
  used += length;
  return block.subarray(used - length, used);
}

/** Codes may come in any order and repeat. A hit wins over a miss. */
export function hitsOf(list: number[] | Uint32Array, length = list.length): Hits {
  if (length === 0) return NO_HITS;
  const codes = Array.isArray(list) ? new Uint32Array(list) : list;
  const hits = allocate(length, codes[length - 1] as number);
  let at = 0;
  for (let previous = 1; at < length && (codes[at] as number) > previous; at++) {
    hits[at] = codes[at] as number;
    previous = (codes[at] as number) | 1;
  }
  if (at === length) return hits;
  const sorted = codes.slice(0, length).sort();
  let distinct = 0;
  for (at = 0; at < length; at++) {
    const code = sorted[at] as number;
    if (at + 1 === length || (sorted[at + 1] as number) >> 1 !== code >> 1) sorted[distinct++] = code;
  }
  return hitsOf(sorted, distinct);
}

/** May change and return `into`. */
export function uniteHits(into: Hits, from: Hits): Hits {
  if (into.length === 0) return from;
  let next = 0;
  for (const shared = Math.min(into.length, from.length); next < shared; next++) {
    const code = from[next] as number;
    const known = into[next] as number;
    if ((known ^ code) > 1) break;
    into[next] = known | code;
  }
  let at = next;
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

export function linesIn(hits: Hits, which: "all" | "covered"): IntSet {
  const lines: number[] = [];
  const needed = which === "covered" ? 1 : 0;
  for (let at = 0; at < hits.length; at++)
    if (((hits[at] as number) & 1) >= needed) lines.push((hits[at] as number) >> 1);
  return pack(lines);
}
