// Merging is mostly this file's loops. The records that come by the million are taken from the bytes, in runs; any line
// that is unusual in any way goes to `otherLine`, which takes strings and knows the whole format.
import { type Chunks, decode } from "../input/bytes.ts";
import { wholeLines } from "../input/lines.ts";
import { nameAt } from "../input/names.ts";
import { cutOff, LIMITS, quote } from "../limits.ts";
import type { Mark } from "../marks.ts";
import type { Reading } from "../reading.ts";
import {
  addFunction,
  countFunction,
  endRecord,
  makeRoom,
  otherLine,
  type State,
  startRecord,
  startState,
} from "./lcov-records.ts";

const LF = 10;
const CR = 13;
const SPACE = 32;
const COMMA = 44;
const ZERO = 48;
const NINE = 57;
const MOST_LINES = LIMITS.line;
/** A record's first bytes as one little-endian number. */
const tagOf = (text: string): number => Buffer.from(text.padEnd(4, "\0")).readInt32LE();
const [DA, FN, FNDA, SF, END] = [tagOf("DA:"), tagOf("FN:"), tagOf("FNDA"), tagOf("SF:"), tagOf("end_")];
const THREE_BYTES = 0xffffff;

/** A file's `FN:` records as they last came. Every shard repeats them, and comparing bytes costs less than parsing them. */
interface Declared {
  bytes: DataView;
  /** For each function, where its name starts in `bytes`, and where its line ends. */
  offsets: number[];
  functions: Mark[];
}
interface Memory {
  files: Map<string, Declared>;
  room: number;
}
const memories = new WeakMap<object, Memory>();

function isSame(a: DataView, from: number, b: DataView, start: number, length: number): boolean {
  if (from + length > a.byteLength) return false;
  let at = 0;
  for (; at + 4 <= length; at += 4) if (a.getInt32(from + at) !== b.getInt32(start + at)) return false;
  for (; at < length; at++) if (a.getUint8(from + at) !== b.getUint8(start + at)) return false;
  return true;
}

/** Each of these takes a run of plain records, and gives the offset of the first line that is none. `DA:line,count` */
function takeLines(bytes: Buffer, view: DataView, from: number, state: State): number {
  const { codes } = state;
  const last = bytes.length - 4;
  let { length } = state;
  let start = from;
  while (start < last && length < codes.length && (view.getInt32(start, true) & THREE_BYTES) === DA) {
    let at = start + 3;
    let line = 0;
    let byte = bytes[at] as number;
    for (; byte >= ZERO && byte <= NINE; byte = bytes[++at] as number) line = (line * 10 + byte - ZERO) | 0;
    if (byte !== COMMA || line === 0 || line > MOST_LINES || at > start + 12) break;
    let digits = 0;
    for (byte = bytes[++at] as number; byte >= ZERO && byte <= NINE; byte = bytes[++at] as number) digits |= byte;
    if (digits === 0 || (byte !== LF && (byte !== CR || bytes[++at] !== LF))) break;
    codes[length++] = (line << 1) | (digits === ZERO ? 0 : 1);
    start = at + 1;
  }
  state.length = length;
  if (length === codes.length) makeRoom(state);
  return start;
}

/** `FN:line,name` and `FNDA:count,name`. It adds where each name is to `offsets`. */
function takeFunctions(bytes: Buffer, view: DataView, from: number, state: State, offsets?: number[]): number {
  const isCount = offsets === undefined;
  let start = from;
  while (
    start + 5 < bytes.length &&
    (view.getInt32(start, true) & (isCount ? -1 : THREE_BYTES)) === (isCount ? FNDA : FN)
  ) {
    const first = start + (isCount ? 5 : 3);
    let at = first;
    let number = 0;
    for (let byte = bytes[at] as number; byte >= ZERO && byte <= NINE; byte = bytes[++at] as number)
      number = number * 10 + byte - ZERO;
    if (at === first || bytes[at++] !== COMMA) break;
    const nameStart = at;
    if (!isCount && (number === 0 || ((bytes[at] as number) >= ZERO && (bytes[at] as number) <= NINE))) break;
    while (bytes[at] !== LF) at++;
    let nameEnd = at;
    while (nameEnd > nameStart && (bytes[nameEnd - 1] as number) <= SPACE) nameEnd--;
    if (isCount) countFunction(state, number > 0, nameAt(bytes, nameStart, nameEnd));
    else addFunction(state, number, 0, nameAt(bytes, nameStart, nameEnd));
    offsets?.push(nameStart - from, at + 1 - from);
    start = at + 1;
  }
  return start;
}

/** The `FNDA:` records that count the declared functions in their order. */
function takeCounts(bytes: Buffer, view: DataView, from: number, state: State, declared: Declared): number {
  const { offsets, functions } = declared;
  let start = from;
  let index = 0;
  for (; index * 2 < offsets.length && start + 5 < bytes.length && view.getInt32(start, true) === FNDA; index++) {
    let at = start + 5;
    let digits = 0;
    for (let byte = bytes[at] as number; byte >= ZERO && byte <= NINE; byte = bytes[++at] as number) digits |= byte;
    const name = offsets[index * 2] as number;
    const length = (offsets[index * 2 + 1] as number) - name;
    if (bytes[at++] !== COMMA || !isSame(view, at, declared.bytes, name, length)) break;
    if (digits > ZERO) (functions[index] as Mark).hit = true;
    start = at + length;
  }
  state.expected = index;
  return start;
}

/** Marks that others have absorbed are spare, so a repeat of their records takes them again and allocates nothing. */
function reclaim({ functions, offsets }: Declared): boolean {
  if (functions.length * 2 !== offsets.length) return false;
  for (let at = 0; at < functions.length; at++) if ((functions[at] as Mark).into === undefined) return false;
  for (let at = 0; at < functions.length; at++) {
    const each = functions[at] as Mark;
    each.into = undefined;
    each.hit = false;
  }
  return true;
}

function takeDeclarations(bytes: Buffer, view: DataView, from: number, state: State, memory: Memory): number {
  const path = state.path as string;
  if (state.functions.length > 0) return takeFunctions(bytes, view, from, state, []);
  const known = memory.files.get(path);
  if (known && isSame(view, from, known.bytes, 0, known.bytes.byteLength) && reclaim(known)) {
    state.functions = known.functions;
    state.named = undefined;
    return takeCounts(bytes, view, from + known.bytes.byteLength, state, known);
  }
  const offsets: number[] = [];
  const end = takeFunctions(bytes, view, from, state, offsets);
  memory.room += known?.bytes.byteLength ?? 0;
  memory.files.delete(path);
  if (end === from || end - from > memory.room) return end;
  memory.room -= end - from;
  const copy = new DataView(new Uint8Array(bytes.subarray(from, end)).buffer);
  memory.files.set(path, { bytes: copy, offsets, functions: state.functions });
  return end;
}

function takeLine(bytes: Buffer, start: number, tag: number, state: State): number {
  let end = start;
  while (bytes[end] !== LF) end++;
  let last = end;
  while (last > start && (bytes[last - 1] as number) <= SPACE) last--;
  if (tag === END && last - start === "end_of_record".length && state.path !== undefined) endRecord(state, state.path);
  else if ((tag & THREE_BYTES) === SF && tag >>> 24 > SPACE) startRecord(state, nameAt(bytes, start + 3, last));
  else if (last > start) otherLine(state, decode(bytes, start, last));
  return end + 1;
}

function parse(bytes: Buffer, state: State, memory: Memory): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let start = 0; start < bytes.length; ) {
    const tag = start + 4 < bytes.length ? view.getInt32(start, true) : 0;
    let next = start;
    if (state.path !== undefined) {
      if ((tag & THREE_BYTES) === DA) next = takeLines(bytes, view, start, state);
      else if ((tag & THREE_BYTES) === FN) next = takeDeclarations(bytes, view, start, state, memory);
      else if (tag === FNDA) next = takeFunctions(bytes, view, start, state);
    }
    start = next > start ? next : takeLine(bytes, start, tag, state);
  }
}

export async function read(text: Chunks, reading: Reading): Promise<void> {
  reading.tools.add("lcov");
  const state = startState(reading);
  const memory = memories.get(reading.batch) ?? { files: new Map(), room: 16 << 20 };
  memories.set(reading.batch, memory);
  let last: Buffer | undefined;
  for await (last of wholeLines(text)) parse(last, state, memory);
  if (state.path !== undefined) throw cutOff(`in its record of ${quote(state.path)}`);
  const isBegun = /(^|\n)(TN?|SF?)\n$/.test(last?.toString("latin1", Math.max(0, last.length - 4)) ?? "");
  if (reading.files.size > 0 && (isBegun || state.awaiting)) throw cutOff("at the start of a record");
}
