/** The items under each of their keys, in order. */
export function groupBy<T, K>(items: Iterable<T>, keysOf: (item: T) => K[]): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items)
    for (const key of new Set(keysOf(item))) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}
