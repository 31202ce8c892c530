// Small preferences in localStorage and sessionStorage. If the browser refuses them, they are not remembered.

type Store = "localStorage" | "sessionStorage";

export function saveValue(store: Store, name: string, value: unknown): void {
  try {
    window[store].setItem(`evenhand-${name}`, JSON.stringify(value));
  } catch {}
}

export function loadValue<T>(store: Store, name: string): T | undefined {
  try {
    return JSON.parse(window[store].getItem(`evenhand-${name}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Carries a value over a reload of this tab, and no further. Gives what the page before the reload left. */
export function acrossReload<T>(name: string, latest: () => T): T | undefined {
  addEventListener("pagehide", () => saveValue("sessionStorage", name, latest()));
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return navigation?.type === "reload" ? loadValue("sessionStorage", name) : undefined;
}
