import { type IntSet, unite } from "../model/int-set.ts";
import { type Hits, NO_HITS, uniteHits } from "./hits.ts";
import { addMarks, type Mark, survivorOf } from "./marks.ts";

/** All that has been read of one file. */
export interface Tally {
  lines: Hits;
  /** The lines of its never-loaded placeholders. */
  placeholder: Hits | undefined;
  /** Something other than a placeholder lists it. */
  listed: boolean;
  functions: Mark[][];
  branches: Mark[][];
  /** What inputs state of its version. */
  stamps: Map<string, string> | undefined;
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
    functions: [],
    branches: [],
    stamps: undefined,
    rival: undefined,
  };
}

export function addStamps(tally: Tally, stamps: Iterable<[string, string]>): void {
  tally.stamps ??= new Map();
  for (const [key, value] of stamps) {
    const known = tally.stamps.get(key);
    if (known === undefined) tally.stamps.set(key, value);
    else if (known !== value) tally.rival ??= [key, value];
  }
}

/** Takes `from` over. */
export function addTally(into: Tally, from: Tally): void {
  into.lines = uniteHits(into.lines, from.lines);
  into.listed ||= from.listed;
  if (from.placeholder) into.placeholder = uniteHits(into.placeholder ?? NO_HITS, from.placeholder);
  for (const layer of from.functions) addMarks(into.functions, layer);
  for (const layer of from.branches) addMarks(into.branches, layer);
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
