// What the screen says of work that is kept, put aside or carried over.
import { html, nothing, type TemplateResult } from "lit";
import { listed, quoted } from "../views/format.js";
import type { Desk } from "./desk.js";
import { controlsOf } from "./messages.js";
import { DAYS_KEPT, type Entry } from "./shelf.js";
import type { Workspace } from "./workspace.js";

const MOST_UNFOLDED = 3;

const TROUBLES = {
  refused:
    "This browser does not let the lab keep anything, so your work will be lost when you reload or close this tab.",
  full: "This browser’s storage is full, so not all of your work is kept if you reload or close this tab.",
};

const WHEN = new Intl.DateTimeFormat("en-GB", { weekday: "short", hour: "2-digit", minute: "2-digit" });

export function earlierWork(desk: Desk): unknown {
  const { earlier } = desk;
  if (earlier.length === 0) return nothing;
  const button = (entry: Entry): TemplateResult =>
    html`<button class="kept" @click=${() => desk.resume(entry)}><span>${entry.name}</span> <small>${WHEN.format(entry.savedAt)}</small></button>`;
  const older = earlier.slice(MOST_UNFOLDED);
  return html`<div class="stack" role="group" aria-label="Earlier work">
    <div class="row"><span>Go back to earlier work:</span>${earlier.slice(0, MOST_UNFOLDED).map(button)}</div>
    ${older.length > 0 ? html`<details class="folded"><summary>${older.length} older</summary><div class="row">${older.map(button)}</div></details>` : nothing}
  </div>`;
}

export function keepingNote(desk: Desk): unknown {
  if (desk.shelf.entries.length === 0) return nothing;
  const kept = `Your tables and work are kept in this browser for ${DAYS_KEPT} days, and anyone who uses it can open them.`;
  const answers = desk.tasks.sheet ? " Answers to homework are kept until you forget them here." : "";
  return html`<div class="row between keeping">
    <p class="aside">${desk.shelf.trouble === "refused" ? "Your work is held only in this tab." : [kept, answers]}</p>
    <button @click=${desk.forget}>Forget all work</button>
  </div>`;
}

function troubleNote({ shelf: { trouble }, isWorthKeeping }: Desk): unknown {
  if (!trouble || !isWorthKeeping) return nothing;
  return html`<p class="note" role="status">${TROUBLES[trouble]} Save the report, with its rows, to keep it.</p>`;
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

export const keepingNotices = (desk: Desk): unknown[] => [troubleNote(desk), putAsideNote(desk)];
