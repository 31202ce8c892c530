// The three views of a network that turns rows into rows: one person, the columns that changed, and one column's values.
import { html, type TemplateResult } from "lit";
import type { FeatureChanges, TableSnapshot } from "../../runtime/generated/nets.js";
import { plot } from "../../ui/plot.js";
import type { AdultFrame } from "./adult-network-figure.js";
import { changedChart, countsChart, labelChangesSentence, personTable } from "./representation-charts.js";
import { choice, counter, type StateOf } from "./setting-fields.js";

export const rewritingFields = (initial: "person" | "columns" | "values") => ({
  show: choice("Show", initial, { person: "A person", columns: "Columns", values: "Values" }),
  column: choice("Column", "relationship", {
    relationship: "relationship",
    marital_status: "marital_status",
    occupation: "occupation",
    workclass: "workclass",
    race: "race",
  }),
  person: counter(0),
});
type State = StateOf<ReturnType<typeof rewritingFields>>;

const featureOf = ({ features }: TableSnapshot, name: string): FeatureChanges =>
  features.find((feature) => feature.name === name) as FeatureChanges;

export const nextPerson = (onClick: () => void): TemplateResult =>
  html`<button @click=${onClick}>Another person</button>`;

/** `versions` head the person's columns, and `rewritten` is what the new rows are called. */
export function rewrittenRows(
  { show, column, person }: State,
  snapshot: TableSnapshot,
  versions: string[],
  rewritten: string,
): unknown {
  if (show === "person") return personTable(snapshot, person, versions);
  return plot(
    show === "columns" ? changedChart(snapshot) : countsChart(snapshot, featureOf(snapshot, column), rewritten),
  );
}

/** The control that the current view needs, if any. */
export const viewControl = (
  { show, person }: State,
  columnMenu: TemplateResult,
  onPerson: (change: { person: number }) => void,
): unknown => ({ person: nextPerson(() => onPerson({ person: person + 1 })), columns: "", values: columnMenu })[show];

export const spouseLabelsSentence = ({ snapshot, untrainedMessage }: AdultFrame): string =>
  untrainedMessage ? "" : labelChangesSentence(featureOf(snapshot, "relationship"), ["Wife", "Husband"]);
