// Preparing the table: its steps, the form for another, and the table as a file. It stays folded until it is used.
import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { type NewColumns, toLabelledCsv } from "../../../api/table-io.js";
import { counted, listed } from "../../../runtime/format-text.js";
import { download, slug } from "../../../ui/download.js";
import { LightElement } from "../../../ui/light-dom-element.js";
import { questionIn } from "../../state/analysis-questions.js";
import { earlierJoinText, rowsLeftText, stepText } from "../../state/preparation-steps.js";
import { inLabTerms } from "../../state/setting-labels.js";
import { appliedSteps, type StepOutcome, stepOptions } from "../../state/steps/apply-steps.js";
import { partOf, type Step } from "../../state/steps/step.js";
import type { Workspace } from "../../state/workspace.js";
import { preparationFold } from "../fold.js";
import { questionCard } from "../question-card.js";
import { failure, status } from "../shared-widgets.js";
import type { View } from "../view-context.js";
import { markedFormula } from "./preparation-step-form.js";
import "./step-list.css";

/** The user's table as some steps prepare it, with any more columns beside its own. */
export async function downloadTable(
  { loaded, preparing, project }: Workspace,
  steps: readonly Step[] | undefined,
  title: string,
  { add, labels }: NewColumns = {},
): Promise<void> {
  if (!loaded.value) return;
  const { file } = loaded.value;
  const { outcomes } = await preparing.apply(steps, new AbortController().signal);
  const text = await toLabelledCsv(
    file,
    { ...stepOptions(project.chosen, steps ?? []), prepare: appliedSteps(outcomes), add },
    labels,
  );
  // The byte order mark tells Excel that this is UTF-8.
  download(`${slug(title)}.csv`, new Blob(["\ufeff", text], { type: "text/csv" }));
}

function remarks(step: Step, stepAt: number, { error, warnings }: StepOutcome, workspace: Workspace): unknown {
  if (!error) return warnings.map((warning) => html`<p class="aside">${inLabTerms(warning)}</p>`);
  const question = questionIn({ ...error, stepAt }, workspace.settings);
  if (question) return questionCard(question, workspace);
  const formula = "derive" in step && partOf(step.derive)[1];
  const place = typeof formula === "string" ? markedFormula(formula, error.position) : nothing;
  return html`<p class="note error">${inLabTerms(error)} ${place}</p>`;
}

class StepList extends LightElement {
  static override properties = { view: { attribute: false } };

  declare view: View;
  /** The step whose form is open. The form closes if Undo takes the step away. */
  #editing: Step | undefined;

  async #focus(at: number, action: string): Promise<void> {
    this.requestUpdate();
    await this.updateComplete;
    const button = [...this.querySelectorAll<HTMLElement>(`[data-action=${action}]`)].at(at);
    (button ?? this.closest("details")?.querySelector("summary"))?.focus();
  }

  #buttons(step: Step, at: number): TemplateResult {
    const { preparing } = this.view.workspace;
    const last = preparing.steps.length - 1;
    const mover = (direction: string, arrow: string, to: number): TemplateResult => {
      const isPossible = to >= 0 && to <= last;
      const move = (): void => {
        if (!isPossible) return;
        preparing.edit({ kind: "swap", at: Math.min(at, to) });
        this.#focus(to, direction);
      };
      return html`<button data-action=${direction} aria-label="Move step ${at + 1} ${direction}" title="Move ${direction}"
        aria-disabled=${!isPossible} @click=${move}>${arrow}</button>`;
    };
    const edit = (): void => {
      this.#editing = step === this.#editing ? undefined : step;
      this.requestUpdate();
    };
    const remove = (): void => {
      preparing.edit({ kind: "remove", at });
      this.#focus(Math.min(at, last - 1), "remove");
    };
    return html`<div class="actions">
      <button data-action="edit" aria-label="Edit step ${at + 1}" aria-expanded=${step === this.#editing} @click=${edit}>Edit</button>
      ${mover("up", "↑", at - 1)} ${mover("down", "↓", at + 1)}
      <button data-action="remove" aria-label="Remove step ${at + 1}" @click=${remove}>Remove</button>
    </div>`;
  }

  #item(step: Step, at: number, outcome: StepOutcome | undefined): TemplateResult {
    const { workspace } = this.view;
    const close = (): void => {
      this.#editing = undefined;
      this.#focus(at, "edit");
    };
    const form = html`<lab-step-editor .workspace=${workspace} .step=${step} .table=${workspace.loaded.value} @close=${close}></lab-step-editor>`;
    return html`<li class=${outcome?.error ? "skipped" : nothing}>
      <span>${stepText(step, outcome)}</span> <small>${outcome?.error ? "Skipped" : rowsLeftText({ rowsLeft: outcome?.rows })}</small>
      ${this.#buttons(step, at)} ${outcome && remarks(step, at, outcome, workspace)} ${step === this.#editing ? form : nothing}
    </li>`;
  }

  override render(): TemplateResult {
    const { workspace } = this.view;
    const { project, preparing, loaded, source } = workspace;
    const { steps, job } = preparing;
    const outcomes = preparing.isBehind ? undefined : loaded.value?.outcomes;
    if (this.#editing && !steps.includes(this.#editing)) this.#editing = undefined;
    const title = `${source?.name.replace(/\.(csv|xls[xm]?|ods|parquet|gz|txt|tsv|data)\b/g, "")} prepared`;
    return html`
      ${project.joins.map((join) => html`<p class="aside">Already in the table: ${earlierJoinText(join)}</p>`)}
      ${
        steps.length > 0
          ? html`<ol class="steps" aria-label="Steps">${repeat(
              steps,
              (step) => step,
              (step, at) => this.#item(step, at, outcomes?.[at]),
            )}</ol>`
          : nothing
      }
      <lab-step-editor ?hidden=${this.#editing !== undefined} .workspace=${workspace} .table=${loaded.value}></lab-step-editor>
      ${failure(job)}
      <div class="row between">
        <button @click=${() => downloadTable(workspace, steps, title)}>Download the prepared table</button>
        ${status(job, "Preparing")}
      </div>`;
  }
}

customElements.define("lab-steps", StepList);

export function preparationPanel(view: View): unknown {
  const { project, preparing } = view.workspace;
  const count = preparing.steps.length;
  const title = `Prepare the table${count > 0 ? `: ${counted(count, "step")}` : ""}`;
  const steps = html`<lab-steps class="stack" .view=${view}></lab-steps>`;
  return preparationFold(title, steps, { key: "Prepare the table", open: count + project.joins.length > 0 });
}

/** Results on a table that lacks a step must not be taken for the ones that were asked for. */
export function skippedNote({ workspace: { loaded, preparing }, linkTo }: View, isBesideSteps: boolean): unknown {
  const outcomes = preparing.isBehind ? [] : (loaded.value?.outcomes ?? []);
  const numbers = outcomes.flatMap(({ error }, at) => (error ? String(at + 1) : []));
  if (numbers.length === 0) return nothing;
  const text =
    numbers.length > 1 ? `Steps ${listed(numbers)} do not fit, and are` : `Step ${numbers} does not fit, and is`;
  return html`<p class="note" role="status">${text} skipped. ${isBesideSteps ? nothing : linkTo("data", "See why")}</p>`;
}
