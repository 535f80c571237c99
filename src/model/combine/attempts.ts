import type { Part } from "../evidence.ts";
import { compareText, distinct, groupBy } from "../lists.ts";
import type { TestEvidence } from "../test-evidence.ts";

/** A part may say that there are 99,999. */
const SHARDS_NAMED = 8;

export interface MissingShards {
  suite: string;
  count: number;
  missing: number;
  /** The first few of those. */
  indexes: number[];
}

export function testKey({ file, project = "", name, repeat }: TestEvidence): string {
  return `${file}\0${project}\0${name}\0${repeat}`;
}

export interface Attempts {
  /** For each suite and shard, the parts of the highest run's highest attempt. */
  live: Part[];
  /** The keys of the tests that failed in an attempt that has been replaced. */
  failedBefore: Set<string>;
}

export type PartLabel = Pick<Part, "suite" | "shard" | "run" | "attempt">;

/** Each run counts its attempts from 1. */
function compareAttempts(a: PartLabel, b: PartLabel): number {
  return (a.run ?? 0) - (b.run ?? 0) || a.attempt - b.attempt;
}

/** For each part that does not count, one that replaces it. */
export function replacementsOf<Labelled extends PartLabel>(parts: readonly Labelled[]): Map<Labelled, Labelled> {
  const replacements = new Map<Labelled, Labelled>();
  for (const slot of groupBy(parts, slotOf).values()) {
    const latest = slot.reduce((best, part) => (compareAttempts(part, best) > 0 ? part : best));
    for (const part of slot) if (compareAttempts(part, latest) !== 0) replacements.set(part, latest);
  }
  return replacements;
}

function slotOf({ suite, shard }: PartLabel): string {
  return `${shard?.index}/${shard?.count} ${suite}`;
}

export function attemptsOf(parts: readonly Part[]): Attempts {
  const ordered = distinct(parts, (part) => part.id).sort((a, b) => compareText(a.id, b.id));
  const replacements = replacementsOf(ordered);
  const failedBefore = new Set<string>();
  for (const [part, latest] of replacements) {
    // A failure on another commit was fixed, which is not flaky.
    if (part.commit && latest.commit && part.commit !== latest.commit) continue;
    for (const test of part.tests) if (test.outcome === "failed") failedBefore.add(testKey(test));
  }
  const live = [...groupBy(ordered, slotOf).values()].flat().filter((part) => !replacements.has(part));
  return { live, failedBefore };
}

export function missingSuitesOf(live: readonly Part[]): string[] {
  const present = new Set(live.map(({ suite }) => suite));
  return [...new Set(live.flatMap(({ expects = [] }) => expects))].filter((suite) => !present.has(suite)).sort();
}

export function missingShardsOf(live: readonly Part[]): MissingShards[] {
  const shards = live.flatMap(({ suite, shard }) => (shard ? [{ suite, ...shard }] : []));
  return [...groupBy(shards, ({ suite, count }) => `${count} ${suite}`).values()]
    .map((series) => {
      const [{ suite, count }] = series;
      const present = new Set(series.map(({ index }) => index));
      const indexes: number[] = [];
      for (let index = 1; index <= count && indexes.length < SHARDS_NAMED; index++) {
        if (!present.has(index)) indexes.push(index);
      }
      return { suite, count, missing: count - present.size, indexes };
    })
    .filter(({ indexes }) => indexes.length > 0)
    .sort((a, b) => compareText(a.suite, b.suite) || a.count - b.count);
}
