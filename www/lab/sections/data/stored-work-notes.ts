// What the screen says of work that is kept, put aside or carried over.
import { html, nothing, type TemplateResult } from "lit";
import { counted, listed, quoted, timeOf } from "../../../results/format-text.js";
import { failureNote, recoveryNote, whereKept } from "../../../ui/storage-notes.js";
import { controlsOf } from "../../state/control-names.js";
import type { Entry } from "../../state/project-store.js";
import type { Desk } from "../../state/session.js";
import type { Workspace } from "../../state/workspace.js";

const MAX_UNFOLDED = 3;
const ADVICE = { save: "Save the report with its rows", unlockWith: "the same table" };

export function earlierWork(desk: Desk): unknown {
  const { earlier } = desk;
  if (earlier.length === 0) return nothing;
  const button = (entry: Entry): TemplateResult =>
    html`<button class="kept" @click=${() => desk.resume(entry)}><span>${entry.name}</span> <small>${timeOf(entry.savedAt)}</small></button>`;
  const row = (entry: Entry): TemplateResult =>
    html`<li class="row">${button(entry)}<button class="quiet" aria-label="Delete the work on ${quoted(entry.name)} of ${timeOf(entry.savedAt)}"
      @click=${() => desk.deleteEarlier(entry)}>Delete</button></li>`;
  return html`<div class="stack">
    <div class="row" role="group" aria-label="Earlier work"><span>Go back to earlier work:</span>${earlier.slice(0, MAX_UNFOLDED).map(button)}</div>
    <details class="folded"><summary>All earlier work (${earlier.length})</summary><ul class="stack stored">${earlier.map(row)}</ul></details>
  </div>`;
}

export function keepingNote(desk: Desk): unknown {
  const { entries, locked } = desk.store;
  if (entries.length + locked === 0) return nothing;
  const lockedWork = `This browser holds ${counted(locked, "piece")} of encrypted work. To open one, add its table or homework file again.`;
  return html`<div class="row between keeping">
    <p class="aside">${desk.isWorthKeeping || locked === 0 ? whereKept(ADVICE) : lockedWork}</p>
    <button @click=${desk.forget}>Forget all work</button>
  </div>`;
}

function restoredNote(desk: Desk): unknown {
  if (!desk.isRestored) return nothing;
  return html`<div class="note row between" role="status">
    <span>Your earlier work on this table is back.</span><button @click=${desk.startAfresh}>Start afresh</button>
  </div>`;
}

function putAsideNote(desk: Desk): unknown {
  const entry = desk.putAside;
  if (!entry || entry.id === desk.id) return nothing;
  return html`<div class="note row between" role="status">
    <span>Your earlier work on ${quoted(entry.name)} has been put aside.</span>
    <span class="row"><button @click=${() => desk.resume(entry)}>Go back to it</button>
      <button class="quiet" @click=${desk.dismissPutAside}>Close</button></span>
  </div>`;
}

/** What became of the settings when this table came. */
export function carriedNote({ remarks, carried, work, dismissRemarks }: Workspace): unknown {
  const kept = carried.flatMap((option) => controlsOf({ [option]: work.chosen[option] }));
  if (remarks.length + kept.length === 0) return nothing;
  const sentences = [...remarks, ...(kept.length > 0 ? [`Kept from the last table: ${listed(kept)}.`] : [])];
  return html`<div class="note row between carried" role="status">
    <span>${sentences.join(" ")}</span><button class="quiet" @click=${dismissRemarks}>Close</button>
  </div>`;
}

export const keepingNotices = (desk: Desk): unknown[] => [
  desk.isWorthKeeping ? failureNote(desk.tasks.sheet ? { save: "Save your hand-in" } : ADVICE) : nothing,
  recoveryNote(desk.store.entries.map(({ secret }) => secret)),
  restoredNote(desk),
  putAsideNote(desk),
];
