// The hot path. Each point has a stamp: zero, or the tick of its latest hit that was looked at. Points hit since the last
// `takeHits` are listed as they are first hit, so that taking them costs what the test touched and not what is loaded.
// A point that is hit often rests until someone asks the time: its probe only reads a number, which the engine inlines.
// The first probe of a loop's body counts that number down, so that an endless loop is noticed.
import type { Ref } from "../records.ts";
import { FIRST_POINT, type Hit, MARK } from "./protocol.ts";

export interface ProductModule {
  key: string;
  effects: boolean;
  stamps: Int32Array;
  /** Hits of each point since the last `takeHits`, as far as they were looked at. */
  counts: Int32Array;
  /** By a probe's number: how many more hits pass unseen. */
  rests: Int32Array;
  /** The points with a stamp. */
  fresh: number[];
}
export type Hits = [module: ProductModule, points: number[]][];

export interface HitListener {
  /** Called before a load begins or ends, while `isLoading` still tells of the hits so far. */
  loadChanges(module: ProductModule, begins: boolean): void;
  /** Called every so many ticks. It may throw, to end an endless loop. */
  ticks(): void;
}

const HITS_BETWEEN_CHECKS = 0xffff;
const HITS_BEFORE_REST = 16;
const REST = 0xfff;
const LAST_TICK = 2 ** 30;
const resolved = Promise.resolve();

/** By key, so that a module that is loaded twice shares one set of stamps. */
export const productModules = new Map<string, ProductModule>();
let touched: ProductModule[] = [];
let clock = 0;
let hitsToCheck = HITS_BETWEEN_CHECKS;
let checksAlways = false;
/** The points that rest: `resting[n]` is a probe's number in the array `restingIn[n]`. */
const resting: number[] = [];
const restingIn: Int32Array[] = [];
let loadDepth = 0;
let listener: HitListener;

export function listenToHits(given: HitListener): void {
  listener = given;
}

function wake(): void {
  for (let at = 0; at < resting.length; at++) (restingIn[at] as Int32Array)[resting[at] as number] = 0;
  resting.length = 0;
  restingIn.length = 0;
}

/** Differs from an earlier reading if product code ran or loaded in between. */
export function productClock(): number {
  if (resting.length > 0) wake();
  return clock;
}

export const isLoading = (): boolean => loadDepth > 0;

/** While an endless loop is being ended, every point checks, so that a `catch` inside it cannot keep it going. */
export function checkAtEveryPoint(every: boolean): void {
  checksAlways = every;
  if (every) wake();
}

function check(): void {
  hitsToCheck = HITS_BETWEEN_CHECKS;
  if (clock >= LAST_TICK) clock = 0;
  // The next turn of a loop then stamps its path afresh.
  wake();
  listener.ticks();
}

function setLoadDepth(module: ProductModule, depth: number): void {
  listener.loadChanges(module, depth > loadDepth);
  // A module's top level is synchronous. If it throws or awaits, its end mark does not come in this turn.
  if (loadDepth === 0 && depth > 0) resolved.then(() => loadDepth > 0 && setLoadDepth(module, 0));
  loadDepth = depth;
  clock++;
}

function mark(module: ProductModule, index: number): undefined {
  setLoadDepth(module, index === MARK.loadBegins ? loadDepth + 1 : Math.max(0, loadDepth - 1));
}

function look(module: ProductModule, probe: number, value: number | undefined): number | undefined {
  const { stamps, counts, rests, fresh } = module;
  const hasRested = value !== undefined && rests[probe] === 0;
  rests[probe] = 0;
  if (probe < FIRST_POINT) return mark(module, probe);
  const point = probe - FIRST_POINT;
  if (stamps[point] === 0) {
    if (fresh.length === 0) touched[touched.length] = module;
    fresh[fresh.length] = point;
  }
  stamps[point] = ++clock;
  if (++(counts[point] as number) > HITS_BEFORE_REST && !checksAlways) {
    rests[probe] = REST + 1;
    if (!hasRested) {
      resting[resting.length] = probe;
      restingIn[restingIn.length] = rests;
    }
  }
  hitsToCheck -= hasRested ? REST : 1;
  if (hitsToCheck < 0 || checksAlways) check();
  return undefined;
}

export function hitFor(key: string, points: number, effects: boolean): Hit {
  const module = productModules.get(key) ?? {
    key,
    effects,
    stamps: new Int32Array(points),
    counts: new Int32Array(points),
    rests: new Int32Array(FIRST_POINT + points),
    fresh: [],
  };
  productModules.set(key, module);
  const { rests } = module;
  // In a loop, a rest that is over leaves 0 here, and a point that does not rest -1.
  return (probe, value) => {
    const left = value === undefined ? (rests[probe] as number) : --(rests[probe] as number);
    return left > 0 ? undefined : look(module, probe, value);
  };
}

export function takeHits(): Hits {
  const hits: Hits = [];
  wake();
  for (const module of touched) {
    for (const point of module.fresh) {
      module.stamps[point] = 0;
      module.counts[point] = 0;
    }
    hits.push([module, module.fresh]);
    module.fresh = [];
  }
  touched = [];
  return hits;
}

export const hasHits = (): boolean => touched.length > 0;

/** The points hit most recently, oldest first. */
export function latestHits(most: number): Ref[] {
  return touched
    .flatMap(({ key, fresh, stamps }) => fresh.map((index) => ({ key, index, stamp: stamps[index] as number })))
    .sort((a, b) => a.stamp - b.stamp)
    .slice(-most)
    .map(({ key, index }) => [key, index]);
}
