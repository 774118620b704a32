/** The key with the greatest total weight. */
export function commonest<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
  weightOf: (item: Item) => number = () => 1,
): Key | undefined {
  const totals = new Map<Key, number>();
  let best: Key | undefined;
  let most = 0;
  for (const item of items) {
    const key = keyOf(item);
    const total = (totals.get(key) ?? 0) + weightOf(item);
    totals.set(key, total);
    if (total > most) [best, most] = [key, total];
  }
  return best;
}

export function quantile(values: number[], share: number): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.round((values.length - 1) * share)];
}

export function sum<Item>(items: Item[], valueFor: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueFor(item), 0);
}

export function least<Item>(items: Item[], valueFor: (item: Item) => number): number {
  return items.reduce((found, item) => Math.min(found, valueFor(item)), Infinity);
}

export function greatest<Item>(items: Item[], valueFor: (item: Item) => number): number {
  return items.reduce((found, item) => Math.max(found, valueFor(item)), -Infinity);
}
