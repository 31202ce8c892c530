// A text file's bytes as text, in a worker. Workbooks and Parquet have become text before, in files/convert.ts.
import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { optionError } from "./error.js";
import { unpacked } from "./files/gunzip.js";
import type { Payload } from "./worker-protocol.js";

export interface Unpacking {
  encoding?: string;
  sheet?: string | number;
}

/** Letters before U+0300, the first combining mark, are in normal form already. */
const normalised = (text: string): string => (/[\u0300-\uffff]/.test(text) ? text.normalize() : text);

export async function textOf(payload: Payload, { encoding, sheet }: Unpacking = {}): Promise<string> {
  if (sheet !== undefined) throw optionError("sheet", "is only for a workbook: an .xlsx, .xls or .ods file.");
  if (typeof payload === "string") return normalised(payload);
  const content = unpacked(payload);
  const decoder = new TextDecoder(getBOMEncoding(content) ?? encoding);
  // As a stream, since Node 20 otherwise takes windows-1252 for ISO 8859-1, and loses letters such as Š.
  return normalised(decoder.decode(content, { stream: true }) + decoder.decode());
}
