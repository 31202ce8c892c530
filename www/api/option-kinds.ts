// The kinds of value that an option may have: how each is checked, and how a flag or a link writes it.
import * as v from "valibot";
import type { Bands, Header, MissCost } from "../runtime/generated/types.js";

export type Label = string | number | boolean;

/** `Input` is what a caller gives, and `Output` what the core takes. The core checks ranges. */
export interface Kind<Input, Output = Input> {
  /** @internal */
  schema: v.GenericSchema<Input, Output>;
  /** What stands for a value in the command's help. */
  placeholder: string;
  /** As text, a list or a map is its name repeated, once for each item or `KEY=item`. `whole` uses `gather`. */
  repeats?: "list" | "map" | "whole";
  /** Parses all the repeated texts into one value. Returns `undefined` if they are invalid. */
  gather?(texts: string[]): unknown;
  /** How many of the first texts `gather` would take together. */
  countGathered?(texts: string[]): number;
  choices?: readonly string[];
  /** Whether its flag alone means true. */
  isSwitch?: boolean;
  /** Parses one item. Invalid text is returned unchanged, so that the error message can quote it. */
  fromText(text: string): unknown;
  toText(item: unknown): string;
  /** The columns that a value names. */
  columnsIn?(value: Input): readonly string[];
}

const textKind = <Input, Output>(schema: v.GenericSchema<Input, Output>, placeholder: string): Kind<Input, Output> => ({
  schema,
  placeholder,
  fromText: (text) => text,
  toText: String,
});

const toNumber = (text: string): number | string =>
  text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;

const numeric = (schema: v.GenericSchema<number>): Kind<number> => ({ ...textKind(schema, "N"), fromText: toNumber });

/** Tables are read in composed form, so that an accent matches however it was typed. */
export const text: Kind<string> = textKind(v.pipe(v.string("text"), v.normalize()), "TEXT");

export const number: Kind<number> = numeric(v.pipe(v.number("a number"), v.finite("a finite number")));

export const whole: Kind<number> = numeric(v.pipe(v.number("a whole number"), v.safeInteger("a whole number")));

export const positiveWhole: Kind<number> = numeric(v.pipe(whole.schema, v.minValue(1, "1 or more")));

const trueOrFalse: Kind<boolean> = {
  ...textKind(v.boolean("true or false"), ""),
  isSwitch: true,
  fromText: (text) => (["true", "false"].includes(text) ? text === "true" : text),
};

export { trueOrFalse as switch };

export const label: Kind<Label, string> = textKind(
  v.pipe(v.union([text.schema, number.schema, v.boolean()], "a label"), v.transform(String)),
  "LABEL",
);

/** A label in a list may hold the signs that separate the parts of a flag. */
const encodeBars = (label: string): string => label.replace(/[|=]|%(?=7C|3D|25)/g, encodeURIComponent);
const decodeBars = (text: string): string => text.replace(/%(7C|3D|25)/g, decodeURIComponent);

/** As text, bars separate them, or else commas. */
export const labels: Kind<readonly Label[], string[]> = {
  schema: v.array(label.schema, "a list of labels"),
  placeholder: "A|B|…",
  fromText: (text) => (text.includes("|") ? text.split("|") : text.split(",")).map(decodeBars),
  toText: (given) => (given as Label[]).map((one) => encodeBars(String(one))).join("|"),
};

export const column: Kind<string> = { ...text, placeholder: "COLUMN", columnsIn: (name) => [name] };

export const columnOrFalse: Kind<string | false> = {
  ...textKind(v.union([column.schema, v.literal(false)], "a column's name, or false"), column.placeholder),
  fromText: (text) => (text === "false" ? false : text),
  columnsIn: (name) => (name === false ? [] : [name]),
};

export function oneOf<const T extends string>(...choices: T[]): Kind<T> {
  const schema = v.picklist(choices, `one of ${choices.map((choice) => `“${choice}”`).join(", ")}`);
  return { ...textKind(schema, "CHOICE"), choices };
}

export const listOf = <Input, Output>(item: Kind<Input, Output>): Kind<readonly Input[], Output[]> => ({
  ...item,
  schema: v.array(item.schema, "a list"),
  repeats: "list",
  columnsIn: (items) => items.flatMap((value) => item.columnsIn?.(value) ?? []),
});

const asList = <T>(value: T): T[] => [value];

export const columns: Kind<string | readonly string[], string[]> = {
  ...listOf(column),
  schema: v.union(
    [v.pipe(column.schema, v.transform(asList<string>)), listOf(column).schema],
    "a column's name, or a list of names",
  ),
  columnsIn: (names) => [names].flat(),
};

type ByName<Input, Output> = Kind<Readonly<Record<string, Input>>, [string, Output][]>;

/** The core takes an object's entries, so that a name may be anything, `constructor` included. */
export const byName = <Input, Output>(key: string, item: Kind<Input, Output>): ByName<Input, Output> => ({
  ...item,
  schema: v.pipe(
    v.custom<Record<string, Input>>(
      (input) => typeof input === "object" && input !== null && !Array.isArray(input),
      "an object",
    ),
    v.transform((input) => Object.entries(input)),
    v.array(v.tuple([text.schema, item.schema])),
  ) as ByName<Input, Output>["schema"],
  placeholder: `${key}=${item.placeholder}`,
  repeats: "map",
  columnsIn: () => [],
});

export const byColumn = <Input, Output>(item: Kind<Input, Output>): ByName<Input, Output> => ({
  ...byName(column.placeholder, item),
  columnsIn: Object.keys,
});

export const coreBands = (given: number | readonly number[]): Bands =>
  typeof given === "number" ? { equal: given } : { at: [...given] };

/** As text, "4" is four bands; "25,45" or "25," are values to cut at. */
export const bands: Kind<number | readonly number[], Bands> = {
  schema: v.pipe(
    v.union([whole.schema, listOf(number).schema], "a number of bands, or a list of values to cut at"),
    v.transform((given) => coreBands(given)),
  ),
  placeholder: "N",
  fromText(text) {
    if (!text.includes(",")) return toNumber(text);
    const cuts = text.split(",").filter((part) => part.trim() !== "");
    return cuts.map(toNumber);
  },
  toText: (given) => (Array.isArray(given) && given.length === 1 ? `${given},` : String(given)),
};

export const header: Kind<number | false, Header> = {
  schema: v.pipe(
    v.union([whole.schema, v.literal(false)], "a line's number, or false for none"),
    v.transform((given) => (given === false ? "absent" : { line: given })),
  ),
  placeholder: "LINE",
  fromText: (text) => (["false", "none"].includes(text.toLowerCase()) ? false : toNumber(text)),
  toText: String,
};

export const missCost: Kind<MissCost> = {
  ...textKind(v.union([number.schema, v.literal("balanced")], "a number, or “balanced”"), "N"),
  fromText: toNumber,
};

/** By its name, or its place from 1. */
export const sheet: Kind<string | number> = {
  ...textKind(v.union([text.schema, positiveWhole.schema], "a sheet's name, or its number from 1"), "NAME"),
  fromText: (text) => (/^\d+$/.test(text) ? Number(text) : text),
};

/** As text, one item with commas is a list too. */
const commaList = <Input, Output>(list: Kind<Input, Output>): Kind<Input, Output> => ({
  ...list,
  repeats: "list",
  gather: (texts) => (texts.length > 1 ? texts : texts.flatMap((text) => text.split(","))).map(list.fromText),
});

export const names: Kind<readonly string[], string[]> = commaList({ ...listOf(text), placeholder: "A,B,…" });

/** NaN stands for no value. */
export const numbers: Kind<ArrayLike<number>, Float64Array> = textKind(
  v.pipe(
    v.custom<ArrayLike<number>>((input) => Array.isArray(input) || ArrayBuffer.isView(input), "a list of numbers"),
    v.transform((values) => Float64Array.from(values, (value) => value ?? Number.NaN)),
  ),
  "",
);

/** A tab is hard to type in a shell or a text box, so as text it may be spelt out. */
export const character: Kind<string> = {
  ...text,
  placeholder: "CHARACTER",
  fromText: (text) => (["\\t", "tab"].includes(text) ? "\t" : text),
};

function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

export const encoding: Kind<string> = textKind(
  v.pipe(text.schema, v.check(isEncoding, "an encoding that TextDecoder knows, such as “windows-1252”")),
  "NAME",
);

export const rowNumbers: Kind<readonly number[] | Uint32Array | Int32Array, number[]> = {
  ...commaList(listOf(whole)),
  schema: v.pipe(
    v.custom<readonly number[] | Uint32Array | Int32Array>(() => true),
    v.transform((rows) => (ArrayBuffer.isView(rows) ? Array.from(rows) : rows)),
    listOf(whole).schema,
  ),
  columnsIn: () => [],
};

/** A value that only a program can give. */
export const programmatic = <T>(isOne: (input: unknown) => boolean, what: string): Kind<T> =>
  textKind(v.custom<T>(isOne, what), "");
