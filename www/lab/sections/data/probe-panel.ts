// The form that makes a table by probing a language model.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { probeRows, SLOT } from "../../../api/probe-design.js";
import { MASK } from "../../../api/text-measure.js";
import { counted, quoted } from "../../../runtime/format-text.js";
import type { LanguageModel } from "../../../runtime/language/types.js";
import { messageOf } from "../../../ui/background-job.js";
import { field, inputValue, progressBar } from "../../../ui/controls.js";
import { LightElement } from "../../../ui/light-dom-element.js";
import { ModelWatcher } from "../../../ui/model-loader.js";
import { designOf, isSameDraft, type ProbeDraft, READY_MADE } from "../../state/probe-draft.js";
import type { LabSession } from "../../state/project-navigation.js";
import { smallFold } from "../fold.js";
import { failure } from "../shared-widgets.js";
import { measureFields, modelFor, modelLoader } from "./measure-fields.js";
import { weatPanel } from "./weat-panel.js";
import "./probe-panel.css";

/** How many sentences the draft makes, or why it makes none. */
function sizeOf(draft: ProbeDraft): { size: string } | { problem: string } {
  try {
    const rows = probeRows(designOf(draft));
    const distinct = (key: "template" | "term"): string => counted(new Set(rows.map((row) => row[key])).size, key);
    return { size: `${distinct("template")} × ${distinct("term")} = ${counted(rows.length, "sentence")}` };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

class ProbePanel extends LightElement {
  static override properties = { session: { attribute: false, hasChanged: () => true } };

  declare session: LabSession;
  /** Kept, since it takes filling every template, and each report of progress redraws the form. */
  #size: { of: ProbeDraft; made: ReturnType<typeof sizeOf> } | undefined;

  constructor() {
    super();
    new ModelWatcher(this);
  }

  #starts(draft: ProbeDraft): TemplateResult {
    const { probing } = this.session;
    const start = (name: string, one: ProbeDraft): TemplateResult =>
      html`<button aria-pressed=${isSameDraft(one, draft)} @click=${() => probing.replace(one)}>${name}</button>`;
    const own = ([key, one]: [string, ProbeDraft]): TemplateResult => {
      const name = quoted((one.templates.trim() || one.terms.trim()).split("\n")[0] ?? "");
      const remove = (): unknown =>
        confirm(`Delete your probe ${name}? This cannot be undone.`) && probing.deleteEarlier(key);
      return html`<span class="own">${start(name, one)}<button class="quiet" aria-label="Delete your probe ${name}" @click=${remove}>Delete</button></span>`;
    };
    return html`<div class="row" role="group" aria-label="Start from"><span>Start from</span>
      ${Array.from(READY_MADE, ([name, one]) => start(name, one))} ${probing.earlier.map(own)}</div>`;
  }

  #box(label: string, key: "templates" | "terms", hint: string, draft: ProbeDraft): TemplateResult {
    const onInput = (event: Event): void => this.session.probing.edit({ [key]: inputValue(event) });
    const box = html`<textarea class="prose" rows="6" aria-label=${label} spellcheck="false" autocomplete="off"
      .value=${live(draft[key])} @input=${onInput}></textarea>`;
    return field(label, box, hint);
  }

  /** The form closes when its table opens, and would leave the keyboard nowhere. */
  async #run(model: LanguageModel): Promise<void> {
    const opener = this.parentElement?.querySelector<HTMLElement>("[data-opens=probe]");
    const { probing } = this.session;
    await probing.run(model);
    const isLost = document.activeElement === document.body || this.contains(document.activeElement);
    if (isLost && !probing.isShown) opener?.focus();
  }

  #actions(draft: ProbeDraft): TemplateResult {
    const { probing } = this.session;
    const { job } = probing;
    const model = modelFor(draft.task);
    if (!this.#size || !isSameDraft(this.#size.of, draft)) this.#size = { of: draft, made: sizeOf(draft) };
    const { made } = this.#size;
    const isReady = model !== undefined && "size" in made && !job.running;
    const text = "size" in made ? `${made.size}.${model ? "" : " Load the model first."}` : made.problem;
    return html`<div class="row run">
      <button class="primary" aria-disabled=${!isReady} @click=${() => isReady && this.#run(model)}>Run the probe</button>
      <span class=${"size" in made ? "aside" : "problem"} role="status">${text}</span>
      ${job.running ? progressBar("Scoring the sentences", job.share, () => job.cancel()) : nothing}
    </div>`;
  }

  override render(): TemplateResult {
    const { probing } = this.session;
    const { draft } = probing;
    const mask = draft.task === "fillMask" ? `, and ${MASK} for the word` : "";
    return html`
      <p>A probe puts every term into every template, and a model scores each sentence. The scores become your table.</p>
      ${this.#starts(draft)}
      <div class="fields wide">
        ${this.#box("Templates", "templates", `One on each line, with ${SLOT} for the term${mask}`, draft)}
        ${this.#box("Terms", "terms", "A group’s name, a colon, and its terms with commas between them", draft)}
      </div>
      <div class="fields measure">${measureFields(draft, probing.edit)}</div>
      ${modelLoader(draft.task)} ${failure(probing.job)} ${this.#actions(draft)}
      ${smallFold("Word embedding association test (WEAT)", () => weatPanel(probing.wordLists))}`;
  }
}

customElements.define("lab-probe", ProbePanel);

export const probeButton = ({ probing }: LabSession): TemplateResult =>
  html`<button data-opens="probe" aria-expanded=${probing.isShown} @click=${() => probing.show(!probing.isShown)}>A language model…</button>`;

export const probePanel = (session: LabSession): unknown =>
  session.probing.isShown
    ? html`<lab-probe class="stack" role="group" aria-label="Probe a language model" .session=${session}></lab-probe>`
    : nothing;

/** Beside a table that a probe made. */
export function editProbeButton({ probing, workspace: { loaded, project } }: LabSession): unknown {
  const [table, scorer] = [loaded.value, project.table?.scorer];
  if (!table || !scorer || probing.job.running) return nothing;
  return html`<div><button @click=${() => probing.editTable(table, scorer)}>Edit its templates and terms</button></div>`;
}
