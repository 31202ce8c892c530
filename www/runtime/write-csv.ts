/** How a text starts that a spreadsheet would run as a formula. An apostrophe in front prevents that. */
const FORMULA = /^[=+\-@\t\r]/;

/** A text as it was before `toCsv` wrote it. */
export const withoutApostrophe = (text: string): string =>
  text.startsWith("'") && FORMULA.test(text.slice(1)) ? text.slice(1) : text;

const cell = (value: string | number | null | undefined): string =>
  typeof value === "string" ? `"${value.replace(FORMULA, "'$&").replaceAll('"', '""')}"` : String(value ?? "");

/** The byte order mark tells Excel that this is UTF-8. */
export const toCsv = (rows: (string | number | null | undefined)[][]): string =>
  `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
