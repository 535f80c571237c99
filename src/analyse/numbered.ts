// Keys that find an item again in another report.

/** By a key that leaves out lines, so that a move is no change. Namesakes are told apart by their order. */
export function numbered<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item> {
  const seen = new Map<string, number>();
  return new Map(
    items.map((item) => {
      const key = keyOf(item);
      const earlier = seen.get(key) ?? 0;
      seen.set(key, earlier + 1);
      return [`${key}\0${earlier}`, item];
    }),
  );
}

export function testName({ file, project = "", name }: { file: string; project?: string; name: string }): string {
  return `${file}\0${project}\0${name}`;
}
