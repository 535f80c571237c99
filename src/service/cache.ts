import { LRUCache } from "lru-cache";

/** `forceFetch(key, { context: make })` shares one `make` among all who ask meanwhile, and keeps no failure. */
export type Cache<Value extends object> = LRUCache<string, Value, () => Promise<Value>>;

/** About what plain data takes on the heap, with all that it refers to. What is referred to twice counts twice. */
export function heapSize(value: unknown): number {
  // One character outside Latin-1 makes all take two bytes.
  if (typeof value === "string") return 24 + value.length * (/[\u0100-\uffff]/.test(value) ? 2 : 1);
  if (typeof value !== "object" || value === null) return 8;
  let size = 32;
  // Lists and plain objects are nearly all that there is, so they are walked without a copy or an iterator.
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length; at++) size += heapSize(value[at]);
  } else if (value instanceof Map || value instanceof Set) {
    for (const member of value) size += heapSize(member);
  } else if (ArrayBuffer.isView(value)) {
    // A view keeps the whole of its buffer.
    size = 256 + value.buffer.byteLength;
  } else {
    for (const key in value) size += heapSize(value[key as never]);
  }
  return size;
}

/** An entry is stale once it was not used for so long, on a clock that starts above 0. `purgeStale` frees it. */
interface Expiry {
  unusedFor: number;
  now(): number;
}

/** The budget is in bytes of memory, and covers keys and values whole. */
export function createCache<Value extends object>(budget: number, expiry?: Expiry): Cache<Value> {
  return new LRUCache({
    ...(expiry && { ttl: expiry.unusedFor, perf: expiry, ttlResolution: 0, updateAgeOnGet: true }),
    maxSize: budget,
    // A value that is larger than the whole budget is kept alone, as it is the dearest to make again.
    sizeCalculation: (value, key) => Math.min(budget, heapSize(key) + heapSize(value)),
    fetchMethod: (_key, _stale, { context: make }) => make(),
    // Those who wait for a value get it, even if its entry is evicted first.
    ignoreFetchAbort: true,
  });
}
