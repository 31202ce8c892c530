// The kinds of value that prepare a table: conditions, merged labels and formulas.
import * as v from "valibot";
import type * as core from "../runtime/generated/types.js";
import { byColumn, byName, column, type Kind, type Label, label, listOf, number } from "./option-kinds.js";

/** One of some labels; or none of some, and within a range whose ends are included. */
export type Condition =
  | Label
  | readonly Label[]
  | { not?: Label | readonly Label[] | undefined; min?: number | undefined; max?: number | undefined };

export type Formula = { difference: readonly [string, string] } | { ratio: readonly [string, string] };

const LABELS = v.union([
  v.pipe(
    label.schema,
    v.transform((one) => [one]),
  ),
  listOf(label).schema,
]);

const BOUNDS = v.strictObject({
  not: v.optional(LABELS),
  min: v.optional(number.schema),
  max: v.optional(number.schema),
});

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
        v.transform(({ not = [], min, max }): core.Condition => ({ not, min, max })),
      ),
    ],
    "a list of labels, or an object with “not”, “min” or “max”",
  ),
};

const PAIR = v.strictTuple([column.schema, column.schema]);

const FORMULA: Kind<Formula, core.Formula> = {
  ...label,
  columnsIn: (formula) => Object.values(formula).flat(),
  schema: v.union(
    [v.strictObject({ difference: PAIR }), v.strictObject({ ratio: PAIR })],
    "an object with two columns’ names as its “difference” or its “ratio”",
  ) as Kind<Formula, core.Formula>["schema"],
};

type Entries = Record<string, unknown>;

const isPlainObject = (value: unknown): value is Entries => typeof value === "object" && !Array.isArray(value);

/** Deep-merges two parsed values. Returns `undefined` if they conflict. */
function mergeEntries(first: Entries, second: Entries): Entries | undefined {
  const entries = new Map(Object.entries(first));
  for (const [name, value] of Object.entries(second)) {
    const earlier = entries.get(name);
    if (earlier === undefined) entries.set(name, value);
    else if (Array.isArray(earlier) && Array.isArray(value)) entries.set(name, [...earlier, ...value]);
    else if (isPlainObject(earlier) && isPlainObject(value)) entries.set(name, mergeEntries(earlier, value));
    if (entries.get(name) === undefined || entries.get(name) === earlier) return undefined;
  }
  return Object.fromEntries(entries);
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
  const gather = (texts: string[]): unknown => {
    let all: Entries | undefined = {};
    for (const text of texts) {
      const entries = text.startsWith("{") ? tryParseJson(text) : shorthand(text);
      all = all && entries && mergeEntries(all, entries);
    }
    return all;
  };
  return { ...kind, placeholder, repeats: "whole", gather, toText: (value) => JSON.stringify(value) };
}

/** `NAME=A|B`, `NAME!=A|B` or `NAME=LOW..HIGH`, where either end may be left out. */
function parseCondition(text: string): Entries | undefined {
  const [, name, negation, values] = /^(.+?)(!?)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || values === undefined) return undefined;
  if (negation) return { [name]: { not: values.split("|") } };
  const [, low, high] = /^(-?\d*\.?\d+)?\.\.(-?\d*\.?\d+)?$/.exec(values) ?? [];
  if (low === undefined && high === undefined) return { [name]: values.split("|") };
  return { [name]: { ...(low && { min: Number(low) }), ...(high && { max: Number(high) }) } };
}

export const conditions = withShorthand(byColumn(CONDITION), "COLUMN=A|B", parseCondition);

export const merges = withShorthand(byColumn(byName("LABEL", CONDITION)), "COLUMN:NEW=A|B", (text) => {
  const [, name, rest] = /^([^=]+?):(.*)$/s.exec(text) ?? [];
  const labels = rest === undefined ? undefined : parseCondition(rest);
  return name === undefined || !labels ? undefined : { [name]: labels };
});

const named = byName("NAME", FORMULA);

export const formulas: typeof named = {
  ...withShorthand(named, "NAME=A-B", (text) => {
    const [, name, first, sign, second] =
      /^(.+?)=(.+) ([-/]) (.+)$/.exec(text) ?? /^(.+?)=([^-/]+)([-/])([^-/]+)$/.exec(text) ?? [];
    return name === undefined ? undefined : { [name]: { [sign === "-" ? "difference" : "ratio"]: [first, second] } };
  }),
  columnsIn: (all) => Object.values(all).flatMap((formula) => FORMULA.columnsIn?.(formula) ?? []),
};
