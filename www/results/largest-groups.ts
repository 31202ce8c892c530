import { type GroupStyle, groupStyle, MOST_STYLED } from "./chart-types.js";

/** The positions of the `most` largest groups, in the order of their names. */
export function largest(groups: readonly { name: string; n: number }[], most = MOST_STYLED): number[] {
  const bySize = groups.map((group, at) => ({ ...group, at })).sort((a, b) => b.n - a.n);
  // Bands of a number keep their own order, which is by value.
  const areBands = groups.every(({ name }) => / [<≥] /.test(name));
  return bySize
    .slice(0, most)
    .sort((a, b) => (areBands ? a.at - b.at : a.name.localeCompare(b.name, "en", { numeric: true })))
    .map(({ at }) => at);
}

export type StyleOf = (name: string) => GroupStyle;

/** Each group's colour and shape. They go by name, so the order of the rows changes nothing; small groups are grey. */
export function stylesOf(groups: readonly { name: string; n: number }[]): StyleOf {
  const styles = new Map(largest(groups).map((at, rank) => [groups[at]?.name, groupStyle(rank)]));
  return (name) => styles.get(name) ?? { colour: "muted", symbol: "circle" };
}

/** A plot of no group says nothing, so if all are hidden, none is. */
export function visible<T>(groups: T[], nameOf: (group: T) => string, hidden: readonly string[] = []): T[] {
  const left = groups.filter((group) => !hidden.includes(nameOf(group)));
  return left.length > 0 ? left : groups;
}
