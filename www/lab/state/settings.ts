// The lab's settings: the API's options and a few of its own. They go in the link; the table never does.
import * as kind from "../../api/option-kinds.js";
import { check, fromText, type Given, namedColumns, option, pick, toText, without } from "../../api/option-schema.js";
import { COLUMN_SETTINGS, MODELS, PREPARATION, READING, TEST_PLAN, TRAIN } from "../../api/options.js";
import type { Audit } from "../../api/types.js";
import { columnOf, ROLES } from "../../results/column-roles.js";
import { keysOf } from "../../results/metric-names.js";
import type { EvenhandError } from "../../runtime/error.js";
import type { Preview } from "../../runtime/generated/types.js";
import { type Answers, QUESTIONS } from "./criterion-questionnaire.js";
import { withStepList } from "./steps/migrate-steps.js";
import { isApiStep, STEPS, type Step } from "./steps/step.js";
import { PLOTTED_RATES, RULES } from "./thresholds.js";

export const PLANNED_RATES = ["selection", "tpr", "fpr"] as const;

const answers = Object.fromEntries(
  QUESTIONS.map(({ key, text, options }) => [key, option(kind.oneOf(...options.map(([value]) => value)), text)]),
);

const stepList: kind.Kind<readonly Step[]> = {
  schema: STEPS,
  placeholder: "",
  fromText: JSON.parse,
  toText: JSON.stringify,
};

const DECLARED = {
  ...ROLES,
  example: option(kind.text, "A bundled table."),
  simulation: option(kind.text, "The simulated example’s settings, as text."),
  explore: option(kind.text, "The plot that is open, as text."),
  pinned: option(kind.listOf(kind.text), "The plots in the report, likewise."),
  rule: option(kind.oneOf(...keysOf(RULES)), "Sets the thresholds, in place of any that are given."),
  missCost: option(kind.number, "The cost of a false negative, in false positives, for the rule."),
  plotted: option(kind.oneOf(...PLOTTED_RATES), "The rate that is plotted against the threshold."),
  hidden: option(kind.listOf(kind.text), "Groups that the plots leave out."),
  ...TEST_PLAN,
  planRate: option(kind.oneOf(...PLANNED_RATES), "The rate for the power analysis."),
  planGroup: option(kind.text, "The group that is compared with the reference there."),
  planGap: option(kind.number, "The gap to detect there, in points."),
  preparation: option(stepList, "Every step. The API’s options for steps are moved here as they are read."),
  trained: option(kind.listOf(kind.text), "In older links, how each model’s scores are made. These become steps too."),
  baselines: TRAIN.baselines,
  trainingWeight: TRAIN.weight,
  explain: option(kind.whole, "The zero-based row whose score is explained."),
  explainApplied: option(kind.whole, "The same in another file that the model scores."),
  changeable: TRAIN.changeable,
  predictions: option(kind.listOf(kind.column), MODELS.predictions.help),
  cuts: MODELS.cuts,
  alsoBy: option(kind.listOf(kind.column), "Further attributes by which those models are compared."),
  workbench: option(kind.text, "The training plan, as text."),
  graph: option(kind.text, "The causal graph, as JSON."),
  sealed: option(kind.text, "The exact settings and results, encrypted so that only the same table opens them."),
  withheld: option(kind.listOf(kind.text), "The settings that are complete only in `sealed`."),
};
export const LINK = { ...DECLARED, ...answers };

export interface Settings extends Given<typeof DECLARED>, Answers {}

/** `undefined` if the settings are valid for a link or a saved file. */
export function validationError(settings: Settings): EvenhandError | undefined {
  try {
    check(LINK, settings);
    return undefined;
  } catch (error) {
    return error as EvenhandError;
  }
}

/** `undefined` if the link is damaged. */
export function fromLink(saved: URLSearchParams): Settings | undefined {
  try {
    const given = fromText(LINK, saved);
    check(LINK, given);
    const settings = withStepList(given);
    check(LINK, settings);
    return settings;
  } catch {
    return undefined;
  }
}

/** Steps that the API can take are written as its option. */
export function asText(settings: Settings): [string, string][] {
  const { preparation } = settings;
  if (!preparation?.every(isApiStep)) return toText(LINK, settings);
  return toText(LINK, {
    ...without(settings, "preparation"),
    prepare: preparation.length > 0 ? preparation : undefined,
  });
}

export const toLink = (settings: Settings): URLSearchParams => new URLSearchParams(asText(settings));

export const readingOf = (settings: Settings): Pick<Settings, keyof typeof READING> => pick(READING, settings);

/** With the columns that steps have removed. */
export type PreparedPreview = Preview & { removed?: string[] };

/** The columns that the settings name and the table lacks. A removed column keeps its type, which earlier steps use. */
export function missingColumns(settings: Settings, preview: PreparedPreview): string[] {
  const typed = namedColumns(PREPARATION, settings).filter((name) => !preview.removed?.includes(name));
  const used = namedColumns(without(LINK, ...COLUMN_SETTINGS), settings);
  return [...new Set([...used, ...typed])].filter((name) => !columnOf(preview, name));
}

/** Whether the common threshold is used, which it is not if every group has its own. */
export const sharesThreshold = ({ threshold, thresholds }: Settings, audit: Audit | undefined): boolean =>
  !thresholds || !audit || audit.groups.some((group) => group.threshold === threshold);
