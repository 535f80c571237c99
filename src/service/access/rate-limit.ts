const MINUTE = 60_000;

/** Counts a request, and gives the seconds to wait where it is one too many. */
export type RateLimit = (key: string, now?: number) => number | undefined;

/** Each key has a bucket that holds a minute's requests and refills evenly. */
export function createRateLimit(perMinute: number): RateLimit {
  const buckets = new Map<string, { left: number; at: number }>();
  let swept = 0;
  return (key, now = performance.now()) => {
    if (now - swept > MINUTE) {
      // A bucket that was idle for a minute is full, which is the same as absent.
      for (const [idle, { at }] of buckets) if (now - at > MINUTE) buckets.delete(idle);
      swept = now;
    }
    const bucket = buckets.get(key);
    const left = bucket ? Math.min(perMinute, bucket.left + ((now - bucket.at) * perMinute) / MINUTE) : perMinute;
    buckets.set(key, { left: left < 1 ? left : left - 1, at: now });
    return left < 1 ? Math.ceil(((1 - left) * 60) / perMinute) : undefined;
  };
}
