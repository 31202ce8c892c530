// Derives types, validation, and parsing and printing as text, from a function's option declarations.
import * as v from "valibot";
import { EvenhandError, optionError } from "../runtime/error.js";
import { groupBy } from "../runtime/group-by.js";
import type { Kind } from "./option-kinds.js";

export interface Option<Input, Output, IsRequired extends boolean = false> extends Kind<Input, Output> {
  /** For the command's help, and for an editor's. */
  help: string;
  /** What the core takes if the option is left out, where that is one fixed value. */
  defaultValue?: Input | undefined;
  isRequired: IsRequired;
}

export type Declarations = Record<string, Option<unknown, unknown, boolean>>;

export const option = <Input, Output>(
  kind: Kind<Input, Output>,
  help: string,
  defaultValue?: NoInfer<Input>,
): Option<Input, Output> => ({ ...kind, help, defaultValue, isRequired: false });

type InputOf<O> = O extends Option<infer Input, infer _, boolean> ? Input : never;
type OutputOf<O> = O extends Option<infer _, infer Output, boolean> ? Output : never;

/** The options as a caller gives them. */
export type Given<D> = {
  [K in keyof D as D[K] extends { isRequired: true } ? K : never]: InputOf<D[K]>;
} & {
  [K in keyof D as D[K] extends { isRequired: true } ? never : K]?: InputOf<D[K]> | undefined;
};

/** The options as the core takes them. */
export type Checked<D> = {
  [K in keyof D as D[K] extends { isRequired: true } ? K : never]: OutputOf<D[K]>;
} & {
  [K in keyof D as D[K] extends { isRequired: true } ? never : K]?: OutputOf<D[K]>;
};

export function describe({ help, choices, defaultValue }: Declarations[string]): string {
  const values = choices ? [`One of: ${choices.map((choice) => `"${choice}"`).join(", ")}.`] : [];
  const fallback = defaultValue === undefined ? [] : [`Default: ${JSON.stringify(defaultValue)}.`];
  return [help, ...values, ...fallback].join(" ");
}

export function without<D extends object, K extends keyof D & string>(all: D, ...names: K[]): Omit<D, K> {
  return Object.fromEntries(Object.entries(all).filter(([name]) => !names.includes(name as K))) as Omit<D, K>;
}

/** Keeps only the settings that are declared. */
export function pick<D extends Declarations, S extends object>(declared: D, settings: S): Pick<S, keyof D & keyof S> {
  const entries = Object.entries(settings).filter(([name]) => Object.hasOwn(declared, name));
  return Object.fromEntries(entries) as Pick<S, keyof D & keyof S>;
}

const schemas = new WeakMap<Declarations, v.GenericSchema>();

function schemaOf<D extends Declarations>(declared: D): v.GenericSchema<Given<D>, Checked<D>> {
  const known = schemas.get(declared);
  if (known) return known as v.GenericSchema<Given<D>, Checked<D>>;
  const entries = Object.entries(declared).map(([name, { schema, isRequired }]) => [
    name,
    isRequired ? schema : v.optional(schema),
  ]);
  const schema: v.GenericSchema = v.strictObject(Object.fromEntries(entries), "an object");
  schemas.set(declared, schema);
  return schema as v.GenericSchema<Given<D>, Checked<D>>;
}

/** An option that has options of its own. */
export const objectOf = <D extends Declarations>(declared: D): Kind<Given<D>, Checked<D>> => ({
  schema: schemaOf(declared),
  placeholder: "",
  fromText: (text) => text,
  toText: (value) => JSON.stringify(value),
});

/** Says “The option NAME”, and then its `reason`. */
export function badOption(option: string, reason: string): EvenhandError {
  const notice = optionError(option, reason);
  return new EvenhandError(notice.code, notice.message, notice);
}

const unknownOption = (option: string, advice = ""): EvenhandError =>
  new EvenhandError("bad-option", `There is no option “${option}”.${advice}`, { option });

/** An option that is `undefined` or `null` counts as left out. */
export function check<D extends Declarations>(declared: D, options: unknown): Checked<D> {
  if (typeof options !== "object" && options !== undefined) {
    throw new EvenhandError("bad-option", "The options must be an object.");
  }
  const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined && value !== null);
  const [unknown] = given.find(([name]) => !Object.hasOwn(declared, name)) ?? [];
  if (unknown !== undefined) throw unknownOption(unknown, ` The options are ${Object.keys(declared).join(", ")}.`);
  const result = v.safeParse(schemaOf(declared), Object.fromEntries(given), { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const keys = (issue.path ?? []).map(({ key }) => key);
  const name = keys.filter((key) => typeof key === "string").join(".");
  const reason = issue.received === "undefined" ? "is required" : `must be ${issue.message}, but is ${issue.received}`;
  const error = issue.expected === "never" ? unknownOption(name) : badOption(name, `${reason}.`);
  throw keys[0] === "prepare" && typeof keys[1] === "number" ? inStep(error, keys[1]) : error;
}

function inStep({ code, message, template, option }: EvenhandError, step: number): EvenhandError {
  const opening = `Step ${step + 1}: `;
  return new EvenhandError(code, opening + message, { template: template && opening + template, option, step });
}

/** The columns that the options name. */
export const namedColumns = (declared: Declarations, options: object): string[] =>
  Object.entries(pick(declared, options)).flatMap(([name, value]) =>
    value === undefined ? [] : (declared[name]?.columnsIn?.(value) ?? []),
  );

/** The one value of an option, or of a key in it, that may have been written several times. */
function singleValue(option: string, texts: string[], where = ""): string {
  const [first = "", second] = new Set(texts);
  if (second === undefined) return first;
  throw badOption(option, `takes one value${where}, but is given both “${first}” and “${second}”.`);
}

function groupByName(pairs: Iterable<[string, string]>): [string, string[]][] {
  return [...groupBy(pairs, ([name]) => [name])].map(([name, own]) => [name, own.map(([, text]) => text)]);
}

function readValue(name: string, declared: Declarations[string], texts: string[]): unknown {
  const { repeats, fromText, placeholder } = declared;
  if (declared.gather) {
    const value = declared.gather(texts);
    if (value !== undefined) return value;
    const given = texts.map((text) => `“${text}”`).join(" and ");
    throw badOption(name, `takes ${placeholder} or JSON, once for each name, but is ${given}.`);
  }
  if (repeats === "list") return texts.map(fromText);
  if (repeats !== "map") return fromText(singleValue(name, texts));
  const pairs = texts.map((text): [string, string] => {
    const split = text.lastIndexOf("=");
    if (split < 0) throw badOption(name, `takes NAME=VALUE, but is “${text}”.`);
    return [text.slice(0, split), text.slice(split + 1)];
  });
  return Object.fromEntries(
    groupByName(pairs).map(([key, items]) => [key, fromText(singleValue(name, items, ` for “${key}”`))]),
  );
}

/** Reads a command's flags, or a link's parts. The options are yet to be checked. */
export function fromText(declared: Declarations, pairs: Iterable<[string, string]>): Record<string, unknown> {
  const entries = groupByName(pairs).map(([name, texts]) => {
    const declaration = Object.hasOwn(declared, name) ? declared[name] : undefined;
    return [name, declaration ? readValue(name, declaration, texts) : texts[0]];
  });
  return Object.fromEntries(entries);
}

export function toText(declared: Declarations, options: object): [string, string][] {
  return Object.entries(pick(declared, options)).flatMap(([name, value]): [string, string][] => {
    if (value === undefined) return [];
    const { repeats, toText } = declared[name] as Declarations[string];
    if (repeats === "map")
      return Object.entries(value as object).map(([key, item]) => [name, `${key}=${toText(item)}`]);
    const items: unknown[] = repeats === "list" ? [value].flat() : [value];
    return items.map((item) => [name, toText(item)]);
  });
}
