export interface Cache<T> {
  /** Callers that ask while a value is being made share that work. A failure is not kept. */
  get(key: string, make: () => Promise<T>): Promise<T>;
}

/** Drops the least recently used values once their sizes pass the budget. The newest stays, however large. */
export function createCache<T>(budget: number, sizeOf: (value: T) => number): Cache<T> {
  const entries = new Map<string, { value: Promise<T>; size: number }>();
  let used = 0;

  function trim(keep: string): void {
    for (const [key, { size }] of entries) {
      if (used <= budget) return;
      if (key === keep || size === 0) continue;
      entries.delete(key);
      used -= size;
    }
  }

  return {
    get(key, make) {
      const known = entries.get(key);
      const entry = known ?? { value: make(), size: 0 };
      entries.delete(key);
      entries.set(key, entry);
      if (!known) {
        entry.value.then(
          (value) => {
            entry.size = Math.max(1, sizeOf(value));
            used += entry.size;
            trim(key);
          },
          () => entries.delete(key),
        );
      }
      return entry.value;
    },
  };
}
