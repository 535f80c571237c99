// The hot path. Each point has a stamp: zero, or the tick of its latest hit. Points hit since the last `takeHits` are
// listed as they are first hit, so that taking them costs what the test touched and not what is loaded.
import type { Ref } from "../records.ts";
import { type Hit, MARK } from "./protocol.ts";

export interface ProductModule {
  key: string;
  effects: boolean;
  stamps: Int32Array;
  /** The points with a stamp. */
  fresh: number[];
}
export type Hits = [module: ProductModule, points: number[]][];

export interface HitListener {
  /** Called before a load begins or ends, while `isLoading` still tells of the hits so far. */
  loadChanges(module: ProductModule, begins: boolean): void;
  /** Called every so many ticks. It may throw, to end an endless loop. */
  ticks(): void;
  enter(module: ProductModule, index: number): number;
  leave(call: number): void;
}

const TICKS_BETWEEN_CHECKS = 0xffff;
const LAST_TICK = 2 ** 30;
const resolved = Promise.resolve();

/** By key, so that a module that is loaded twice shares one set of stamps. */
export const productModules = new Map<string, ProductModule>();
let touched: ProductModule[] = [];
let clock = 0;
let mask = TICKS_BETWEEN_CHECKS;
let loadDepth = 0;
let listener: HitListener;

export function listenToHits(given: HitListener): void {
  listener = given;
}

/** Differs from an earlier reading if product code ran or loaded in between. */
export const productClock = (): number => clock;
export const isLoading = (): boolean => loadDepth > 0;

/** While an endless loop is being ended, every point checks, so that a `catch` inside it cannot keep it going. */
export function checkAtEveryPoint(every: boolean): void {
  mask = every ? 0 : TICKS_BETWEEN_CHECKS;
}

function check(): void {
  if (clock >= LAST_TICK) clock = 0;
  listener.ticks();
}

function setLoadDepth(module: ProductModule, depth: number): void {
  listener.loadChanges(module, depth > loadDepth);
  // A module's top level is synchronous. If it throws or awaits, its end mark does not come in this turn.
  if (loadDepth === 0 && depth > 0) resolved.then(() => loadDepth > 0 && setLoadDepth(module, 0));
  loadDepth = depth;
  clock++;
}

function mark(module: ProductModule, index: number, value: number): number | undefined {
  if (index === MARK.enter) return listener.enter(module, value);
  if (index === MARK.leave) listener.leave(value);
  else setLoadDepth(module, index === MARK.loadBegins ? loadDepth + 1 : Math.max(0, loadDepth - 1));
  return undefined;
}

function firstHit(module: ProductModule, index: number): void {
  if (module.fresh.length === 0) touched[touched.length] = module;
  module.fresh[module.fresh.length] = index;
}

export function hitFor(key: string, points: number, effects: boolean): Hit {
  const module = productModules.get(key) ?? { key, effects, stamps: new Int32Array(points), fresh: [] };
  productModules.set(key, module);
  const { stamps } = module;
  return (index, value) => {
    if (index < 0) return mark(module, index, value as number);
    if (stamps[index] === 0) firstHit(module, index);
    stamps[index] = ++clock;
    if ((clock & mask) === 0) check();
    return undefined;
  };
}

export function takeHits(): Hits {
  const hits: Hits = [];
  for (const module of touched) {
    for (const index of module.fresh) module.stamps[index] = 0;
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
