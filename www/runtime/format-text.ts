// Numbers as they are shown. An undefined value is a dash, never 0.

export const DASH = "–";

type Maybe = number | null | undefined;

const formats = new Map<string, Intl.NumberFormat>();

function shown(value: Maybe, options: Intl.NumberFormatOptions): string {
  if (value === null || value === undefined) return DASH;
  const key = JSON.stringify(options);
  const format = formats.get(key) ?? new Intl.NumberFormat("en", { signDisplay: "negative", ...options });
  formats.set(key, format);
  return format.format(value).replaceAll("-", "−");
}

const decimals = (digits: number): Intl.NumberFormatOptions => ({
  minimumFractionDigits: digits,
  maximumFractionDigits: digits,
});

export const count = (value: Maybe): string => shown(value, decimals(0));

export const signedCount = (value: Maybe): string => shown(value, { ...decimals(0), signDisplay: "exceptZero" });

export const fixed = (value: Maybe, digits = 2): string => shown(value, decimals(digits));

export const percent = (value: Maybe, digits = 1): string => shown(value, { style: "percent", ...decimals(digits) });

/** A difference of two rates, in percentage points. */
export const points = (value: Maybe): string => fixed(value && value * 100, 1);

export const signedPoints = (value: Maybe): string =>
  shown(value && value * 100, { ...decimals(1), signDisplay: "exceptZero" });

/** To three significant digits, or as many as the whole part has. */
export function amount(value: Maybe): string {
  const size = Math.abs(value ?? 0);
  if (size !== 0 && (size < 1e-4 || size >= 1e12))
    return shown(value, { notation: "scientific", maximumSignificantDigits: 3 }).replace("E", "e");
  return size >= 100 ? count(value) : shown(value, { maximumSignificantDigits: 3 });
}

/** A format with the same decimals for all of some values, enough for three digits of the largest. */
export function sameDecimals(values: Maybe[]): (value: Maybe) => string {
  const largest = Math.max(0, ...values.map((value) => Math.abs(value ?? 0)));
  const digits = largest > 0 ? Math.min(12, Math.max(0, 2 - Math.floor(Math.log10(largest)))) : 0;
  return (value) => fixed(value, digits);
}

export const pValue = (p: number): string => (p >= 0.001 ? fixed(p, 3) : shown(p, { maximumSignificantDigits: 2 }));

export const range = (bounds: { low: number; high: number }, format: (value: number) => string): string =>
  `${format(bounds.low)} to ${format(bounds.high)}`;

const MAX_LABEL = 100;

/** A label that would fill the page is cut short. The CSV and the JSON keep it whole. */
export const clipped = (text: string): string =>
  text.length > MAX_LABEL ? `${text.slice(0, MAX_LABEL).replace(/[\ud800-\udbff]$/, "")}…` : text;

/** A user's text inside one of our sentences. */
export const quoted = (text: string): string => `“${clipped(text)}”`;

/** Every digit, for a number that someone may type in again, such as a threshold. */
export const exact = (value: Maybe): string => String(value ?? DASH).replace("-", "−");

export const counted = (total: number, noun: string, plural = `${noun}s`): string =>
  `${count(total)} ${total === 1 ? noun : plural}`;

let listFormat: Intl.ListFormat | undefined;
let timeFormat: Intl.DateTimeFormat | undefined;

export function listed(items: string[]): string {
  listFormat ??= new Intl.ListFormat("en-GB");
  return listFormat.format(items);
}

/** The letter of a multiple-choice option: A, B, C. */
export const letter = (at: number): string => String.fromCharCode(65 + at);

/** A date and a time, from milliseconds. */
export function timeOf(stamp: number): string {
  timeFormat ??= new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return Number.isNaN(new Date(stamp).getTime()) ? DASH : timeFormat.format(stamp);
}
