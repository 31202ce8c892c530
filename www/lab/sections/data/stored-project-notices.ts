// Notes about stored projects, and about settings carried over from another table.

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { counted, listed, quoted, timeOf } from "../../../runtime/format-text.js";
import { groupBy } from "../../../runtime/group-by.js";
import { failureNote, recoveryNote, whereKept } from "../../../ui/storage-notes.js";
import type { LabSession } from "../../state/project-navigation.js";
import type { StoredProject } from "../../state/project-store.js";
import { settingsInEffect } from "../../state/setting-conflicts.js";
import { controlsOf } from "../../state/setting-labels.js";
import type { Settings } from "../../state/settings.js";
import type { Workspace } from "../../state/workspace.js";

const MAX_UNFOLDED = 3;
const ADVICE = { save: "Save the report with its rows", unlockWith: "the same table" };

/** The columns that a piece of work audits, if it can be read. */
function subjectOf({ work }: StoredProject): string {
  try {
    const { chosen, guessed } = JSON.parse(work);
    const { group, prediction, outcome }: Settings = { ...guessed, ...chosen };
    return group?.length ? `, ${[prediction ?? outcome ?? [], group.join(" × ")].flat().join(" by ")}` : "";
  } catch {
    return "";
  }
}

/** Work on tables of one name is told apart by its columns, or else by a number. The oldest has the lowest. */
function distinctNames(all: StoredProject[]): Map<StoredProject, string> {
  const byName = groupBy(all, ({ name }) => [name]);
  const label = (entry: StoredProject): string => entry.name + (byName.get(entry.name)?.[1] ? subjectOf(entry) : "");
  const oldestFirst = all.toSorted((a, b) => a.savedAt - b.savedAt);
  const named = [...groupBy(oldestFirst, (entry) => [label(entry)])].flatMap(([name, alike]) =>
    alike.map((entry, at) => [entry, alike.length > 1 ? `${name} (${at + 1})` : name] as const),
  );
  return new Map(named);
}

export function earlierProjects(session: LabSession): unknown {
  const { earlier } = session;
  const inputs = earlier.flatMap(({ key, savedAt, secret, work }) => [key, savedAt, secret, work]);
  return guard(inputs, () => (earlier.length > 0 ? projectList(session, earlier) : nothing));
}

function projectList(session: LabSession, earlier: StoredProject[]): TemplateResult {
  const names = distinctNames(earlier);
  const nameOf = (entry: StoredProject): string => names.get(entry) ?? "";
  const button = (entry: StoredProject): TemplateResult =>
    html`<button class="kept" @click=${() => session.resume(entry)}><span>${nameOf(entry)}</span> <small>${timeOf(entry.savedAt)}</small></button>`;
  const row = (entry: StoredProject): TemplateResult =>
    html`<li class="row">${button(entry)}<button class="quiet" aria-label="Delete the work on ${quoted(nameOf(entry))} of ${timeOf(entry.savedAt)}"
      @click=${() => session.deleteEarlier(entry)}>Delete</button></li>`;
  return html`<div class="stack">
    <div class="row" role="group" aria-label="Earlier work"><span>Go back to earlier work:</span>${earlier.slice(0, MAX_UNFOLDED).map(button)}</div>
    <details class="folded"><summary>All earlier work (${earlier.length})</summary><ul class="stack stored">${earlier.map(row)}</ul></details>
  </div>`;
}

export function storageNote(session: LabSession): unknown {
  const { entries, locked } = session.store;
  if (entries.length + locked === 0 && !session.probing.hasStored) return nothing;
  const lockedWork = `This browser holds ${counted(locked, "piece")} of encrypted work. To open one, add its table or homework file again.`;
  return html`<div class="row between keeping">
    <p class="aside">${session.shouldSave || locked === 0 ? whereKept(ADVICE) : lockedWork}</p>
    <button @click=${session.deleteAll}>Forget all work</button>
  </div>`;
}

function restoredNote(session: LabSession): unknown {
  if (!session.isRestored) return nothing;
  return html`<div class="note row between" role="status">
    <span>Your earlier work on this table is back.</span><button @click=${session.startOver}>Start afresh</button>
  </div>`;
}

function previousProjectNote(session: LabSession): unknown {
  const entry = session.previous;
  if (!entry || entry.id === session.id) return nothing;
  return html`<div class="note row between" role="status">
    <span>Your earlier work on ${quoted(entry.name)} has been put aside.</span>
    <span class="row"><button @click=${() => session.resume(entry)}>Go back to it</button>
      <button class="quiet" @click=${session.dismissPrevious}>Close</button></span>
  </div>`;
}

/** What happened to the settings when this table was loaded. */
export function carriedNote({ state: { notices, carriedOver }, project, dismissNotices }: Workspace): unknown {
  const kept = carriedOver.flatMap((option) => controlsOf({ [option]: project.chosen[option] }));
  if (notices.length + kept.length === 0) return nothing;
  const sentences = [...notices, ...(kept.length > 0 ? [`Kept from the last table: ${listed(kept)}.`] : [])];
  return html`<div class="note row between carried" role="status">
    <span>${sentences.join(" ")}</span><button class="quiet" @click=${dismissNotices}>Close</button>
  </div>`;
}

/** What the last change did to other settings, and which of them lack their columns. */
export function sideEffectNotes({ state, project, loaded, preparing }: Workspace): unknown {
  const unused = loaded.value && !preparing.isBehind ? settingsInEffect(project, loaded.value.preview).notices : [];
  return unused.concat(state.sideEffect ?? []).map((text) => html`<p class="note" role="status">${text}</p>`);
}

export const storageNotices = (session: LabSession): unknown[] => [
  session.shouldSave ? failureNote(session.tasks.sheet ? { save: "Save your hand-in" } : ADVICE) : nothing,
  recoveryNote(session.store.entries.map(({ secret }) => secret)),
  restoredNote(session),
  previousProjectNote(session),
];
