// The settings of a figure. Each has a name, under which it is both an attribute and a part of the link.
import type { Colour } from "../../results/chart-types.js";

export interface Field<T> {
  initial: T;
  /** `undefined` if the text is not a valid value. */
  parse(text: string): T | undefined;
}

export interface RangeField extends Field<number> {
  label: string;
  min: number;
  max: number;
  step: number;
  format(value: number): string;
  colour?: Colour;
}

export interface ChoiceField<T extends string = string> extends Field<T> {
  label: string;
  options: [T, string][];
}

export type Fields = Record<string, Field<unknown>>;
export type StateOf<F extends Fields> = { [K in keyof F]: F[K]["initial"] };

export function range(
  label: string,
  initial: number,
  [min, max, step]: [number, number, number],
  format: (value: number) => string,
  colour?: Colour,
): RangeField {
  const parse = (text: string): number | undefined => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    return value >= min && value <= max && (step !== 1 || Number.isInteger(value)) ? value : undefined;
  };
  return { label, initial, min, max, step, format, parse, ...(colour && { colour }) };
}

export function choice<T extends string>(
  label: string,
  initial: NoInfer<T>,
  options: Record<T, string>,
): ChoiceField<T> {
  return {
    label,
    initial,
    options: Object.entries(options) as [T, string][],
    parse: (text) => (Object.hasOwn(options, text) ? (text as T) : undefined),
  };
}

/** A whole number that buttons set, such as a seed. */
export const counter = (initial: number, max = 1e9): RangeField => range("", initial, [0, max, 1], String);

/** A name or a number that only an attribute or a link gives. Empty means that it is not given. */
export const given = (initial = ""): Field<string> => ({ initial, parse: (text) => text.trim() });

export const kebab = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
