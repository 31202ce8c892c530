// What the page keeps in the browser. A browser may refuse to store anything, and the page then only forgets.

type Store = "localStorage" | "sessionStorage";

export function keep(store: Store, name: string, value: unknown): void {
  try {
    window[store].setItem(`evenhand-${name}`, JSON.stringify(value));
  } catch {}
}

export function kept<T>(store: Store, name: string): T | undefined {
  try {
    return JSON.parse(window[store].getItem(`evenhand-${name}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Carries a value over a reload of this tab, and no further. Gives what the page before the reload left. */
export function acrossReload<T>(name: string, latest: () => T): T | undefined {
  addEventListener("pagehide", () => keep("sessionStorage", name, latest()));
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload" ? kept("sessionStorage", name) : undefined;
}
