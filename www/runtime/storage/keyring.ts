// The secrets that this tab holds. They are in `history.state`, which outlasts a reload and which no other page can
// read. sessionStorage would not do: a local page that is opened later in the same tab shares it.
import { isSame } from "../same-json.js";

/** Chromium gives all pages that are opened from disk one storage, and a student's hand-in is such a page. */
export const IS_STORAGE_SHARED = globalThis.location?.protocol === "file:";

/** Each secret, and whether the user has a file that gives it again. */
const keyring = new Map<string, boolean>(globalThis.history?.state?.keyring ?? []);

function saveKeyring(): void {
  if (isSame(history.state?.keyring ?? [], [...keyring])) return;
  history.replaceState({ ...history.state, keyring: [...keyring] }, "");
}

if (IS_STORAGE_SHARED) {
  // A followed link starts a step of the history with no state, and Back leads to one with an older state.
  for (const type of ["popstate", "hashchange"]) addEventListener(type, saveKeyring);
  addEventListener("beforeunload", (event) => [...keyring.values()].includes(false) && event.preventDefault());
}

export const heldSecrets = (): string[] => [...keyring.keys()];

/** Whether closing this tab would lose the only copy of the secret. */
export const isOnlyInTab = (secret: string): boolean => keyring.get(secret) === false;

export function holdSecret(secret: string, { hasFile }: { hasFile: boolean }): void {
  if (!IS_STORAGE_SHARED) return;
  keyring.set(secret, hasFile || keyring.get(secret) === true);
  saveKeyring();
}

export function releaseSecret(secret: string): void {
  keyring.delete(secret);
  saveKeyring();
}
