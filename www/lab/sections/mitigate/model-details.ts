// One mitigated model: its audit, its permutation tests, and its decisions as a file.

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { readTable } from "../../../api/index.js";
import { counted, fixed, listed, percent, quoted } from "../../../results/format-text.js";
import { CRITERIA } from "../../../results/metric-names.js";
import { nameOf } from "../../../results/mitigation-names.js";
import { weightsTable } from "../../../results/model-comparison.js";
import type { PlannedTest } from "../../../results/test-plan.js";
import type { Constraint, Mitigation, RowLabels } from "../../../runtime/generated/types.js";
import type { Setting, Trainer } from "../../../runtime/training.js";
import type { Job, Report } from "../../../ui/job.js";
import { dataTable } from "../../../ui/tables.js";
import type { TrainingBasis } from "../../state/project.js";
import { markCancelled, runTests, type TestRun } from "../../state/test-runs.js";
import { SEED } from "../../state/trained-scores.js";
import { type ChartRenderers, details, summary, testCards, warningNotes } from "../result-cards.js";

export interface MitigatedModel {
  options: Setting;
  result: Mitigation;
  labels: RowLabels;
  tests: TestRun[];
}

export const titleOf = (options: Setting): string =>
  nameOf(options) + (options.strength === undefined ? "" : ` at ${percent(options.strength, 0)}`);

export function basisSentence({ table, data: { outcome, features } }: TrainingBasis): string {
  const inputs = `${counted(features.length, "feature")}: ${listed(features)}`;
  return `Trained on ${quoted(table)} to predict ${quoted(outcome)} from ${inputs}.`;
}

const quote = (text: string): string => `"${text.replaceAll('"', '""')}"`;

function decisionsCsv({ result, labels }: Pick<MitigatedModel, "result" | "labels">): string {
  const names = labels.names.map(quote);
  const classes = labels.classes.map(quote);
  const lines = result.testRows.map((row, at) =>
    [
      row,
      names[labels.group[at] ?? 0],
      classes[labels.outcome[at] ?? 0],
      classes[result.drawn[at] ?? 0],
      result.decision[at],
    ].join(),
  );
  return `${["row,group,outcome,prediction,chance", ...lines].join("\r\n")}\r\n`;
}

function plannedTests({ classes }: RowLabels): PlannedTest[] {
  const columns = { group: "group", outcome: "outcome", prediction: "prediction", positive: classes[1] };
  const types = { group: "categorical", outcome: "categorical", prediction: "categorical" } as const;
  return [CRITERIA.parity, CRITERIA.opportunity, CRITERIA.odds].map(({ name, hypothesis }) => ({
    title: name,
    remarks: [],
    options: { ...columns, types, hypothesis, seed: SEED },
  }));
}

export async function evaluateMethod(
  trainer: Trainer,
  options: Setting,
  signal: AbortSignal,
  report: Report<MitigatedModel>,
): Promise<MitigatedModel> {
  const result = await trainer.train(options, SEED, {
    signal,
    onPercent: (percent) => report(undefined, percent / 100),
  });
  const labels = await trainer.call("labels", [Uint32Array.from(result.testRows)], signal);
  const withTests = (tests: TestRun[]): MitigatedModel => ({ options, result, labels, tests });
  const table = await readTable(decisionsCsv({ result, labels }), { signal });
  try {
    return withTests(
      await runTests(table, plannedTests(labels), signal, (tests, share) => report(tests && withTests(tests), share)),
    );
  } finally {
    table.dispose();
  }
}

/** The job's model, with any cancelled tests marked. */
export const mitigatedModelOf = (job: Job<MitigatedModel>): MitigatedModel | undefined =>
  job.value && { ...job.value, tests: markCancelled(job.value.tests, job) };

export const mitigatedHeading = ({ options }: MitigatedModel): string =>
  `${titleOf(options)}, on the held-out rows of the first split`;

const RANDOMISED =
  "This is a randomised classifier. The audit shows expected counts. " +
  "The tests and the downloaded predictions use one seeded random draw for each person.";

export function mitigatedResults(
  { result, tests }: MitigatedModel,
  chosen: Constraint | undefined,
  { wide, half }: ChartRenderers,
  open = false,
): TemplateResult {
  const { audit, randomised, performance, auc } = result;
  const warnings = result.warnings.filter(({ message }) => !audit.warnings.some((other) => other.message === message));
  const ranking = auc === null ? nothing : html`, and the AUC is <b>${fixed(auc, 3)}</b>`;
  return html`
    <p>Held-out accuracy is <b>${percent(performance.accuracy)}</b>, balanced accuracy <b>${percent(performance.balancedAccuracy)}</b>${ranking}.
      On its training rows, accuracy is ${percent(result.trainingAudit.overall.accuracy?.value)}.</p>
    ${randomised ? html`<p class="note">${RANDOMISED}</p>` : nothing} ${warningNotes(warnings)}
    ${result.weights ? dataTable(weightsTable(result.weights)) : nothing}
    ${guard([audit, chosen], () => [summary(audit, chosen), details(audit, wide)])}
    ${testCards(tests, audit, half, open)}
  `;
}
