// Shards repeat each file's record with only the counts changed, and most of those are 0. So a record that was parsed
// once is kept with every count at 0, and a repeat is compared with that, four bytes at a time, instead of parsed.
import { copyOf, type Hits } from "../hits.ts";
import { type Mark, mark } from "../marks.ts";
import type { FileRecord } from "../reading.ts";

const COMMA = 44;
const DASH = 45;
const ZERO = 48;
const NINE = 57;
const IGNORED = 2 ** 30;

/** What the parser made of a record. */
export interface Parsed {
  lines: Hits;
  functions: Mark[];
  branches: Mark[];
  stamps: Map<string, string> | undefined;
}

export interface Pattern extends Parsed {
  /** From below `SF:` to the end of `end_of_record`. */
  text: DataView;
  /** Where each count is in the text. */
  holes: Int32Array;
  /** What each counts: an index into `lines`, or the complement of one into `functions` and then `branches`. */
  targets: Int32Array;
  /** Spare marks, which the last repeat was given. */
  lent: Pick<Parsed, "functions" | "branches">;
}

const isDigit = (byte: number | undefined): boolean => (byte as number) >= ZERO && (byte as number) <= NINE;
const fresh = ({ line, name, endLine }: Mark): Mark => mark(line, name, false, endLine);

/** Finds each line's count and its meaning. Undefined for a record in which that is not plain. */
function holesIn(text: string, { lines, functions, branches }: Parsed, arms: Mark[]) {
  const named = new Map(functions.map(({ name }, index) => [name, index]));
  const ranks = new Map(branches.map((each, index) => [each, functions.length + index]));
  const holes: number[] = [];
  const targets: number[] = [];
  let indexes: Map<number, number> | undefined;
  let [line, arm] = [0, 0];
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
      target = index === undefined || named.size < functions.length ? undefined : ~index;
    } else if (text.startsWith("BRDA:", start)) {
      const index = ranks.get(arms[arm++] as Mark);
      holes.push(text.lastIndexOf(",", end) + 1);
      target = index === undefined ? undefined : ~index;
    } else if (/^(LH|FNH|BRH):/.test(text.slice(start, start + 4))) {
      holes.push(text.indexOf(":", start) + 1);
      target = IGNORED;
    } else if (/^(FNL?:|FNF:|LF:|BRF:|VER:|end_of_record\r?$|\r?$)/.test(text.slice(start, end))) continue;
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
export function patternOf(record: Buffer, parsed: Parsed, arms: Mark[]): Pattern | undefined {
  const found = holesIn(record.toString("latin1"), parsed, arms);
  if (!found) return undefined;
  const text = new Uint8Array(record.length);
  const holes = new Int32Array(found.holes.length);
  let from = 0;
  let length = 0;
  for (let index = 0; index <= holes.length; index++) {
    for (const end = found.holes[index] ?? record.length; from < end; ) text[length++] = record[from++] as number;
    if (index === holes.length) break;
    const next = skipCount(record, from);
    if (next === from || ((record[next] as number) > 13 && record[next] !== COMMA)) return undefined;
    from = next;
    holes[index] = length;
    text[length++] = ZERO;
  }
  return {
    text: new DataView(text.buffer, 0, length),
    holes,
    targets: new Int32Array(found.targets),
    lines: parsed.lines.map((code) => code & ~1),
    functions: [...parsed.functions],
    branches: [...parsed.branches],
    stamps: parsed.stamps,
    lent: { functions: [], branches: [] },
  };
}

/** Marks that others have absorbed are spare, so the next repeat takes them again and allocates nothing. */
function reclaimed(lent: Mark[], model: Mark[]): Mark[] {
  let spare = 0;
  while (spare < lent.length && (lent[spare] as Mark).into !== undefined) spare++;
  if (spare !== model.length || spare !== lent.length) return model.map(fresh);
  for (let at = 0; at < spare; at++) {
    const each = lent[at] as Mark;
    each.into = undefined;
    each.hit = false;
  }
  return lent;
}

/** The record that a match stands for. */
export function recordOf(pattern: Pattern, path: string, test: string | undefined, hit: number[]): FileRecord {
  const { lent, stamps } = pattern;
  const lines = copyOf(pattern.lines);
  const functions = reclaimed(lent.functions, pattern.functions);
  const branches = reclaimed(lent.branches, pattern.branches);
  lent.functions = functions;
  lent.branches = branches;
  for (const target of hit) {
    if (target >= 0) lines[target] = (lines[target] as number) | 1;
    else ((~target < functions.length ? functions[~target] : branches[~target - functions.length]) as Mark).hit = true;
  }
  return { path, test, lines, functions, branches, stamps };
}

/** Gives the offset past a repeat of the pattern and fills `hit` with the targets that it counts, or gives -1. */
export function matchPattern(pattern: Pattern, bytes: Buffer, view: DataView, from: number, hit: number[]): number {
  const { text, holes, targets } = pattern;
  const length = text.byteLength;
  const size = bytes.length;
  let shift = from;
  let hole = 0;
  for (let at = 0; ; at++) {
    const end = Math.min(length, size - shift);
    while (at + 4 <= end && view.getInt32(at + shift, true) === text.getInt32(at, true)) at += 4;
    while (at < end && bytes[at + shift] === text.getUint8(at)) at++;
    if (at === length) return at + shift;
    while (hole < holes.length && (holes[hole] as number) < at) hole++;
    if (at === end || holes[hole] !== at) return -1;
    const target = targets[hole] as number;
    const next = skipCount(bytes, at + shift);
    const isDash = bytes[at + shift] === DASH;
    if (next === at + shift || (isDash && target >= 0)) return -1;
    if (!isDash && target !== IGNORED) hit.push(target);
    shift = next - at - 1;
  }
}
