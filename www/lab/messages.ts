// The core's messages name the API's options. The lab's name its controls.
import { listed, quoted } from "../views/format.js";
import type { Settings } from "./settings.js";

/** What each setting is called on screen. */
const CONTROLS: Partial<
  Record<keyof Settings | "features" | "on" | "folds" | "person" | "changes" | "postProcess", string>
> = {
  header: "Header",
  separator: "Separator",
  encoding: "Encoding",
  sheet: "Sheet",
  names: "Name a column",
  decimal: "Decimal mark",
  where: "Keep some rows",
  merge: "Merge labels",
  missing: "Mark a code as missing",
  derive: "Add a column",
  on: "Key",
  trained: "Trained scores",
  direction: "Direction",
  top: "Places",
  folds: "Folds",
  baselines: "Baselines",
  person: "Row",
  changes: "What if",
  postProcess: "Then thresholds",
  predictions: "Models",
  cuts: "Models’ thresholds",
  alsoBy: "Also by",
  group: "Group",
  outcome: "Outcome",
  prediction: "Prediction",
  positive: "Positive label",
  threshold: "Threshold",
  thresholds: "Groups’ thresholds",
  rule: "Rule for the thresholds",
  missCost: "Cost of a miss",
  hidden: "Groups in the plots",
  reference: "Reference",
  count: "Count",
  types: "Types of columns",
  bands: "Bands",
  controls: "Controls",
  cluster: "Cluster",
  weight: "Weight",
  tests: "Hypotheses",
  tested: "What to test",
  given: "Also given",
  statistic: "Statistic",
  model: "Model",
  permutations: "Shuffles",
  steps: "Steps",
  seed: "Seed",
  planGap: "A gap that matters",
  features: "Features",
  workbench: "Features and methods",
  graph: "Causal graph",
};

const controlOf = (option: string): string | undefined =>
  Object.hasOwn(CONTROLS, option) ? CONTROLS[option as keyof typeof CONTROLS] : undefined;

const isEmpty = (value: unknown): boolean =>
  value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0);

/** The controls of those settings that have a value. */
export const controlsOf = (settings: Settings): string[] =>
  Object.entries(settings).flatMap(([option, value]) => (isEmpty(value) ? [] : (controlOf(option) ?? [])));

/** The words before an option's name tell it from a column that is called the same. */
const OPTION = /([Tt]he option |(?<=\b(?:[Ss]et|as|Check|out of|it in|with|which|for \d+) ))“(\w+)”/g;

export function inLabTerms(message: string): string {
  return (
    message
      .replace(OPTION, (whole, _before, option) => {
        const control = controlOf(option);
        return control ? quoted(control) : whole;
      })
      .replace(
        /Set “Cost of a miss”, such as to balanced, or select the top k with “Places”\./,
        "Choose another “Aim”, such as balanced accuracy.",
      )
      // A column that is needed as numbers would only fail again as labels.
      .replace(", or set the column's type to categorical.", ".")
      .replace(/its type to categorical/g, "its type to “labels”")
  );
}

export const listedQuoted = (names: string[]): string => listed(names.map(quoted));
