/**
 * A set of non-negative integers, packed into a short string.
 *
 * A report holds a set of lines for every test and file that it touched: millions of numbers. Packed, a member costs
 * about one byte in memory and in JSON, and equal sets are equal strings. Each member is the gap from the one before,
 * in base-64 digits of five bits and a continuation bit. No run lengths, so a small input cannot unpack to a huge one.
 */
export type IntSet = string;

export const INT_SET_PATTERN = /^[A-Za-z0-9+/]*$/;

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const CODES = Uint8Array.from(DIGITS, (digit) => digit.charCodeAt(0));
const VALUES = new Uint8Array(128);
CODES.forEach((code, value) => {
  VALUES[code] = value;
});
const MORE = 32;
const CHUNK = 8192;

/** Members may come in any order, and repeat. */
export function pack(members: Iterable<number>): IntSet {
  const codes: number[] = [];
  let previous = -1;
  for (const member of new Uint32Array(Array.isArray(members) ? members : [...members]).sort()) {
    if (member === previous) continue;
    let gap = member - previous - 1;
    for (; gap >= MORE; gap >>>= 5) codes.push(CODES[(gap & 31) | MORE] as number);
    codes.push(CODES[gap] as number);
    previous = member;
  }
  let packed = "";
  for (let at = 0; at < codes.length; at += CHUNK) packed += String.fromCharCode(...codes.slice(at, at + CHUNK));
  return packed;
}

/** The members, ascending. */
export function unpack(set: IntSet): number[] {
  const members: number[] = [];
  let next = 0;
  let scale = 1;
  for (let at = 0; at < set.length; at++) {
    const digit = VALUES[set.charCodeAt(at)] as number;
    next += (digit & 31) * scale;
    if (digit & MORE) {
      scale *= MORE;
    } else {
      members.push(next++);
      scale = 1;
    }
  }
  return members;
}

export function unite(sets: readonly IntSet[]): IntSet {
  const distinct = [...new Set(sets)].filter((set) => set !== "");
  if (distinct.length <= 1) return distinct[0] ?? "";
  // A plain loop: flatMap costs several times as much, and this is hot in a merge.
  const all: number[] = [];
  for (const set of distinct) for (const member of unpack(set)) all.push(member);
  return pack(all);
}

export function has(set: IntSet, member: number): boolean {
  return unpack(set).includes(member);
}
