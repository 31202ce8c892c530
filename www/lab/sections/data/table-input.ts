// Paste, drop or pick a table, or take an example.
import { html, type TemplateResult } from "lit";
import { EXAMPLES } from "../../../data/examples.js";
import { inputValue } from "../../../ui/controls.js";
import type { Desk } from "../../state/session.js";
import { heldSource, type Source } from "../../state/table-source.js";

/** Longer pastes bypass the text box, which would take seconds to lay them out. */
const LONGEST_IN_BOX = 2_000_000;

const textSource = (text: string): Source => heldSource("Pasted text", text);

export function intake(desk: Desk): TemplateResult {
  const { work, source } = desk.workspace;
  const { text = "" } = source ?? {};
  const onInput = (event: InputEvent): void => {
    const typed = inputValue(event);
    desk.takeOwn(typed.trim() === "" ? undefined : textSource(typed), event.inputType !== "insertFromPaste");
  };
  const onPaste = (event: ClipboardEvent): void => {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (pasted.length <= LONGEST_IN_BOX) return;
    event.preventDefault();
    desk.takeOwn(textSource(pasted));
  };
  const onPick = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    if (input.files?.[0]) desk.takeFile(input.files[0]);
    // So that the same file can be picked again once it is mended.
    input.value = "";
  };
  return html`
    <textarea aria-label="Your table" rows="5" wrap="off" spellcheck="false" autocomplete="off" @input=${onInput} @paste=${onPaste}
      .value=${text.length <= LONGEST_IN_BOX ? text : ""}
      placeholder=${"Paste cells, or drop a CSV file,\na workbook, homework or a saved report.\n\nsex,outcome,prediction\nFemale,1,0.83"}></textarea>
    <div class="row">
      <label class="button primary pick">Choose a file<input type="file" class="unseen" @change=${onPick} /></label>
      <span>or try</span>
      ${Array.from(EXAMPLES, ([key, { name }]) => html`<button aria-pressed=${key === work.chosen.example} @click=${() => desk.takeExample(key)}>${name}</button>`)}
    </div>
  `;
}
