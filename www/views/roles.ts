// A table's columns in their roles, and what is guessed of them where no one has chosen.
import { type Given, option, pick, without } from "../api/declaration.js";
import * as kind from "../api/kinds.js";
import { AUDIT, PERMUTATION_TEST, READING } from "../api/options.js";
import type { AuditOptions } from "../api/types.js";
import type { ColumnSummary, NumberSummary, Preview, ThresholdRule } from "../generated/types.js";

export const TESTS = ["independence", "opportunity", "separation", "sufficiency", "full"] as const;
export const USUAL_BANDS = 4;

/** Any column may still be lacking, and a label is the text that a menu, a link or a course gives. */
export const ROLES = {
  ...READING,
  ...without({ ...AUDIT, ...PERMUTATION_TEST }, "hypothesis", "threads", "signal", "onProgress"),
  group: option(kind.listOf(kind.column), AUDIT.group.help),
  controls: option(kind.listOf(kind.column), PERMUTATION_TEST.controls.help),
  prediction: option(kind.column, AUDIT.prediction.help),
  positive: option(kind.text, AUDIT.positive.help),
  reference: option(kind.text, AUDIT.reference.help),
};

export interface Roles extends Given<typeof ROLES> {
  rule?: ThresholdRule | undefined;
  tests?: readonly (typeof TESTS)[number][] | undefined;
  tested?: "decision" | "score" | undefined;
}

/** Settings that name their columns are whole: a role that they leave out is not to be guessed. */
export const NO_ROLES: Roles = { outcome: undefined, prediction: undefined, count: undefined };

export const columnOf = (preview: Preview, name: string | undefined): ColumnSummary | undefined =>
  preview.columns.find((column) => column.name === name) ??
  preview.columns.find((column) => column.name.toLowerCase() === name?.toLowerCase());

export function isNumeric(settings: Roles, column: ColumnSummary | undefined): boolean {
  if (!column) return false;
  const chosen = new Map(Object.entries(settings.types ?? {})).get(column.name);
  const isGroup = settings.group?.some((name) => name.toLowerCase() === column.name.toLowerCase());
  return (chosen ?? (isGroup ? column.groupType : column.type)) === "numeric";
}

/** Numbers that are not the outcome's labels are scores, however few. Ones and zeros need no threshold. */
export function isScore(settings: Roles, preview: Preview): boolean {
  const outcome = columnOf(preview, settings.outcome);
  const prediction = columnOf(preview, settings.prediction);
  const labels = outcome?.labels?.map(Number) ?? [-1];
  const isLabel = (text: string): boolean => [0, 1, ...labels].includes(Number(text));
  const hasStrays =
    Boolean(prediction?.numbers) && !isNumeric(settings, outcome) && !prediction?.labels?.every(isLabel);
  return isNumeric(settings, prediction) || (hasStrays && !Object.hasOwn(settings.types ?? {}, prediction?.name ?? ""));
}

/** Whether a column has too many numbers for each to be a group. */
const needsBands = (column: ColumnSummary | undefined): boolean =>
  Boolean(column?.numbers) && (column?.labels?.length ?? Infinity) > 10;

export function usualThreshold({ min, median, max }: NumberSummary): number {
  if (min >= 0 && max <= 1) return 0.5;
  return median > min ? median : (min + max) / 2;
}

/** Fills in what follows from the choice of columns, and was not chosen: the positive label, a threshold, bands. */
export function completed<S extends Roles>(settings: S, preview: Preview): S {
  const outcome = columnOf(preview, settings.outcome);
  const prediction = columnOf(preview, settings.prediction);
  const scores = isScore(settings, preview) && !isNumeric(settings, outcome) ? prediction?.numbers : undefined;
  const banded = (settings.group ?? []).filter(
    (name) => isNumeric(settings, columnOf(preview, name)) && needsBands(columnOf(preview, name)),
  );
  const kept = Object.entries(settings.bands ?? {}).filter(
    ([name]) => settings.group?.includes(name) || name === settings.given,
  );
  const top = settings.rule ? undefined : settings.top;
  const isGiven = !settings.rule && top === undefined;
  return {
    ...settings,
    positive: settings.positive ?? classColumn(settings, preview)?.likelyPositive ?? undefined,
    threshold:
      (isGiven ? settings.threshold : undefined) ?? (scores && top === undefined ? usualThreshold(scores) : undefined),
    thresholds: isGiven ? settings.thresholds : undefined,
    top,
    bands: Object.fromEntries([...banded.map((name) => [name, USUAL_BANDS]), ...kept]),
  };
}

/** The column among whose labels the positive one is chosen. */
export const classColumn = (settings: Roles, preview: Preview): ColumnSummary | undefined =>
  [settings.outcome, settings.prediction]
    .map((name) => columnOf(preview, name))
    .find((column, role) => column && !(role === 0 ? isNumeric(settings, column) : isScore(settings, preview)));

export function guessed(preview: Preview): Roles {
  const { group, outcome, prediction, count } = preview.guess;
  return {
    group: group === null ? [] : [group],
    outcome: outcome ?? undefined,
    prediction: prediction ?? undefined,
    count: count ?? undefined,
  };
}

/** Nothing until a group is chosen, and a prediction or an outcome. */
export function auditOptions(settings: Roles): AuditOptions | undefined {
  const { group = [], prediction, outcome } = settings;
  if (group.length === 0 || (prediction ?? outcome) === undefined) return undefined;
  return { ...pick(AUDIT, settings), group };
}
