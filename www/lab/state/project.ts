// The state of a piece of work in the lab. It is plain data: the screen, the report and storage are views of it.
// Whatever follows quickly from the table and a seed, such as the audit, is not part of it, and is worked out again.
import * as v from "valibot";
import { check } from "../../api/declaration.js";
import { FOLD_FEATURES } from "../../api/options.js";
import { type Format, readEnvelope } from "../../formats/envelope.js";
import { keysOf } from "../../results/metric-names.js";
import { CONSTRAINTS, LEARNERS } from "../../results/mitigation-names.js";
import { NO_ROLES } from "../../results/roles.js";
import type { Warning } from "../../runtime/generated/types.js";
import { INPUT_IDS, METHOD_IDS } from "../../runtime/mitigation-methods.js";
import { faultOf, type Settings } from "./settings.js";

const VERSION = 1;

const mapValues = (record: object, map: (value: unknown) => unknown): object =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value)]));

/** A setting that is `undefined` was cleared, and is not to be guessed. JSON has `null` for that. */
export const SETTINGS = v.pipe(
  v.record(v.string(), v.unknown()),
  v.transform((given) => mapValues(given, (value) => value ?? undefined) as Settings),
  v.check((settings) => faultOf(settings) === undefined),
);

const TABLE = v.object({
  name: v.string(),
  /** The SHA-256 of its bytes. */
  fingerprint: v.string(),
  rows: v.number(),
  isPasted: v.boolean(),
});

/** What something was trained on, so that it can be told when that has changed. */
const BASIS = v.object({
  table: v.string(),
  /** The table's fingerprint, and how it was read. */
  tableKey: v.string(),
  data: v.pipe(
    v.looseObject({ group: v.array(v.string()), outcome: v.string(), features: v.array(v.string()) }),
    // It throws if any is amiss.
    v.check((options) => Boolean(check(FOLD_FEATURES, options))),
  ),
});

const MAYBE_NUMBER = v.nullish(v.number(), null);
const SPREAD = v.object({ mean: MAYBE_NUMBER, deviation: MAYBE_NUMBER });
const CONSTRAINT = v.picklist(keysOf(CONSTRAINTS));
const LEARNER = v.picklist(keysOf(LEARNERS));

const WARNINGS = v.array(
  v.object({
    code: v.custom<Warning["code"]>((code) => typeof code === "string"),
    message: v.string(),
    template: v.nullish(v.string()),
  }),
);

const TRIAL = v.object({
  method: v.picklist(METHOD_IDS),
  learner: v.optional(LEARNER),
  constraint: v.optional(CONSTRAINT),
  strength: v.optional(v.number()),
  missCost: v.optional(v.union([v.number(), v.literal("balanced")])),
  top: v.optional(v.number()),
  postProcess: v.optional(CONSTRAINT),
  input: v.optional(v.object({ method: v.picklist(INPUT_IDS) })),
});

const COMPARED = v.object({
  options: TRIAL,
  measures: v.object({
    accuracy: SPREAD,
    balancedAccuracy: v.optional(SPREAD, { mean: null, deviation: null }),
    parity: SPREAD,
    opportunity: SPREAD,
    odds: SPREAD,
    ratio: SPREAD,
    selectionGap: SPREAD,
    tprGap: SPREAD,
  }),
  randomised: v.boolean(),
  warnings: WARNINGS,
});

const REMEDIES = v.object({
  basis: BASIS,
  /** The workbench's plan, as in a link. */
  plan: v.string(),
  /** Fewer than the plan calls for, if training was cut short. */
  results: v.array(COMPARED),
  gap: CONSTRAINT,
  /** The one whose audit is shown. */
  opened: v.optional(TRIAL),
});

const PROXIES = v.object({
  basis: BASIS,
  auc: MAYBE_NUMBER,
  features: v.array(v.object({ name: v.string(), auc: MAYBE_NUMBER })),
  warnings: WARNINGS,
});

const JOIN = v.object({
  /** The second table's name, and the first's. */
  name: v.string(),
  before: v.string(),
  on: v.optional(v.string()),
  /** How many of the last columns came from the second. */
  added: v.number(),
  notes: v.array(v.string()),
});

/** How thresholds did on the table that they were set on. */
const TUNING = v.object({
  table: v.string(),
  fingerprint: v.optional(v.string()),
  thresholds: v.array(v.tuple([v.string(), MAYBE_NUMBER])),
  selection: MAYBE_NUMBER,
  accuracy: MAYBE_NUMBER,
  parity: MAYBE_NUMBER,
  opportunity: MAYBE_NUMBER,
  odds: MAYBE_NUMBER,
});

/** One person's row, changed. */
const SUPPOSED = v.object({ person: v.optional(v.number()), changes: v.record(v.string(), v.string()) });

const WRITING = v.object({
  name: v.string(),
  answers: v.array(v.object({ question: v.string(), answer: v.string() })),
  hasCard: v.boolean(),
  /** The model card's texts, by their keys. */
  card: v.record(v.string(), v.string()),
});

const WORK = v.object({
  version: v.literal(VERSION),
  /** The last one that was read. Its rows are held apart. */
  table: v.optional(TABLE),
  /** What the user, a link or an example chose. The rest is guessed from the table. */
  chosen: SETTINGS,
  /** Choices that do not fit this table, and are tried again on the next. */
  dropped: SETTINGS,
  /** The range of the scores for which thresholds were chosen. */
  scale: v.optional(v.object({ min: v.number(), max: v.number() })),
  /** What the choices came from, while they still wait for a table with their columns. */
  awaitedBy: v.optional(v.picklist(["link", "report"])),
  /** Those that made the table. */
  joins: v.optional(v.array(JOIN), []),
  tuning: v.optional(TUNING),
  model: v.optional(
    v.object({ basis: BASIS, learner: LEARNER, folds: v.optional(v.number()), supposed: v.optional(SUPPOSED) }),
  ),
  proxies: v.optional(PROXIES),
  remedies: v.optional(REMEDIES),
  writing: WRITING,
});

export type Work = v.InferOutput<typeof WORK>;
export type Basis = v.InferOutput<typeof BASIS>;
export type Remedies = v.InferOutput<typeof REMEDIES>;
export type FoundProxies = v.InferOutput<typeof PROXIES>;
export type Join = v.InferOutput<typeof JOIN>;
export type Tuning = v.InferOutput<typeof TUNING>;
export type Supposed = v.InferOutput<typeof SUPPOSED>;
export type Writing = v.InferOutput<typeof WRITING>;

export const blankWork = (chosen: Settings = {}): Work => ({
  version: VERSION,
  chosen,
  dropped: {},
  joins: [],
  writing: { name: "", answers: [], hasCard: false, card: {} },
});

/** The work as JSON can hold it. */
export function writeWork(work: Work): object {
  const withNulls = (settings: Settings): object => mapValues(settings, (value) => value ?? null);
  return { ...work, chosen: withNulls(work.chosen), dropped: withNulls(work.dropped) };
}

const FORMAT: Format<Work> = {
  version: VERSION,
  schema: WORK,
  migrations: {
    // The first release's JSON held only the settings.
    0: ({ settings }) => ({ ...writeWork(blankWork({ ...NO_ROLES, ...v.parse(SETTINGS, settings) })) }),
  },
};

/** Throws if it is damaged, or of a later version. */
export const readWork = (written: unknown): Work => readEnvelope(FORMAT, written);
