// Every option of the API, declared once. Its type, its check, its flag and its part of a link all follow from here.
import type * as core from "../generated/types.js";
import { INPUT_IDS, METHOD_IDS } from "../runtime/methods.js";
import type { Progress, TestProgress } from "../runtime/types.js";
import { type Mirror, objectOf, option, required, without } from "./declaration.js";
import * as kind from "./kinds.js";
import * as steps from "./steps.js";

const isSignal = (input: unknown): boolean => "aborted" in Object(input);
const isFunction = (input: unknown): boolean => typeof input === "function";

const controls = <P>() => ({
  signal: option(kind.programmatic<AbortSignal>(isSignal, "an AbortSignal"), "Cancels the call."),
  onProgress: option(kind.programmatic<(progress: P) => void>(isFunction, "a function"), "Hears how far the work is."),
});

const CONTROLS = controls<Progress>();

const seed = option(kind.whole, "Makes the result repeat. Default: drawn at random.");

const LAYOUT = {
  header: option(kind.header, "The line with the columns’ names, from 1. With false they are named 1, 2 and so on."),
  separator: option(kind.character, "The character between cells. A space stands for any run of spaces."),
  names: option(kind.names, "A name for each column in turn, in place of any that the file has."),
} satisfies Mirror<core.ReadOptions>;

export const READING = {
  ...LAYOUT,
  encoding: option(kind.encoding, "The encoding of a file’s bytes. Default: UTF-8, or as its byte order mark says."),
  sheet: option(kind.sheet, "A workbook’s sheet. Default: the first."),
};

export const READ_TABLE = { ...READING, ...CONTROLS };

export const PREPARATION = {
  missing: option(steps.conditions, "A column’s codes that stand for no value."),
  derive: option(steps.formulas, "A new column: the difference A-B of two of numbers or dates, or their ratio A/B."),
  where: option(steps.conditions, "The rows to keep. As text, also COLUMN!=A|B and COLUMN=LOW..HIGH."),
  merge: option(steps.merges, "A new label for some of a column’s values. The others stay."),
  decimal: option(kind.oneOf(".", ","), "The decimal mark in a number such as 1,234, where the file does not show it."),
} satisfies Mirror<core.Preparation>;

export const JOIN = {
  on: option(kind.column, "The key column that both tables have. Default: row for row."),
  ...CONTROLS,
};

export const TO_CSV = {
  ...PREPARATION,
  add: option(kind.byName("NAME", kind.numbers), "New columns, each with a number for every data row."),
  ...CONTROLS,
};

const CAST = {
  group: required(kind.columns, "The sensitive column. Several give their intersection."),
  outcome: option(kind.column, "The true label or amount."),
  prediction: required(kind.column, "A decision or class, spelt as the outcome is, or a numeric score."),
  positive: option(kind.label, "The label that counts as 1."),
  threshold: option(kind.number, "A score at or above it is a positive decision."),
  thresholds: option(kind.byName("GROUP", kind.number), "The threshold of a group that has its own."),
  direction: option(kind.oneOf("higher", "lower"), "Which end of a score means the positive label.", "higher"),
  top: option(kind.number, "In place of a threshold: so many of the best scores, or such a share if it is under 1."),
  count: option(kind.column, "A column that says how many people each row stands for."),
  types: option(kind.byColumn(kind.oneOf("numeric", "categorical")), "How to read a column."),
  bands: option(
    kind.byColumn(kind.bands),
    "Cuts a numeric group or condition into so many bands of equal size, or at a list of values such as 25,45.",
  ),
  decimal: PREPARATION.decimal,
  given: option(kind.column, "A column to condition on in place of the outcome."),
  controls: option(kind.columns, "Columns to hold equal, beside whatever is conditioned on already."),
  cluster: option(kind.column, "The column that says which rows belong to one person, school or site."),
  weight: option(kind.column, "Survey weights. They change the rates, but add no people."),
} satisfies Mirror<core.Columns>;

export const ROLES = { ...CAST, ...PREPARATION };

export const COLUMNS = { ...without(ROLES, "given", "controls", "cluster", "weight") };

export const AUDIT = {
  ...without(ROLES, "given", "prediction"),
  prediction: option(kind.column, `${ROLES.prediction.help} Without one, an audit is of the outcome’s base rates.`),
  reference: option(kind.label, "The group that others are compared with. Default: the largest."),
  ...CONTROLS,
};

export const USUAL_MISS_COST = 1;

export const FIND_THRESHOLDS = {
  ...without(ROLES, "given", "controls", "threshold", "thresholds", "top"),
  rule: required(
    kind.oneOf("single", "cost", "parity", "opportunity", "fpr", "odds"),
    "What the groups’ thresholds are to achieve, at the least cost in errors.",
  ),
  missCost: option(kind.number, "How many false alarms a miss costs.", USUAL_MISS_COST),
  ...CONTROLS,
};

export const MODELS = {
  predictions: required(kind.columns, "A column for each model."),
  groups: required(kind.columns, "The sensitive columns, each taken alone."),
  cuts: option(kind.byColumn(kind.number), "The threshold of a prediction that has its own."),
} satisfies Mirror<core.CompareOptions>;

export const COMPARE = {
  ...MODELS,
  ...without(ROLES, "group", "prediction", "thresholds", "given", "controls"),
  ...CONTROLS,
};

export const TEST = {
  hypothesis: option(
    kind.oneOf("separation", "opportunity", "independence", "sufficiency", "full", "generalisation"),
    "The null hypothesis.",
    "separation",
  ),
  statistic: option(kind.oneOf("conditional", "correlation", "r2"), "What measures the gap.", "conditional"),
  model: option(kind.oneOf("flexible", "gam", "linear"), "The shuffled column’s law, given a numeric condition."),
  sampler: option(kind.oneOf("auto", "swap"), "How copies are drawn. The first is exact where it can be.", "auto"),
  permutations: option(kind.whole, "The number of shuffled copies.", 1000),
  steps: option(kind.whole, "The swap sampler’s steps for each copy.", 50),
} satisfies Mirror<core.TestOptions>;

export const PERMUTATION_TEST = {
  ...ROLES,
  ...TEST,
  seed,
  threads: option(kind.positiveWhole, "The most workers to use."),
  ...controls<TestProgress>(),
};

export const POWER = {
  sizes: required(kind.listOf(kind.number), "The people in the reference group, and then in the other."),
  rate: required(kind.number, "The reference group’s rate, from 0 to 1."),
  gap: required(kind.number, "The size of a gap in that rate that matters, such as 0.05."),
} satisfies Mirror<core.PowerOptions>;

const APPLICANTS = {
  name: required(kind.text, "What the group is called."),
  applicants: required(kind.number, "How many apply."),
  qualified: required(kind.number, "The share of them that is qualified."),
} satisfies Mirror<core.Applicants>;

export const ADMISSIONS = {
  groups: option(kind.listOf(objectOf(APPLICANTS)), "Who applies. Default: the lecture’s women and men."),
  graduateIfQualified: option(kind.number, "The share of the qualified who would graduate.", 0.8),
  graduateOtherwise: option(kind.number, "The share of the others who would.", 0.1),
  capacity: option(kind.number, "Places, as a share of all applicants.", 0.5),
  policy: option(kind.oneOf("qualified-first", "parity", "opportunity"), "Who gets the places.", "qualified-first"),
} satisfies Mirror<core.AdmissionsOptions>;

const SIMULATION = {
  rows: option(kind.whole, "The number of people.", 500),
  outcomeToGroup: option(kind.number, "The outcome’s weight in the group.", 0.66),
  outcomeToPrediction: option(kind.number, "The outcome’s weight in the prediction.", 0.66),
  groupToPrediction: option(kind.number, "The bias: the group’s weight in the prediction.", 0),
  skew: option(kind.number, "The skew of the noise.", 0),
  tails: option(kind.number, "The weight of the noise’s tails.", 1),
  link: option(kind.oneOf("identity", "tanh"), "How one column enters another.", "identity"),
  binarise: option(kind.listOf(kind.oneOf("outcome", "group", "prediction")), "Columns to cut at 0."),
} satisfies Mirror<core.SimulateOptions>;

export const SIMULATE = { ...SIMULATION, seed };

const SHARES = {
  white: required(kind.number, "The size of the white group."),
  black: required(kind.number, "The size of the black group."),
} satisfies Mirror<core.GroupShares>;

const LENDING = {
  policy: option(kind.oneOf("profit", "parity", "opportunity"), "What the bank holds equal, if anything.", "profit"),
  lossPerProfit: option(kind.number, "What a default costs the bank, where a repaid loan earns 1.", 4),
  shares: option(objectOf(SHARES), "The groups’ sizes, in any unit. Default: those of the credit tables."),
  scoreGain: option(kind.number, "Points gained by repaying.", 75),
  scoreLoss: option(kind.number, "Points lost by defaulting, as a positive number.", 150),
} satisfies Mirror<core.LendingOptions>;

export const DELAYED_IMPACT = { ...LENDING, ...CONTROLS };

/** All that decides which rows and features there are to learn from. */
export const FEATURES = {
  ...without(COLUMNS, "prediction", "threshold", "thresholds", "direction", "top", "count"),
  outcome: required(kind.column, "The label to learn."),
  features: option(kind.listOf(kind.column), "The columns to learn from. Default: all but the outcome."),
};

export const TRAINING = {
  method: required(kind.oneOf(...METHOD_IDS), "How the gap is narrowed."),
  learner: option(kind.oneOf("logistic", "svm", "trees"), "The model, for a method that wraps one.", "logistic"),
  constraint: option(kind.oneOf("parity", "opportunity", "odds"), "The gap, for a method that takes one.", "parity"),
  strength: option(kind.number, "From 0, no mitigation, to 1.", 1),
  parameters: option(kind.byName("NAME", kind.number), "The method’s own settings, which override the strength."),
  distance: option(
    kind.byColumn(kind.number),
    "Each feature’s weight in the distance between two people. Default: 0 for the group, and 1 for the rest.",
  ),
  testRows: option(kind.rowNumbers, "Zero-based data rows to hold out. Default: a seeded, stratified third."),
  missCost: option(kind.missCost, "How many false alarms a miss costs, or balanced for balanced accuracy."),
  top: option(kind.number, "Selects so many of the held-out rows, or such a share if it is under 1."),
  postProcess: option(
    kind.oneOf("parity", "opportunity", "odds"),
    "Sets group thresholds for this criterion on the method’s scores.",
  ),
} satisfies Mirror<core.TrainingOptions>;

const FOLDS = {
  learner: option(TRAINING.learner, "The kind of model.", "logistic"),
  folds: option(kind.whole, "Each of so many parts is scored by a model of the others.", 5),
  testRows: option(kind.rowNumbers, "Zero-based data rows to hold out, in place of folds."),
  baselines: option(
    kind.byColumn(kind.label),
    "The label that a feature’s others are measured from. Default: the commonest.",
  ),
} satisfies Mirror<core.TrainOptions>;

const WHAT_IF = {
  person: option(kind.whole, "The zero-based data row that is changed. Default: the first with a score."),
  changes: option(kind.byColumn(kind.label), "That person’s features as they might have been."),
} satisfies Mirror<core.WhatIfOptions>;

/** What a plain model learns from. */
export const FOLD_FEATURES = {
  ...without(FEATURES, "group"),
  group: option(
    kind.columns,
    "Sensitive columns. Each that is a feature is flipped, and the changed decisions counted.",
  ),
  cluster: option(kind.column, ROLES.cluster.help),
};

export const TRAIN = {
  ...FOLD_FEATURES,
  ...FOLDS,
  ...WHAT_IF,
  column: option(kind.text, "The name of the scores’ column, if that is free.", "score"),
  seed,
  ...CONTROLS,
};

const INPUT = {
  ...without(TRAINING, "learner", "distance", "testRows", "missCost", "top", "postProcess"),
  method: required(kind.oneOf(...INPUT_IDS), "How the representation is learnt."),
};

export const FIND_PROXIES = { ...FEATURES, testRows: TRAINING.testRows, seed, ...CONTROLS };

export const MITIGATE = {
  ...FIND_PROXIES,
  ...TRAINING,
  input: option(
    { ...objectOf(INPUT), placeholder: "METHOD", fromText: (method) => ({ method }) },
    "A representation, learnt first, that the method is given in place of the features.",
  ),
};
