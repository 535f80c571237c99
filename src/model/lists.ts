/** Groups keep the order in which their keys first came. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first item of each key. */
export function distinct<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown = JSON.stringify): Item[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

/** By code unit, so that a report is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** How many of the ascending numbers are below `limit`. */
export function countBelow(ascending: readonly number[], limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] as number) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** How many of the ascending numbers are from `first` to `last`. */
export function countWithin(ascending: readonly number[], first: number, last: number): number {
  return Math.max(0, countBelow(ascending, last + 1) - countBelow(ascending, first));
}
