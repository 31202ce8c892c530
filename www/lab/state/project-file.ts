// The work inside a report or a JSON file, and taking it out again.
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import * as v from "valibot";
import { jsonInPage, UNREADABLE } from "../../formats/envelope.js";
import { readWork, type Work, writeWork } from "./project.js";
import { bytesOf, type Content, contentOf, heldSource, type Source } from "./table-source.js";

/** The id of the element in a report that holds the work. */
export const WORK_ELEMENT = "evenhand-work";

/** Enough of a file to tell whether the lab wrote it. */
const OPENING_BYTES = 200;

const SAVED = v.object({
  format: v.optional(v.literal(1)),
  settings: v.optional(v.unknown()),
  work: v.optional(v.unknown()),
  rows: v.optional(v.string()),
});

export interface Saved {
  work: object;
  /** The table's bytes, gzipped and in base64. */
  rows?: string;
}

export interface Reopened {
  work: Work;
  source: Source | undefined;
}

async function piped(bytes: Uint8Array, through: GenericTransformStream): Promise<Uint8Array<ArrayBuffer>> {
  const stream = new Blob([bytes as Uint8Array<ArrayBuffer>]).stream().pipeThrough(through);
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export async function toSaved(work: Work, content: Content | undefined): Promise<Saved> {
  const rows = content && toBase64(await piped(bytesOf(content), new CompressionStream("gzip")));
  return { work: writeWork(work), rows };
}

async function fromSaved(given: unknown): Promise<Reopened> {
  const saved = v.parse(SAVED, given);
  const work = readWork(saved.work ?? { version: saved.format && 0, settings: saved.settings });
  if (saved.rows === undefined || !work.table) return { work, source: undefined };
  const bytes = await piped(fromBase64(saved.rows), new DecompressionStream("gzip"));
  return { work, source: heldSource(work.table.name, contentOf(bytes, work.table.isPasted)) };
}

export const isPage = async (file: File): Promise<boolean> =>
  /^\s*<!doctype html/i.test(await file.slice(0, OPENING_BYTES).text());

/** Nothing if the file is no report and none of the lab's JSON, and so may be a table. Throws if it cannot be opened. */
export async function reopen(file: File): Promise<Reopened | undefined> {
  const opening = await file.slice(0, OPENING_BYTES).text();
  const isJson = /^\s*\{.*"(format|evenhand)"\s*:/s.test(opening);
  if (!isJson && !(await isPage(file))) return undefined;
  const text = await file.text();
  const json = isJson ? text : jsonInPage(text, WORK_ELEMENT);
  if (!json) throw new Error("It is a web page with no work in it. Bring a table, or the results as JSON.");
  try {
    return await fromSaved(JSON.parse(json));
  } catch {
    throw new Error(UNREADABLE);
  }
}
