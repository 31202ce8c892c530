// What every page says of where its work is kept.
import { html, nothing, type TemplateResult } from "lit";
import { writeRecovery } from "../formats/recovery-file.js";
import { storageStatus } from "../runtime/storage/database.js";
import { IS_STORAGE_SHARED, isOnlyInTab } from "../runtime/storage/keyring.js";
import { download } from "./download.js";

const FAILURES = {
  blocked: "This browser does not let evenhand store anything, so your work is lost when you close this tab.",
  full: "This browser’s storage is full, so some of your work is lost when you close this tab.",
};

export interface Advice {
  /** How to keep the work as a file, such as “Save the report”. */
  save: string;
  /** The file that opens it again where it is encrypted, such as “the same table”. */
  unlockWith?: string;
  /** Whether only its tables are encrypted there. */
  tablesOnly?: boolean;
}

/** Where the work is kept, and what can lose it. */
export function whereKept({ save, unlockWith, tablesOnly }: Advice): string {
  if (storageStatus.failure === "blocked") return "Your work is held only in this tab.";
  if (storageStatus.failure === "full") return "Some of your work is held only in this tab.";
  if (IS_STORAGE_SHARED) {
    const encryption = tablesOnly
      ? "Its tables are encrypted: after a restart, add them again."
      : `It is encrypted: in another tab or after a restart, add ${unlockWith} to open it.`;
    return `Your work is kept in this browser. ${encryption} The browser may clear it, or lose it if you move evenhand’s file. ${save} to be safe.`;
  }
  const place = "Your work is kept in this browser, and anyone who uses this browser can open it.";
  if (storageStatus.isPersistent) return `${place} It stays until you delete it or clear the browser’s data.`;
  return `${place} The browser may clear it, as Safari does after 7 days without a visit. ${save} to be safe.`;
}

export function failureNote({ save }: Advice): unknown {
  const { failure } = storageStatus;
  return failure ? html`<p class="note" role="status">${FAILURES[failure]} ${save} to keep it.</p>` : nothing;
}

/** Shown while some of the `secrets` are in no file. */
export function recoveryNote(secrets: (string | undefined)[]): TemplateResult | typeof nothing {
  if (storageStatus.failure || !secrets.some((secret) => secret && isOnlyInTab(secret))) return nothing;
  const save = (): void =>
    download("evenhand-recovery.json", new Blob([writeRecovery()], { type: "application/json" }));
  return html`<div class="note row between" role="status">
    <span>Some work here is encrypted, and none of your files can open it yet. Save a recovery file, and drop it here next time.</span>
    <button @click=${save}>Save a recovery file</button>
  </div>`;
}
