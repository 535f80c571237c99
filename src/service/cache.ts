import { LRUCache } from "lru-cache";

/** `forceFetch(key, { context: make })` shares one `make` among all who ask meanwhile, and keeps no failure. */
export type Cache<Value extends object> = LRUCache<string, Value, () => Promise<Value>>;

export function createCache<Value extends object>(budget: number, sizeOf: (value: Value) => number): Cache<Value> {
  return new LRUCache({
    maxSize: budget,
    // A value that is larger than the whole budget is kept alone, as it is the dearest to make again.
    sizeCalculation: (value) => Math.min(budget, Math.max(1, sizeOf(value))),
    fetchMethod: (_key, _stale, { context: make }) => make(),
    // Those who wait for a value get it, even if its entry is evicted first.
    ignoreFetchAbort: true,
  });
}
