// Source that is only there to serve tests has probes like any other, but what it makes is not the product's.
import type { Hits } from "./hits.ts";

export const servingPaths = new Set<string>();
/** By a module's key. */
export const modulePaths = new Map<string, string[]>();
let turns = 0;

export function noteHits(hits: Hits): void {
  if (servingPaths.size === 0) return;
  if (hits.some(([{ key }]) => !modulePaths.get(key)?.every((path) => servingPaths.has(path)))) turns++;
}

/** Differs from an earlier reading if hits outside the support were handed out in between. */
export const clockWithoutSupport = (): number => turns;
