// What an editor says of its drafts: their names, where they are kept, and deleting one.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { readFrontMatter, readText } from "../../formats/course/front-matter.js";
import { splitMarkdown } from "../../formats/course/split-markdown.js";
import { counted, listed, quoted, timeOf } from "../../runtime/format-text.js";
import { type Advice, failureNote, recoveryNote, whereKept } from "../../ui/storage-notes.js";
import type { Draft } from "./draft.js";
import type { ListedDraft } from "./draft-store.js";

/** Enough to hold any front matter. */
const OPENING_LENGTH = 5000;

function titleOf(markdown: string): string {
  const { frontMatter } = splitMarkdown(markdown.slice(0, OPENING_LENGTH));
  return readText(readFrontMatter(frontMatter, ["title"], []).title, []) ?? "Untitled";
}

export const draftOption = ({ id, markdown, changedAt }: ListedDraft): unknown =>
  guard([id, markdown, changedAt], () => html`<option value=${id}>${titleOf(markdown)}, ${timeOf(changedAt)}</option>`);

export const offerNote = (text: string, action: string, onPress: () => void): TemplateResult =>
  html`<div class="note row between" role="status"><span>${text}</span><button @click=${onPress}>${action}</button></div>`;

function laterDraftNote(draft: Draft): unknown {
  const { origin } = draft.info;
  const later = origin && !draft.isStored && draft.others.find((other) => other.origin === origin);
  if (!later) return nothing;
  const text = `This is the course as it was saved. This browser has a later draft of it, from ${timeOf(later.changedAt)}.`;
  return offerNote(text, "Open the later draft", () => draft.switchTo(later));
}

export function draftNotes(draft: Draft, advice: Advice): unknown[] {
  const conflict = "Another tab changed this draft at the same moment. Undo brings back what you typed here.";
  const locked = draft.isBusy ? [] : draft.lockedFiles.filter((name) => draft.markdown.includes(name));
  const unlock = `This draft’s tables are stored encrypted. To use them in this tab, add ${listed(locked.map(quoted))} again.`;
  return [
    locked.length > 0 ? html`<p class="note" role="status">${unlock}</p>` : nothing,
    failureNote(advice),
    laterDraftNote(draft),
    draft.hasConflict ? html`<p class="note" role="status">${conflict}</p>` : nothing,
  ];
}

/** Under the editor, so that the text box does not move when the first key makes a draft. */
export function draftFooter(draft: Draft, advice: Advice): unknown {
  const { locked, listed: drafts } = draft.store;
  const remove = (): void => {
    if (confirm(`Delete the draft ${quoted(titleOf(draft.markdown))} from this browser? This cannot be undone.`))
      draft.delete();
  };
  if (!draft.isStored) {
    const text = `This browser holds ${counted(locked, "encrypted draft")}. To open one, add its key or a recovery file.`;
    return locked > 0 ? html`<p class="aside draft-footer">${text}</p>` : nothing;
  }
  return html`<div class="stack draft-footer">
    ${recoveryNote(drafts.map(({ secret }) => secret))}
    <div class="row between"><p class="aside">${whereKept(advice)}</p><button @click=${remove}>Delete this draft</button></div>
  </div>`;
}
