// Reading tables, joining them, and writing them out.
import { convert } from "../runtime/files/convert.js";
import { isHandle, open, openTable, payloadOf, withTable } from "../runtime/remote-table.js";
import { checkTableCall } from "./check-table-options.js";
import { check, type Given } from "./option-schema.js";
import { JOIN, PREPARATION, READ_TABLE, TO_CSV } from "./options.js";
import { reportWhenDone } from "./progress.js";
import type { Csv, ReadOptions, Table } from "./types.js";

export interface JoinOptions extends Given<typeof JOIN> {}

export interface CsvOptions extends Given<typeof TO_CSV> {}

/** Parses a table once, for use in any number of calls. */
export async function readTable(csv: string | Uint8Array, options?: ReadOptions): Promise<Table> {
  const { signal, onProgress, ...reading } = check(READ_TABLE, options);
  const { table } = await reportWhenDone(onProgress, openTable(csv, reading, signal));
  return table;
}

/** Every row of `left`, with the columns of `right` beside it. Its warnings say how many rows found no partner. */
export async function join(left: Csv, right: Csv, options?: JoinOptions): Promise<Table> {
  const { on = [], signal, onProgress } = checkTableCall(JOIN, options);
  const file = isHandle(right) ? undefined : await convert(payloadOf(right), {}, signal);
  const partner = file?.payload ?? (await withTable(right, (table) => table.call("csv", [{}, false], signal)));
  const isWritten = !file || file.reading.header !== undefined;
  const joined = withTable(left, (table) => open(table.adding([{ partner, isWritten, on }]), signal));
  const { table } = await reportWhenDone(onProgress, joined);
  return table;
}

export interface NewColumns {
  add?: CsvOptions["add"];
  /** For some of those columns, the labels that are written for 0 and for 1. */
  labels?: Record<string, [string, string]>;
}

/** The table as CSV text: prepared, and with any new columns of numbers. No spreadsheet will run a label as a formula. */
export const toCsv = (csv: Csv, options?: CsvOptions): Promise<string> => toLabelledCsv(csv, options);

export async function toLabelledCsv(
  csv: Csv,
  options?: CsvOptions,
  labels: NewColumns["labels"] = {},
): Promise<string> {
  const { add = [], signal, onProgress, ...preparation } = checkTableCall(TO_CSV, options);
  const text = withTable(csv, async (table) => {
    // A step must not replace one of these by making a column of its name.
    const names: string[] = [];
    for (const [name] of add) names.push(await table.call("freeName", [name, preparation], signal));
    const additions = add.map(([, values], at) => ({ name: names[at] as string, values }));
    const merges = add.flatMap(([name], at) => {
      const codes = labels[name]?.map((label, code) => [label, code]);
      return codes ? [{ merge: { [names[at] as string]: Object.fromEntries(codes) } }] : [];
    });
    const prepare = [...(preparation.prepare ?? []), ...(check(PREPARATION, { prepare: merges }).prepare ?? [])];
    const whole = add.length > 0 ? table.adding(additions) : table;
    try {
      return await whole.call("csv", [{ ...preparation, prepare }, true], signal);
    } finally {
      if (whole !== table) whole.release();
    }
  });
  return reportWhenDone(onProgress, text);
}
