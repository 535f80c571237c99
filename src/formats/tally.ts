import { type IntSet, unite } from "../model/int-set.ts";
import { type Hits, NO_HITS, uniteHits } from "./hits.ts";
import { addMarks, type Layers, type Mark, mark, NO_LAYERS, survivorOf } from "./marks.ts";

/** What a record lists. Its items are its lines, then its functions, then its branches. */
export interface Listing {
  lines: Hits;
  functions: Mark[];
  branches: Mark[];
  stamps?: Map<string, string>;
}

/** Records that list just what an earlier one did. They cost only their hits until `settle` writes them out. */
export interface Repeat {
  listing: Listing;
  /** The items hit: their indexes for one record, a flag for each once there are more. */
  hit: number[] | Uint8Array;
}

/** All that has been read of one file. */
export interface Tally {
  lines: Hits;
  /** The lines of its never-loaded placeholders. */
  placeholder: Hits | undefined;
  /** Something other than a placeholder lists it. */
  listed: boolean;
  functions: Layers;
  branches: Layers;
  /** What inputs state of its version. */
  stamps: Map<string, string> | undefined;
  repeat: Repeat | undefined;
  /** A stamp that contradicts those. */
  rival: [string, string] | undefined;
}

/** What one test hit in one file. */
export interface Trail {
  lines: IntSet;
  marks: Mark[];
}

export function emptyTally(): Tally {
  return {
    lines: NO_HITS,
    placeholder: undefined,
    listed: false,
    functions: NO_LAYERS,
    branches: NO_LAYERS,
    stamps: undefined,
    repeat: undefined,
    rival: undefined,
  };
}

function addStamps(tally: Tally, stamps: Iterable<[string, string]>): void {
  tally.stamps ??= new Map();
  for (const [key, value] of stamps) {
    const known = tally.stamps.get(key);
    if (known === undefined) tally.stamps.set(key, value);
    else if (known !== value) tally.rival ??= [key, value];
  }
}

export function addListing(tally: Tally, { lines, functions, branches, stamps }: Listing): void {
  tally.listed = true;
  tally.lines = uniteHits(tally.lines, lines);
  tally.functions = addMarks(tally.functions, functions);
  tally.branches = addMarks(tally.branches, branches);
  if (stamps) addStamps(tally, stamps);
}

function flagsOf({ listing, hit }: Repeat): Uint8Array {
  if (!Array.isArray(hit)) return hit;
  const flags = new Uint8Array(listing.lines.length + listing.functions.length + listing.branches.length);
  for (const item of hit) flags[item] = 1;
  return flags;
}

export function listingOf(repeat: Repeat): Listing {
  const { lines, functions, branches, stamps } = repeat.listing;
  const flags = flagsOf(repeat);
  const marked = (marks: Mark[], first: number): Mark[] =>
    marks.map(({ line, name, endLine }, at) => mark(line, name, flags[first + at] === 1, endLine));
  const hits = lines.slice();
  for (let at = 0; at < hits.length; at++) hits[at] = ((hits[at] as number) & ~1) | (flags[at] as number);
  const own = {
    functions: marked(functions, lines.length),
    branches: marked(branches, lines.length + functions.length),
  };
  return { lines: hits, ...own, stamps };
}

export function settle(tally: Tally): Tally {
  if (tally.repeat) addListing(tally, listingOf(tally.repeat));
  tally.repeat = undefined;
  return tally;
}

export function foldRepeat(tally: Tally, repeat: Repeat): void {
  if (tally.repeat?.listing !== repeat.listing) {
    settle(tally).repeat = repeat;
    return;
  }
  const flags = flagsOf(tally.repeat);
  tally.repeat.hit = flags;
  const { hit } = repeat;
  if (Array.isArray(hit)) for (let at = 0; at < hit.length; at++) flags[hit[at] as number] = 1;
  else for (let item = 0; item < hit.length; item++) flags[item] ||= hit[item] as number;
}

/** Takes `from` over. */
export function addTally(into: Tally, from: Tally): void {
  if (from.repeat) foldRepeat(into, from.repeat);
  if (!from.listed && !from.placeholder) return;
  into.lines = uniteHits(into.lines, from.lines);
  into.listed ||= from.listed;
  if (from.placeholder) into.placeholder = uniteHits(into.placeholder ?? NO_HITS, from.placeholder);
  for (const layer of from.functions) into.functions = addMarks(into.functions, layer);
  for (const layer of from.branches) into.branches = addMarks(into.branches, layer);
  if (from.stamps) addStamps(into, from.stamps);
  if (from.rival) addStamps(into, [from.rival]);
}

export function addTrail<Key>(trails: Map<Key, Trail>, key: Key, { lines, marks }: Trail): void {
  const known = trails.get(key);
  trails.set(key, {
    lines: known ? unite([known.lines, lines]) : lines,
    marks: [...new Set([...(known?.marks ?? []), ...marks].map(survivorOf))],
  });
}
