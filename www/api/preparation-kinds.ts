// The kinds of value that prepare a table: conditions, merged labels, formulas and lists of steps.
import * as v from "valibot";
import type * as core from "../runtime/generated/types.js";
import {
  byColumn,
  byName,
  column,
  columns,
  type Kind,
  type Label,
  label,
  listOf,
  number,
  numbers,
  text,
} from "./option-kinds.js";

/** A number, or as text a date or an ordered label. */
type Bound = number | string | undefined;

/** One of some labels; or none of some, and within a range. It includes `min` and `max`, but not `above` or `below`. */
export type Condition =
  | Label
  | readonly Label[]
  | { not?: Label | readonly Label[] | undefined; min?: Bound; max?: Bound; above?: Bound; below?: Bound };

/** Text such as "log(debt / income)", or two columns. */
export type Formula = string | { difference: readonly [string, string] } | { ratio: readonly [string, string] };

type ByName<T> = Readonly<Record<string, T>>;

/** One change to a table. */
export type Step =
  | { where: ByName<Condition> }
  | { merge: ByName<ByName<Condition>> }
  | { missing: ByName<Condition> }
  | { derive: ByName<Formula> }
  | { rename: ByName<string> }
  | { drop: string | readonly string[] }
  | { join: { table: string; on?: string | readonly string[] | undefined } }
  | { add: ByName<ArrayLike<number>> };

const LABELS = v.union([
  v.pipe(
    label.schema,
    v.transform((one) => [one]),
  ),
  listOf(label).schema,
]);

const BOUND = v.optional(v.pipe(v.union([number.schema, text.schema]), v.transform(String)));

const BOUNDS = v.strictObject({ not: v.optional(LABELS), min: BOUND, max: BOUND, above: BOUND, below: BOUND });

const CONDITION: Kind<Condition, core.Condition> = {
  ...label,
  schema: v.union(
    [
      v.pipe(
        LABELS,
        v.transform((among): core.Condition => ({ among })),
      ),
      v.pipe(
        BOUNDS,
        v.transform(({ not = [], ...bounds }): core.Condition => ({ not, ...bounds })),
      ),
    ],
    "a list of labels, or an object with “not”, “min”, “max”, “above” or “below”",
  ),
};

const PAIR = v.strictTuple([column.schema, column.schema]);

const FORMULA: Kind<Formula, core.Formula> = {
  ...label,
  // Only the core reads a formula's text, and it names any column that is not there.
  columnsIn: (formula) => (typeof formula === "string" ? [] : Object.values(formula).flat()),
  schema: v.union(
    [
      v.pipe(
        text.schema,
        v.transform((text) => ({ text })),
      ),
      v.strictObject({ difference: PAIR }),
      v.strictObject({ ratio: PAIR }),
    ],
    "a formula’s text, or an object with two columns’ names as its “difference” or its “ratio”",
  ) as Kind<Formula, core.Formula>["schema"],
};

type Entries = Record<string, unknown>;

const isPlainObject = (value: unknown): value is Entries =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const PLAIN = { enumerable: true, writable: true, configurable: true };

/** Deep-merges a parsed value into another. Returns `false` if they conflict. */
function mergeInto(all: Entries, more: Entries): boolean {
  return Object.entries(more).every(([name, value]) => {
    // Defined and not assigned, since a name may be `__proto__`.
    if (!Object.hasOwn(all, name)) return Reflect.defineProperty(all, name, { value, ...PLAIN });
    const earlier = all[name];
    if (isPlainObject(earlier) && isPlainObject(value)) return mergeInto(earlier, value);
    if (!Array.isArray(earlier) || !Array.isArray(value)) return false;
    for (const item of value) earlier.push(item);
    return true;
  });
}

function tryParseJson(text: string): Entries | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** As text it is JSON, which can hold any label, or else a `shorthand` that is easier to type. */
function withShorthand<Input, Output>(
  kind: Kind<Input, Output>,
  placeholder: string,
  shorthand: (text: string) => Entries | undefined,
): Kind<Input, Output> {
  const countGathered = (texts: string[], all: Entries = {}): number => {
    const unfit = texts.findIndex((text) => {
      const entries = text.startsWith("{") ? tryParseJson(text) : shorthand(text);
      return !entries || !mergeInto(all, entries);
    });
    return unfit < 0 ? texts.length : unfit;
  };
  const gather = (texts: string[]): unknown => {
    const all = {};
    return countGathered(texts, all) === texts.length ? all : undefined;
  };
  return { ...kind, placeholder, repeats: "whole", gather, countGathered, toText: (value) => JSON.stringify(value) };
}

const BOUND_OF_SIGN: Record<string, string> = { ">=": "min", "<=": "max", ">": "above", "<": "below" };

const RANGE_END = String.raw`-?\d*\.?\d+|\d{4}-\d\d-\d\d`;
const RANGE = new RegExp(String.raw`^(${RANGE_END})?\.\.(${RANGE_END})?$`);

/** `NAME=A|B`, `NAME!=A|B`, `NAME>=LOW` and the like, or `NAME=LOW..HIGH`, where either end may be left out. */
function parseCondition(given: string): Entries | undefined {
  const [, compared, sign = "", bound = ""] = /^([^=]+?) *([<>]=?) *([^=]+)$/s.exec(given) ?? [];
  if (compared !== undefined) return { [compared]: { [BOUND_OF_SIGN[sign] ?? ""]: number.fromText(bound) } };
  const [, name, negation, values] = /^(.+?) *(!?)==? *(.*)$/s.exec(given) ?? [];
  if (name === undefined || values === undefined) return undefined;
  if (negation) return { [name]: { not: values.split("|") } };
  const [, low, high] = RANGE.exec(values) ?? [];
  if (low === undefined && high === undefined) return { [name]: values.split("|") };
  return { [name]: { ...(low && { min: number.fromText(low) }), ...(high && { max: number.fromText(high) }) } };
}

export const conditions = withShorthand(byColumn(CONDITION), "COLUMN=A|B", parseCondition);

export const merges = withShorthand(byColumn(byName("LABEL", CONDITION)), "COLUMN:NEW=A|B", (text) => {
  const [, name, rest] = /^([^=]+?):(.*)$/s.exec(text) ?? [];
  const labels = rest === undefined ? undefined : parseCondition(rest);
  return name === undefined || !labels ? undefined : { [name]: labels };
});

const named = byName("NAME", FORMULA);

/** Words, perhaps with hyphens or with a unit in brackets, and with no other sign of a formula. */
const isPlainName = (side: string): boolean =>
  !/^-| -|- |[+*/^<>=!&|,()[\]'"`]/.test(side.replace(/(?<=\w) \([^()]*\)$/, ""));

/** In `A - B` and `A / B`, a name needs no brackets, even if it has spaces or is a number. */
function parseFormula(formula: string): Formula {
  const [, first, sign, second] = /^(.+) ([-/]) (.+)$/.exec(formula) ?? /^([^-/]+)([-/])([^-/]+)$/.exec(formula) ?? [];
  if (!first || !second || ![first, second].every(isPlainName) || /\d[eE]-\d/.test(formula)) return formula;
  return sign === "-" ? { difference: [first, second] } : { ratio: [first, second] };
}

export const formulas: typeof named = {
  ...withShorthand(named, "NAME=FORMULA", (given) => {
    const [, name, formula = ""] = /^(.+?) *= *(.+)$/s.exec(given) ?? [];
    return name === undefined ? undefined : { [name]: parseFormula(formula) };
  }),
  columnsIn: (all) => Object.values(all).flatMap((formula) => FORMULA.columnsIn?.(formula) ?? []),
};

const STEP_SCHEMAS: Record<string, v.GenericSchema> = {
  where: conditions.schema,
  merge: merges.schema,
  missing: conditions.schema,
  derive: formulas.schema,
  rename: byColumn(text).schema,
  drop: columns.schema,
  join: v.strictObject({ table: text.schema, on: v.optional(columns.schema, []) }, "an object with a “table”"),
  add: byName("NAME", numbers).schema,
};

const STEP = v.lazy((input): v.GenericSchema => {
  const [key = "", ...others] = Object.keys(Object(input));
  const schema = others.length === 0 && Object.hasOwn(STEP_SCHEMAS, key) && STEP_SCHEMAS[key];
  const keys = Object.keys(STEP_SCHEMAS).map((name) => `“${name}”`);
  return schema ? v.object({ [key]: schema }) : v.custom(() => false, `an object with one of ${keys.join(", ")}`);
});

/** A step may name a column that a later one renames or drops, so only the core can check its names. */
export const steps: Kind<readonly Step[], core.Step[]> = {
  fromText: tryParseJson,
  schema: v.array(STEP, "a list of steps") as v.GenericSchema<readonly Step[], core.Step[]>,
  placeholder: "[STEP,…]",
  repeats: "whole",
  gather(texts) {
    const parsed = texts.map(tryParseJson);
    return parsed.includes(undefined) ? undefined : parsed.flat();
  },
  toText: (value) =>
    JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? Array.from(part as Float64Array) : part)),
};
