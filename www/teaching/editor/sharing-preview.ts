// What students will get of a table: its size, a tick for each column, and its first rows. Both editors show it.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { firstRows, type SharedColumn, type SharedTable, sizeOf } from "../../formats/course/student-columns.js";
import { dataTable } from "../../ui/tables.js";
import "./sharing-preview.css";

/** `onTick` is given all the columns that are then ticked, or nothing if there are none. */
export function sharedTableView(
  table: SharedTable,
  name: unknown,
  onTick: (names: string[] | undefined) => void,
): TemplateResult {
  const { columns, own } = table;
  const tick = (column: SharedColumn): TemplateResult => {
    const toggle = (): void => {
      // A tick stays on a column that is in use for now.
      const isTicked = ({ name, usedAs, isShared }: SharedColumn): boolean =>
        usedAs ? own.share.names.includes(name) : isShared !== (name === column.name);
      const names = columns.filter(isTicked).map(({ name }) => name);
      onTick(names.length > 0 ? names : undefined);
    };
    return html`<label><input type="checkbox" .checked=${live(column.isShared)} ?disabled=${column.usedAs !== undefined} @change=${toggle} />
      <span>${column.name}</span> ${column.usedAs ? html`<small>${column.usedAs}</small>` : nothing}</label>`;
  };
  return html`<div class="shared-table">
    <fieldset><legend><b>${name}</b> ${sizeOf(table)}</legend><div class="columns">${columns.map(tick)}</div></fieldset>
    ${dataTable({ ...firstRows(table), caption: `The first rows of ${own.title}` })}
  </div>`;
}

export const sharingPanel = (summary: unknown, tables: TemplateResult[], isStale = false): TemplateResult =>
  html`<div class="sharing" role="group" aria-label="What is shared">
    <div class="summary">${summary}</div><div ?inert=${isStale}>${tables}</div>
  </div>`;
