// Thresholds that were set on one table, judged on a later one.
import { html, nothing } from "lit";
import type { Cell } from "../../../results/data-table.js";
import { percent, points, quoted } from "../../../results/format-text.js";
import type { Audit } from "../../../runtime/generated/types.js";
import { dataTable } from "../../../ui/tables.js";
import type { Tuning, Work } from "../../state/project.js";
import type { Desk } from "../../state/session.js";
import { fileSource } from "../../state/table-source.js";
import { asThresholds } from "../../state/thresholds.js";

const resultsOf = (table: string, { groups, overall, criteria }: Audit): Tuning => ({
  table,
  thresholds: groups.map(({ name, threshold }) => [name, threshold]),
  selection: overall.selection?.value ?? null,
  accuracy: overall.accuracy?.value ?? null,
  parity: criteria.parity,
  opportunity: criteria.opportunity,
  odds: criteria.odds,
});

export function laterTablePicker(desk: Desk, audit: Audit): unknown {
  const { work, settings, change, loaded } = desk.workspace;
  const onPick = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    const file = input.files?.[0];
    if (!file) return;
    const values = audit.groups.map(({ threshold }) => threshold ?? 0);
    // The roles too, which the later table must not have guessed afresh.
    const { group, outcome, prediction, positive, count } = settings;
    const fixed = asThresholds(audit.groups, values, settings.threshold ?? values[0]);
    change({ group, outcome, prediction, positive, count, ...fixed, rule: undefined, top: undefined });
    const tuning = { ...resultsOf(work.table?.name ?? "", audit), fingerprint: loaded.value?.fingerprint };
    desk.takeLater(fileSource(file), tuning);
    input.value = "";
  };
  return html`<div class="row"><label class="button pick">Judge these thresholds on a later table<input type="file"
    class="unseen" @change=${onPick} /></label></div>`;
}

/** Nothing unless the thresholds are still those that were set on another table. */
export function tuningResults({ tuning, table }: Work, audit: Audit): unknown {
  const isKept = ({ name, threshold }: Audit["groups"][number]): boolean =>
    tuning?.thresholds.every(([group, earlier]) => group !== name || earlier === threshold) ?? false;
  if (!tuning || !table || tuning.fingerprint === table.fingerprint || !audit.groups.every(isKept)) return nothing;
  const row = (role: string, { table, selection, accuracy, parity, opportunity, odds }: Tuning): Cell[] => [
    `${role} ${quoted(table)}`,
    ...[selection, accuracy].map((rate) => percent(rate)),
    ...[parity, opportunity, odds].map(points),
  ];
  return dataTable({
    caption: "The same thresholds on two tables; gaps in percentage points",
    header: ["Table", "Selected", "Accuracy", "Statistical parity", "Equal opportunity", "Equalised odds"],
    rows: [row("Set on", tuning), row("Judged on", resultsOf(table.name, audit))],
  });
}
