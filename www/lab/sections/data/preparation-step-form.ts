// The form for one new step. It holds only what is being typed.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Condition } from "../../../api/types.js";
import { columnOf } from "../../../results/column-roles.js";
import { amount, quoted } from "../../../results/format-text.js";
import type { ColumnSummary, Preview } from "../../../runtime/generated/types.js";
import { field, inputValue, type Options, selectField } from "../../../ui/controls.js";
import { LightElement } from "../../../ui/light-dom-element.js";
import type { Settings } from "../../state/settings.js";
import { fileSource, type TableSource } from "../../state/table-source.js";
import type { Workspace } from "../../state/workspace.js";
import { checkbox, onFilePicked, toggled } from "../shared-widgets.js";
import { columnMenu } from "./role-controls.js";

const KINDS = {
  where: "Keep some rows",
  merge: "Merge labels",
  missing: "Mark a code as missing",
  derive: "Add a column",
  join: "Join a second table",
  names: "Name a column",
};

const TESTS: Options<Draft["test"]> = [
  ["among", "is one of"],
  ["not", "is none of"],
  ["range", "is in a range"],
];

const FORMULAS: Options<Draft["formula"]> = [
  ["difference", "minus"],
  ["ratio", "divided by"],
];

interface Draft {
  kind: keyof typeof KINDS;
  column?: string | undefined;
  other?: string | undefined;
  test: "among" | "not" | "range";
  formula: "difference" | "ratio";
  checked: string[];
  typed: string;
  min: string;
  max: string;
  name: string;
  secondTable?: TableSource | undefined;
}

const BLANK = {
  test: "among",
  formula: "difference",
  checked: [],
  typed: "",
  min: "",
  max: "",
  name: "",
} satisfies Partial<Draft>;

/** Throws an error that names the missing input. */
function needed(value: string | undefined, what: string): string {
  if (!value?.trim()) throw new Error(`This step needs ${what}.`);
  return value.trim();
}

function conditionOf({ test, checked, typed, min, max }: Draft): Condition {
  if (test === "range") {
    needed(min + max, "a number in “From” or “To”");
    return { ...(min !== "" && { min: Number(min) }), ...(max !== "" && { max: Number(max) }) };
  }
  const labels = [...checked, ...typed.split(/[;,] */).map((label) => label.trim())].filter(Boolean);
  needed(labels.join(), "at least one value");
  return test === "not" ? { not: labels } : labels;
}

function changesOf(draft: Draft, settings: Settings, { columns }: Workspace["file"] & object): Settings {
  const { kind, formula } = draft;
  const column = needed(draft.column, "a column");
  if (kind === "where" || kind === "missing") return { [kind]: { ...settings[kind], [column]: conditionOf(draft) } };
  const name = needed(draft.name, kind === "merge" ? "a new label" : "a name");
  if (kind === "merge") {
    const labels = new Map(Object.entries(settings.merge ?? {})).get(column);
    return { merge: { ...settings.merge, [column]: { ...labels, [name]: conditionOf(draft) } } };
  }
  if (kind === "names") return { names: columns.map((own) => (own.name === column ? name : own.name)) };
  const pair = [column, needed(draft.other, "a second column")] as const;
  return { derive: { ...settings.derive, [name]: formula === "ratio" ? { ratio: pair } : { difference: pair } } };
}

class StepEditor extends LightElement {
  static override properties = { workspace: { attribute: false }, preview: { attribute: false } };

  declare workspace: Workspace;
  /** A summary of the table before its rows are filtered and its labels merged. */
  declare preview: Preview;
  #draft: Draft = { kind: "where", ...BLANK };

  #set(changes: Partial<Draft>): void {
    this.#draft = { ...this.#draft, ...changes };
    this.requestUpdate();
  }

  #submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const { workspace } = this;
    const { kind, column, secondTable } = this.#draft;
    const isDone = await workspace.preparing.attempt(() => {
      if (kind !== "join") return workspace.file && changesOf(this.#draft, workspace.settings, workspace.file);
      if (!secondTable) throw new Error("This step needs a file.");
      return { secondTable, on: column };
    });
    if (isDone)
      this.#set({
        ...BLANK,
        test: this.#draft.test,
        column: kind === "merge" ? column : undefined,
        secondTable: undefined,
      });
  };

  #box(label: string, key: "typed" | "min" | "max" | "name", hint = ""): TemplateResult {
    const onInput = (event: Event): void => {
      this.#draft = { ...this.#draft, [key]: inputValue(event) };
    };
    const type = key === "min" || key === "max" ? "number" : "text";
    const box = html`<input type=${type} step=${type === "number" ? "any" : nothing} aria-label=${label}
      .value=${live(this.#draft[key])} @input=${onInput} />`;
    return field(label, box, hint);
  }

  #columnMenu(label: string, none = "Choose…", hint = ""): TemplateResult {
    const choose = (column: string | undefined): void => {
      const summary = columnOf(this.preview, column);
      const isAmount = summary?.type === "numeric" && this.#draft.kind !== "missing";
      this.#set({ column, checked: [], test: isAmount ? "range" : "among" });
    };
    return columnMenu(label, this.preview, this.#draft.column, none, choose, hint);
  }

  #conditionFields({ labels, numbers }: ColumnSummary): unknown[] {
    const { test } = this.#draft;
    const tests = [...TESTS].filter(([value]) => value !== "range" || numbers);
    const menu = selectField("Condition", tests, test, (chosen) => this.#set({ test: chosen }));
    if (test !== "range") return [menu, labels ? nothing : this.#box("Values", "typed", "Separated by commas")];
    return [
      menu,
      this.#box("From", "min", `The lowest is ${amount(numbers?.min)}`),
      this.#box("To", "max", `The highest is ${amount(numbers?.max)}`),
    ];
  }

  #labelCheckboxes({ name, labels, numbers }: ColumnSummary): unknown {
    const { test, checked } = this.#draft;
    if (test === "range" || !labels) return nothing;
    const labelCheckbox = (label: string): TemplateResult =>
      checkbox(label, checked.includes(label), () => this.#set({ checked: toggled(checked, label) }));
    const inOrder = labels.toSorted(
      numbers ? (a, b) => Number(a) - Number(b) : new Intl.Collator("en", { numeric: true }).compare,
    );
    return html`<div class="row checks" role="group" aria-label="Values of ${quoted(name)}">${inOrder.map(labelCheckbox)}</div>`;
  }

  #filePicker(): TemplateResult {
    const onPick = onFilePicked((file) => this.#set({ secondTable: fileSource(file) }));
    return html`<div class="field"><span>Second table</span>
      <label class="button pick">${this.#draft.secondTable?.name ?? "Choose a file"}<input type="file" class="unseen"
        aria-label="Second table" @change=${onPick} /></label></div>`;
  }

  #fields(column: ColumnSummary | undefined): unknown[] {
    const { kind, other, formula } = this.#draft;
    if (kind === "join")
      return [this.#filePicker(), this.#columnMenu("Key", "By row order", "A column that both tables have")];
    if (kind === "names") return [this.#columnMenu("Column"), this.#box("New name", "name")];
    if (kind === "derive") {
      return [
        this.#columnMenu("Column", "Choose…", "Of numbers, or of dates"),
        selectField("Operation", FORMULAS, formula, (chosen) => this.#set({ formula: chosen })),
        columnMenu("Second column", this.preview, other, "Choose…", (chosen) => this.#set({ other: chosen }), ""),
        this.#box("New name", "name", "Dates give days"),
      ];
    }
    return [
      this.#columnMenu("Column"),
      column ? this.#conditionFields(column) : nothing,
      column && kind === "merge" ? this.#box("New label", "name") : nothing,
    ];
  }

  override render(): TemplateResult {
    const { kind } = this.#draft;
    const column = columnOf(this.preview, this.#draft.column);
    const kinds = Object.entries(KINDS) as [Draft["kind"], string][];
    const hasCondition = kind === "where" || kind === "merge" || kind === "missing";
    return html`<form class="stack" novalidate @submit=${this.#submit}>
      <div class="fields">
        ${selectField("Step", kinds, kind, (chosen) => this.#set({ kind: chosen, ...BLANK, column: undefined }))}
        ${this.#fields(column)}
      </div>
      ${column && hasCondition ? this.#labelCheckboxes(column) : nothing}
      <div class="row"><button class="primary">Apply this step</button></div>
    </form>`;
  }
}

customElements.define("lab-step-editor", StepEditor);
