// What the workbench is to train. It is kept as text in the lab's settings, and so in the link.

import * as v from "valibot";
import { type Option, pick } from "../../api/declaration.js";
import { FEATURES, TRAIN, TRAINING } from "../../api/options.js";
import { keysOf } from "../../results/metric-names.js";
import { CONSTRAINTS, optionsFor } from "../../results/mitigation-names.js";
import { columnOf } from "../../results/roles.js";
import type { Preview } from "../../runtime/generated/types.js";
import {
  DEFAULT_METHODS,
  INPUT_IDS,
  isNeural,
  METHOD_IDS,
  METHODS,
  type MitigationMethod,
  PLAIN,
} from "../../runtime/mitigation-methods.js";
import type { Setting } from "../../runtime/training.js";
import type { Basis } from "./project.js";
import type { Settings } from "./settings.js";
import { readRecipe } from "./trained-scores.js";

export const MOST_SPLITS = 10;
export const MOST_STEPS = 10;
export const MOST_FOLDS = 20;

const wholeUpTo = (most: number, initial: number) =>
  v.fallback(v.pipe(v.string(), v.transform(Number), v.integer(), v.minValue(1), v.maxValue(most)), initial);

const positive = (initial: number) =>
  v.fallback(v.pipe(v.string(), v.transform(Number), v.finite(), v.gtValue(0)), initial);

const asInApi = <T>({ schema, defaultValue }: Option<T, T>) => v.fallback(schema, defaultValue as T);

/** A part that is left out, or makes no sense, takes its default. */
const PLAN = v.object({
  methods: v.fallback(
    v.pipe(
      v.string(),
      v.transform((names) => names.split(",").filter(Boolean)),
      v.array(v.picklist(METHOD_IDS)),
    ),
    DEFAULT_METHODS,
  ),
  /** Columns that are not features. */
  without: v.array(v.string()),
  /** A model’s outputs that are features all the same. */
  including: v.array(v.string()),
  constraint: asInApi(TRAINING.constraint),
  learner: asInApi(TRAINING.learner),
  /** What the methods learn from: the columns, or a vendor's representation of them. */
  input: v.fallback(v.picklist(["columns", ...INPUT_IDS]), "columns"),
  /** What the decisions are for, and the cost or the places that go with that. */
  aim: v.fallback(v.picklist(["accuracy", "balanced", "cost", "places"]), "accuracy"),
  missCost: positive(4),
  top: positive(0.1),
  /** The criterion for which group thresholds follow each method that has a score. */
  postProcess: v.fallback(v.picklist(["nothing", ...keysOf(CONSTRAINTS)]), "nothing"),
  folds: wholeUpTo(MOST_FOLDS, TRAIN.folds.defaultValue ?? MOST_FOLDS),
  splits: wholeUpTo(MOST_SPLITS, 3),
  /** Strengths tried for each method. */
  steps: wholeUpTo(MOST_STEPS, 4),
});

export type Plan = v.InferOutput<typeof PLAN>;

export function readPlan(text = ""): Plan {
  const parts = new URLSearchParams(text);
  return v.parse(PLAN, {
    ...Object.fromEntries(parts),
    without: parts.getAll("without"),
    including: parts.getAll("including"),
  });
}

export const writePlan = ({ without, including, ...rest }: Plan): string =>
  new URLSearchParams([
    ...Object.entries(rest).map(([name, value]) => [name, String(value)]),
    ...without.map((name) => ["without", name]),
    ...including.map((name) => ["including", name]),
  ]).toString();

/** A network cannot be given another's representation, and a method with no score cannot fill places. */
export const isOffered = (method: MitigationMethod, { input, aim }: Plan): boolean =>
  (input === "columns" || !isNeural(method)) && (aim !== "places" || !METHODS[method].unranked);

function aimOf({ aim, missCost, top }: Plan): Pick<Setting, "missCost" | "top"> {
  if (aim === "accuracy") return {};
  return aim === "places" ? { top } : { missCost: aim === "cost" ? missCost : aim };
}

/** The baselines on the columns, then each chosen method at each strength. A vendor aims at parity, whatever its user does. */
export function trials(plan: Plan): Setting[] {
  const { methods, learner, constraint, steps, input, postProcess } = plan;
  const isBaseline = (method: MitigationMethod): boolean => METHODS[method].stage === "baseline";
  const optionsOf = (method: MitigationMethod): Setting => ({
    ...optionsFor(method, learner, constraint),
    ...aimOf(plan),
    ...(postProcess !== "nothing" && !isBaseline(method) && !METHODS[method].unscored && { postProcess }),
  });
  const sweep = (method: MitigationMethod): Setting[] => {
    const options = optionsOf(method);
    if (METHODS[method].fixed) return [options];
    return Array.from({ length: steps }, (_, step) => ({ ...options, strength: (step + 1) / steps }));
  };
  const offered = METHOD_IDS.filter((method) => isOffered(method, plan));
  const baselines = offered.filter(isBaseline).flatMap(sweep);
  const remedies = offered.filter((method) => !isBaseline(method) && methods.includes(method)).flatMap(sweep);
  if (input === "columns") return [...baselines, ...remedies];
  const chained = [optionsOf(PLAIN), ...remedies];
  return [...baselines, ...chained.map((options) => ({ ...options, input: { method: input } }))];
}

/** A table with no outcome has its labels in the prediction's place. */
export const targetOf = (settings: Settings, preview: Preview): string | undefined =>
  columnOf(preview, settings.outcome ?? settings.prediction)?.name;

export interface Candidate {
  name: string;
  /** A model that learnt from another's output would only copy it, so such a column is no feature unless asked for. */
  isOutput: boolean;
  isFeature: boolean;
}

export function candidates(settings: Settings, preview: Preview, { without, including }: Plan): Candidate[] {
  const trained = (settings.trained ?? []).map((recipe) => readRecipe(recipe)?.column);
  const outputs = new Set([columnOf(preview, settings.prediction)?.name, ...preview.guess.outputs, ...trained]);
  const names = new Set(preview.columns.map(({ name }) => name));
  names.delete(targetOf(settings, preview) ?? "");
  names.delete(columnOf(preview, settings.cluster)?.name ?? "");
  return Array.from(names, (name) => {
    const isOutput = outputs.has(name);
    return { name, isOutput, isFeature: isOutput ? including.includes(name) : !without.includes(name) };
  });
}

/** Everything that decides which rows and features there are. */
export function dataOptions(settings: Settings, preview: Preview, plan: Plan): Basis["data"] {
  const features = candidates(settings, preview, plan).flatMap(({ name, isFeature }) => (isFeature ? name : []));
  const group = [...(settings.group ?? [])];
  return { ...pick(FEATURES, settings), group, outcome: targetOf(settings, preview) ?? "", features };
}
