// LCOV tracefiles, 1.x and 2.x, as geninfo(1) describes them. Merging is mostly this loop, so the records that come
// by the million are parsed from the bytes; anything unusual about one sends it to `otherLine`, which takes strings.
import { hitsOf, isLine } from "../hits.ts";
import { type Chunks, decode } from "../input/bytes.ts";
import { wholeLines } from "../input/lines.ts";
import { nameAt } from "../input/names.ts";
import { cutOff, LIMITS, quote, Unreadable } from "../limits.ts";
import { type Mark, mark } from "../marks.ts";
import { addRecord, type Reading } from "../reading.ts";

interface Arm {
  line: number;
  block: string;
  branch: string;
  taken: boolean;
}

interface State {
  reading: Reading;
  test: string | undefined;
  /** A `TN:` that no record has followed yet. */
  awaiting: boolean;
  /** Of the open record. */
  path: string | undefined;
  codes: Uint32Array;
  length: number;
  claimedLines: number;
  functions: Mark[];
  /** Which function the next `FNDA:` most likely counts. */
  expected: number;
  named: Map<string, Mark[]> | undefined;
  /** `FNDA:` hits that came before their `FN:`. */
  early: string[];
  leaders: Map<string, Mark> | undefined;
  arms: Arm[];
  stamps: Map<string, string> | undefined;
}

const [LF, CR, SPACE, COMMA, ZERO, COLON, A, D, F, N] = [10, 13, 32, 44, 48, 58, 65, 68, 70, 78];
const MOST_LINES = LIMITS.line;

function addCode(state: State, code: number): void {
  if (state.length === state.codes.length) {
    // A record may repeat its lines without end, so they are united before the buffer grows.
    const distinct = hitsOf(state.codes);
    state.codes = new Uint32Array(Math.max(state.length, distinct.length * 2));
    state.codes.set(distinct);
    state.length = distinct.length;
  }
  state.codes[state.length++] = code;
}

function addFunction(state: State, line: number, endLine: number, name: string): void {
  if (isLine(line)) state.functions.push(mark(line, name, false, endLine));
  state.named = undefined;
}

function hitByName(state: State, name: string): boolean {
  if (!state.named) {
    state.named = new Map();
    for (const each of state.functions) state.named.set(each.name, [...(state.named.get(each.name) ?? []), each]);
  }
  const namesakes = state.named.get(name) ?? [];
  for (const each of namesakes) each.hit = true;
  return namesakes.length > 0;
}

/** Counts mostly come in the order of their functions, which also tells apart functions of one name. */
function countFunction(state: State, hit: boolean, name: string): void {
  const expected = state.functions[state.expected];
  if (expected?.name === name) {
    expected.hit ||= hit;
    state.expected++;
  } else if (hit && !hitByName(state, name)) state.early.push(name);
}

/** V8's block numbers differ from shard to shard, so a block goes by its rank on the line. */
function branchesOf(arms: Arm[]): Mark[] {
  const marks: Mark[] = [];
  const blocks = new Map<string, { rank: number; arms: Map<string, Mark> }>();
  let current = 0;
  for (const { line, block, branch, taken } of arms.sort((a, b) => a.line - b.line)) {
    if (line !== current) blocks.clear();
    current = line;
    const group = blocks.get(block) ?? { rank: blocks.size, arms: new Map<string, Mark>() };
    blocks.set(block, group);
    const known = group.arms.get(branch);
    if (known) {
      known.hit ||= taken;
      continue;
    }
    const arm = mark(line, `#${group.rank}.${/^\d+$/.test(branch) ? branch : group.arms.size}`, taken);
    group.arms.set(branch, arm);
    marks.push(arm);
  }
  return marks;
}

function endRecord(state: State, path: string): void {
  if (state.length === 0 && state.claimedLines > 0) {
    throw new Unreadable(`its record of ${quote(path)} is a summary with no lines. Have its tool write full data.`);
  }
  for (const name of state.early) hitByName(state, name);
  const { functions, test, stamps } = state;
  const lines = hitsOf(state.codes.subarray(0, state.length));
  const branches = state.arms.length > 0 ? branchesOf(state.arms) : undefined;
  addRecord(state.reading, { path, test, lines, functions, branches, stamps });
  state.path = state.named = state.leaders = state.stamps = undefined;
  state.length = state.claimedLines = state.expected = 0;
  state.functions = [];
  state.early.length = state.arms.length = 0;
}

function stamp(state: State, key: string, value: string): void {
  state.stamps ??= new Map();
  state.stamps.set(key, value);
}

const numberIn = (field = ""): number => (field.trim() === "" ? Number.NaN : Number(field));

/** Names and branch expressions may hold commas, so they are what is left between the fields of fixed position. */
function dataLine(state: State, tag: string, value: string): void {
  const fields = value.split(",");
  const [first, second] = [numberIn(fields[0]), numberIn(fields[1])];
  const rest = (from: number, to?: number): string => fields.slice(from, to).join(",");
  if (tag === "DA") {
    if (Number.isNaN(first) || Number.isNaN(second)) {
      throw new Unreadable(`its line ${quote(`DA:${value}`)} is cut off or damaged. Have its tool write it again.`);
    }
    if (!isLine(first)) return;
    addCode(state, first * 2 + (second > 0 ? 1 : 0));
    if (fields[2]) stamp(state, String(first), fields[2].trim());
  } else if (tag === "FN") {
    const hasEnd = fields.length > 2 && Number.isInteger(second);
    addFunction(state, first, hasEnd ? second : 0, rest(hasEnd ? 2 : 1));
  } else if (tag === "FNDA") countFunction(state, first > 0, rest(1));
  else if (tag === "FNL" && isLine(second)) {
    state.leaders ??= new Map();
    state.leaders.set(String(first), mark(second, "", false, numberIn(fields[2])));
  } else if (tag === "FNA") {
    // Aliases, such as a template's instances, are one function.
    const leader = state.leaders?.get(String(first));
    if (!leader) return;
    if (leader.name === "") state.functions.push(leader);
    leader.name ||= rest(2) || "(anonymous)";
    leader.hit ||= second > 0;
  } else if (tag === "BRDA" && fields.length > 3 && isLine(first)) {
    const block = (fields[1] as string).replace(/^[ef]+/, "");
    // A branch marked unreachable does not count.
    if (!block.includes("U"))
      state.arms.push({ line: first, block, branch: rest(2, -1), taken: numberIn(fields.at(-1)) > 0 });
  } else if (tag === "LF") state.claimedLines = first;
  else if (tag === "VER" && value) stamp(state, "lcov", value);
}

function otherLine(state: State, text: string): void {
  let line = text.trim();
  if (line.startsWith("end_of_record")) {
    if (state.path !== undefined) endRecord(state, state.path);
    // Files with no last line ending may have been joined with cat.
    line = line.slice("end_of_record".length).trim();
  }
  const colon = line.indexOf(":");
  if (colon < 0) return;
  const [tag, value] = [line.slice(0, colon), line.slice(colon + 1).trim()];
  if (tag === "SF" || tag === "KF") {
    if (state.path !== undefined) throw cutOff(`in its record of ${quote(state.path)}`);
    state.path = value;
    state.awaiting = false;
  } else if (tag === "TN") {
    state.test = value.replace(/,diff$/, "") || undefined;
    state.awaiting = state.path === undefined;
  } else if (state.path !== undefined) dataLine(state, tag, value);
  else if (tag === "DA") throw cutOff(`above ${quote(line)}, which belongs to no file`);
}

const isDigit = (byte: number | undefined): boolean => ((byte as number) - ZERO) >>> 0 < 10;

/** Takes a run of plain `DA:line,count` records, and gives the offset of the first line that is none. */
function plainLines(bytes: Buffer, from: number, state: State): number {
  let start = from;
  while (start + 3 < bytes.length && bytes[start] === D && bytes[start + 1] === A && bytes[start + 2] === COLON) {
    let at = start + 3;
    let line = 0;
    for (; isDigit(bytes[at]) && line < MOST_LINES; at++) line = line * 10 + ((bytes[at] as number) - ZERO);
    if (bytes[at++] !== COMMA || line === 0 || line > MOST_LINES || !isDigit(bytes[at])) break;
    let digits = 0;
    for (; isDigit(bytes[at]); at++) digits |= bytes[at] as number;
    if (bytes[at] === CR) at++;
    if (bytes[at] !== LF) break;
    addCode(state, line * 2 + (digits === ZERO ? 0 : 1));
    start = at + 1;
  }
  return start;
}

/** The same for `FN:line,name` and `FNDA:count,name`. */
function plainFunctions(bytes: Buffer, from: number, state: State): number {
  let start = from;
  while (start + 4 < bytes.length && bytes[start] === F && bytes[start + 1] === N) {
    const isCount = bytes[start + 2] === D && bytes[start + 3] === A;
    let at = start + (isCount ? 4 : 2);
    if (bytes[at++] !== COLON || !isDigit(bytes[at])) break;
    let number = 0;
    for (; isDigit(bytes[at]); at++) number = number * 10 + ((bytes[at] as number) - ZERO);
    if (bytes[at++] !== COMMA || (!isCount && isDigit(bytes[at]))) break;
    const nameStart = at;
    while (bytes[at] !== LF) at++;
    let nameEnd = at;
    while (nameEnd > nameStart && (bytes[nameEnd - 1] as number) <= SPACE) nameEnd--;
    if (isCount) countFunction(state, number > 0, nameAt(bytes, nameStart, nameEnd));
    else addFunction(state, number, 0, nameAt(bytes, nameStart, nameEnd));
    start = at + 1;
  }
  return start;
}

function parse(bytes: Buffer, state: State): void {
  for (let start = 0; start < bytes.length; ) {
    const next = state.path === undefined ? start : plainLines(bytes, plainFunctions(bytes, start, state), state);
    if (next > start) {
      start = next;
      continue;
    }
    let end = start;
    while (bytes[end] !== LF) end++;
    if (end > start) otherLine(state, decode(bytes, start, end));
    start = end + 1;
  }
}

export async function read(text: Chunks, reading: Reading): Promise<void> {
  reading.tools.add("lcov");
  const state: State = {
    ...{ reading, test: undefined, awaiting: false, path: undefined },
    ...{ codes: new Uint32Array(4096), length: 0, claimedLines: 0, arms: [], stamps: undefined },
    ...{ functions: [], expected: 0, named: undefined, early: [], leaders: undefined },
  };
  let last: Buffer | undefined;
  for await (last of wholeLines(text)) parse(last, state);
  if (state.path !== undefined) throw cutOff(`in its record of ${quote(state.path)}`);
  const isBegun = /(^|\n)(TN?|SF?)\n$/.test(last?.toString("latin1", Math.max(0, last.length - 4)) ?? "");
  if (reading.files.size > 0 && (isBegun || state.awaiting)) throw cutOff("at the start of a record");
}
