// Where a table comes from, and reading it.
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { check } from "../../api/option-schema.js";
import { READING } from "../../api/options.js";
import type { Table } from "../../api/types.js";
import { startCore } from "../../runtime/core-main-thread.js";
import { count } from "../../runtime/format-text.js";
import { startPage } from "../../runtime/page-module.js";
import { checkSize, openTable } from "../../runtime/remote-table.js";
import { hashFile } from "../../runtime/storage/encryption.js";
import { startCoreWorkers } from "../../runtime/worker-calls.js";
import type { Scorer } from "./project.js";
import { readingOf, type Settings } from "./settings.js";
import { applySteps, type Prepared, stepOptions, type Tables } from "./steps/apply-steps.js";
import { joinedIn } from "./steps/step.js";

export type Content = string | Uint8Array;

export type Joined = Tables["joined"];

export interface TableSource {
  name: string;
  credit?: string;
  /** Set if a probe has just made it. */
  scorer?: Scorer;
  /** Set if it was pasted or typed. */
  text?: string;
  /** For a derived table, the secret of the user's original file. */
  secret?: string | undefined;
  /** The second tables that were saved with it. */
  joined?: Joined | undefined;
  read(simulation?: string): Promise<Content>;
}

interface ParsedTable {
  source: TableSource;
  content: Content;
  fingerprint: string;
  /** Known only to those who have these bytes. */
  contentSecret: string;
  /** Where storage is shared, the table and its project are encrypted with this. */
  secret: string;
  /** Identifies the bytes and the parsing options. */
  fileKey: string;
  file: Table;
}

export interface LoadedTable extends ParsedTable, Prepared {
  /** Identifies the file, its steps and its columns' types. */
  key: string;
}

/** The file is read once, since it may change on disk afterwards. */
export function fileSource(file: File): TableSource {
  let bytes: Uint8Array | undefined;
  const read = async (): Promise<Uint8Array> => {
    checkSize(file.size);
    bytes ??= new Uint8Array(await file.arrayBuffer());
    return bytes;
  };
  return { name: file.name, read };
}

export const memorySource = (name: string, content: Content): TableSource => ({
  name,
  text: typeof content === "string" ? content : undefined,
  read: async () => content,
});

export const bytesOf = (content: Content): Uint8Array => (typeof content === "string" ? utf8ToBytes(content) : content);

export const contentOf = (bytes: Uint8Array, isPasted: boolean): Content =>
  isPasted ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes) : bytes;

/** Gets ready for a table while the user is still choosing one. A failure shows when that table is loaded. */
export async function prepareToLoad(): Promise<void> {
  await Promise.allSettled([startPage(), startCore(), startCoreWorkers()]);
  // The first number that a page formats loads the browser's locale data.
  count(0);
}

export async function loadTable(
  source: TableSource,
  settings: Settings,
  joined: Joined,
  signal: AbortSignal,
): Promise<LoadedTable> {
  await Promise.all([startPage(), startCore()]);
  const reading = check(READING, readingOf(settings));
  const content = await source.read(settings.simulation);
  const [{ table: file, preview }, { fingerprint, secret }] = await Promise.all([
    openTable(content, reading, signal),
    hashFile(bytesOf(content), signal),
  ]);
  try {
    signal.throwIfAborted();
    const { header, separator, encoding, sheet, names } = settings;
    const fileKey = JSON.stringify([
      fingerprint,
      header,
      separator,
      encoding,
      ...(sheet || names ? [sheet, names] : []),
    ]);
    const plain: LoadedTable = {
      source,
      content,
      fingerprint,
      contentSecret: secret,
      secret: source.secret ?? secret,
      fileKey,
      file,
      key: preparationKey({ fileKey }, {}, joined),
      steps: [],
      outcomes: [],
      table: file,
      preview,
    };
    const isPlain = plain.key === preparationKey(plain, settings, joined);
    return isPlain ? plain : await prepareTable(plain, settings, joined, signal);
  } catch (error) {
    file.dispose();
    throw error;
  }
}

export function preparationKey({ fileKey }: Pick<ParsedTable, "fileKey">, settings: Settings, joined: Joined): string {
  const { preparation: steps = [] } = settings;
  const isAtHand = joinedIn(steps).map((fingerprint) => joined.has(fingerprint));
  return JSON.stringify([fileKey, steps, stepOptions(settings), isAtHand]);
}

export async function prepareTable(
  loaded: LoadedTable,
  settings: Settings,
  joined: Joined,
  signal: AbortSignal,
): Promise<LoadedTable> {
  const prepared = await applySteps({ file: loaded.file, joined }, settings.preparation ?? [], settings, signal);
  return { ...loaded, ...prepared, key: preparationKey(loaded, settings, joined) };
}
