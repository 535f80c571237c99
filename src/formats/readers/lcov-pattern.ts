// Shards repeat each file's record with only the counts changed, and most of those are 0. So a record that was parsed
// once is kept with every count at 0, and a repeat is compared with that, eight bytes at a time, instead of parsed.
import { type Mark, PLACEHOLDER } from "../marks.ts";
import type { Listing } from "../tally.ts";

const CR = 13;
const COMMA = 44;
const DASH = 45;
const ZERO = 48;
const NINE = 57;
const IGNORED = -1;

export interface Pattern {
  listing: Listing;
  /** From below `SF:` to the end of `end_of_record`. */
  text: DataView;
  /** For each count: where it is in the text, then which item of the listing it counts. */
  holes: Int32Array;
}

const isDigit = (byte: number | undefined): boolean => (byte as number) >= ZERO && (byte as number) <= NINE;

/** Finds each line's count and its meaning. Undefined for a record in which that is not plain. */
function holesIn(text: string, { lines, functions, branches }: Listing, arms: Mark[]) {
  const named = new Map(functions.map(({ name }, index) => [name, lines.length + index]));
  const ranks = new Map(branches.map((each, index) => [each, lines.length + functions.length + index]));
  const holes: number[] = [];
  const targets: number[] = [];
  let indexes: Map<number, number> | undefined;
  let line = 0;
  let arm = 0;
  for (let start = 0, end = 0; start < text.length; start = end + 1) {
    end = text.indexOf("\n", start);
    const comma = text.indexOf(",", start);
    let target: number | undefined;
    if (text.startsWith("DA:", start)) {
      const number = Number(text.slice(start + 3, comma));
      if ((lines[line] as number) >> 1 !== number) {
        indexes ??= new Map(Array.from(lines, (code, index) => [code >> 1, index]));
        line = indexes.get(number) ?? -1;
      }
      holes.push(comma + 1);
      target = line < 0 ? undefined : line++;
    } else if (text.startsWith("FNDA:", start) || text.startsWith("FNA:", start)) {
      const count = text[start + 2] === "D" ? start + 5 : comma + 1;
      const index = named.get(text.slice(text.indexOf(",", count) + 1, end).trimEnd());
      holes.push(count);
      target = index === undefined || named.size < functions.length ? undefined : index;
    } else if (text.startsWith("BRDA:", start)) {
      holes.push(text.lastIndexOf(",", end) + 1);
      target = ranks.get(arms[arm++] as Mark);
    } else if (text.startsWith("FN:", start)) continue;
    else if (/^(LH|FNH|BRH):/.test(text.slice(start, start + 4))) {
      holes.push(text.indexOf(":", start) + 1);
      target = IGNORED;
    } else if (/^(FNL:|FNF:|LF:|BRF:|VER:|end_of_record\r?$|\r?$)/.test(text.slice(start, end))) continue;
    if (target === undefined || (holes.at(-1) as number) >= end) return undefined;
    targets.push(target);
  }
  return arm === arms.length ? { holes, targets } : undefined;
}

/** Past a count: digits, or the `-` of a branch that was never reached. */
function skipCount(bytes: Uint8Array, from: number): number {
  if (bytes[from] === DASH) return from + 1;
  let at = from;
  while (isDigit(bytes[at])) at++;
  return at;
}

/** `arms` has the branch of each `BRDA:` in turn. */
export function patternOf(record: Buffer, listing: Listing, arms: Mark[]): Pattern | undefined {
  const isPlain = listing.lines.length > 0 && !listing.functions.some(({ name }) => name === PLACEHOLDER);
  const found = isPlain && holesIn(record.toString("latin1"), listing, arms);
  if (!found) return undefined;
  const text = new Uint8Array(record.length);
  const holes = new Int32Array(found.holes.length * 2);
  let from = 0;
  let length = 0;
  for (let index = 0; index <= found.holes.length; index++) {
    for (const end = found.holes[index] ?? record.length; from < end; ) text[length++] = record[from++] as number;
    if (index === found.holes.length) break;
    const next = skipCount(record, from);
    if (next === from || ((record[next] as number) > CR && record[next] !== COMMA)) return undefined;
    from = next;
    holes[index * 2] = length;
    holes[index * 2 + 1] = found.targets[index] as number;
    text[length++] = ZERO;
  }
  const own = { lines: listing.lines.slice(), functions: [...listing.functions], branches: [...listing.branches] };
  return { listing: { ...listing, ...own }, text: new DataView(text.buffer, 0, length), holes };
}

/** Gives the offset past a repeat of the pattern, and fills `hit` with the items that it counts. Or gives -1. */
export function matchPattern(pattern: Pattern, bytes: Buffer, view: DataView, from: number, hit: number[]): number {
  const { text, holes } = pattern;
  const length = text.byteLength;
  const size = bytes.length;
  let shift = from;
  let hole = 0;
  for (let at = 0; ; at++) {
    const end = Math.min(length, size - shift);
    // A double is the widest read that allocates nothing. Text is never ±0, and a NaN only leaves the rest to the next loop.
    while (at + 8 <= end && view.getFloat64(at + shift, true) === text.getFloat64(at, true)) at += 8;
    while (at < end && bytes[at + shift] === text.getUint8(at)) at++;
    if (at === length) return at + shift;
    while (hole < holes.length && (holes[hole] as number) < at) hole += 2;
    if (at === end || holes[hole] !== at) return -1;
    const target = holes[hole + 1] as number;
    const next = skipCount(bytes, at + shift);
    const isDash = bytes[at + shift] === DASH;
    if (next === at + shift || (isDash && target < pattern.listing.lines.length)) return -1;
    if (!isDash && target !== IGNORED) hit.push(target);
    shift = next - at - 1;
  }
}
