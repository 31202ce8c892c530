// Light or dark: as the system has it, until the user chooses. Paper is always light.
import { loadValue, saveValue } from "../../runtime/storage/web-storage.js";

export type Scheme = "light" | "dark";

const root = document.documentElement;

export const keptScheme = (): Scheme | null => loadValue<Scheme>("localStorage", "theme") ?? null;

export function useScheme(scheme: Scheme | null): void {
  if (!scheme) return;
  root.dataset.theme = scheme;
  saveValue("localStorage", "theme", scheme);
}

export function otherScheme(): Scheme {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  return isDark ? "light" : "dark";
}

// Plots are drawn anew at this event, when the print styles do not yet apply.
addEventListener("beforeprint", () => root.classList.add("printing"));
addEventListener("afterprint", () => root.classList.remove("printing"));
