// How each column is read: the menu of types, and the order of ordered labels.
import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { without } from "../../../api/option-schema.js";
import { columnOf, isNumeric } from "../../../results/column-roles.js";
import { amount, counted, quoted } from "../../../runtime/format-text.js";
import type { ColumnSummary, ColumnType, Preview } from "../../../runtime/generated/types.js";
import { select } from "../../../ui/controls.js";
import { listedQuoted } from "../../state/setting-labels.js";
import type { Settings } from "../../state/settings.js";
import type { Workspace } from "../../state/workspace.js";
import "./column-types.css";

const MAX_ORDERED = 30;

type ShownType = ColumnType | "ordered";

const TYPES: [ShownType, string][] = [
  ["numeric", "numbers"],
  ["categorical", "labels"],
  ["ordered", "ordered"],
  ["date", "dates"],
  ["id", "ids"],
];

/** In their own order if they have one, and otherwise sorted. */
export function labelsInOrder({ labels, numbers, order }: ColumnSummary): string[] {
  const byValue = (a: string, b: string): number => Number(a) - Number(b);
  const sorted = labels?.toSorted(numbers ? byValue : new Intl.Collator("en", { numeric: true }).compare);
  const listed = new Set(order?.map((label) => label.toLowerCase()));
  return [...(order ?? []), ...(sorted ?? []).filter((label) => !listed.has(label.toLowerCase()))];
}

function typeOf(settings: Settings, column: ColumnSummary): ShownType {
  if (Object.hasOwn(settings.order ?? {}, column.name)) return "ordered";
  if (column.type === "id") return "id";
  if (!isNumeric(settings, column)) return "categorical";
  if (column.type === "date") return "date";
  return column.order && !column.numbers ? "ordered" : "numeric";
}

/** Whole numbers that all have four digits are often years, which take no thousands separator. */
function rangeOf({ min, max, whole }: NonNullable<ColumnSummary["numbers"]>): string {
  return [min, max].map(whole && min >= 1000 && max < 10_000 ? String : amount).join(" to ");
}

function valuesOf({ numbers, labels }: ColumnSummary, type: ShownType): string {
  if (type === "numeric") return numbers ? rangeOf(numbers) : "no numbers";
  const noun = type === "date" || type === "id" ? type : "label";
  return labels ? counted(labels.length, noun) : `many ${noun}s`;
}

const unlessEmpty = <T extends object>(map: T): T | undefined => (Object.keys(map).length > 0 ? map : undefined);

/** The menu, and what the column holds. */
export function typeControl(column: ColumnSummary, { settings, project, change }: Workspace): TemplateResult {
  const { name, labels } = column;
  const type = typeOf(settings, column);
  const retype = (next: ShownType): void => {
    const [types, order] = [without(project.chosen.types ?? {}, name), without(project.chosen.order ?? {}, name)];
    const changes =
      next === "ordered"
        ? { types: unlessEmpty(types), order: { ...order, [name]: labelsInOrder(column) } }
        : { types: { ...types, [name]: next }, order: unlessEmpty(order) };
    change(changes, `changing the type of ${quoted(name)}`);
  };
  const isOrderable = type === "ordered" || (labels && labels.length > 1 && labels.length <= MAX_ORDERED);
  const offered = TYPES.filter(([value]) => value !== "ordered" || isOrderable);
  return html`${select(`Type of ${name}`, offered, type, retype)} <small>${valuesOf(column, type)}</small>`;
}

function orderEditor(name: string, column: ColumnSummary, { project, change }: Workspace): TemplateResult {
  const given = project.chosen.order?.[name]?.map(String) ?? [];
  const labels = labelsInOrder({ ...column, order: given });
  const set = (order: string[]): void => change({ order: { ...project.chosen.order, [name]: order } });
  const item = (label: string, at: number): TemplateResult => {
    const mover = (direction: string, arrow: string, to: number): TemplateResult => {
      const isPossible = to >= 0 && to < labels.length;
      const move = ({ target }: Event): void => {
        if (isPossible) set(labels.toSpliced(at, 1).toSpliced(to, 0, label));
        // An element loses the focus when it is moved.
        requestAnimationFrame(() => (target as HTMLElement).focus());
      };
      return html`<button class="quiet" aria-label="Move ${quoted(label)} ${direction}" aria-disabled=${!isPossible} @click=${move}>${arrow}</button>`;
    };
    return html`<li>${mover("lower", "←", at - 1)}<span>${label}</span>${mover("higher", "→", at + 1)}</li>`;
  };
  const unplaced = labels.slice(given.length);
  return html`<div class="label-order" role="group" aria-label="Order of ${name}">
    <p><b>Order of ${name}</b>, from lowest to highest</p>
    <ol>${repeat(labels, (label) => label, item)}</ol>
    ${
      unplaced.length > 0
        ? html`<p class="note row between"><span>Check the place of ${listedQuoted(unplaced)}.</span>
            <button @click=${() => set(labels)}>Use this order</button></p>`
        : nothing
    }
  </div>`;
}

export const orderEditors = (workspace: Workspace, preview: Preview): unknown[] =>
  Object.keys(workspace.settings.order ?? {}).map((name) => {
    const column = columnOf(preview, name);
    return column ? orderEditor(name, column, workspace) : nothing;
  });
