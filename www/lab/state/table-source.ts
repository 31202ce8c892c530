// Where a table comes from, and reading it.
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { check, pick, without } from "../../api/declaration.js";
import { PREPARATION, READING } from "../../api/options.js";
import type { Table } from "../../api/types.js";
import { startCore } from "../../runtime/core.js";
import type { Preview } from "../../runtime/generated/types.js";
import { startPage } from "../../runtime/page-module.js";
import { hashFile } from "../../runtime/storage/encryption.js";
import { checkSize, openTable, withTable } from "../../runtime/table.js";
import { isPassing } from "../../ui/job.js";
import { readingOf, type Settings, STEPS } from "./settings.js";
import { withScores } from "./trained-scores.js";

export type Content = string | Uint8Array;

export interface Source {
  name: string;
  credit?: string;
  /** If it was pasted or typed. */
  text?: string;
  /** Of the user's file that it was made from, if it is not that file itself. */
  secret?: string | undefined;
  read(): Promise<Content>;
}

interface Read {
  source: Source;
  content: Content;
  fingerprint: string;
  /** Where storage is shared, the table and the work on it are encrypted under this. */
  secret: string;
  /** The same for the same bytes, read in the same way. */
  fileKey: string;
  file: Table;
}

export interface Loaded extends Read {
  /** The same for the same file with the same models' scores. */
  key: string;
  /** The file with those scores. Each call that takes it prepares it again. */
  table: Table;
  /** Of that table, once it is prepared. */
  preview: Preview;
  /** The same before its rows are filtered and its labels merged. */
  unfiltered: Preview;
  /** Why the steps and the scores could not be applied, if so. The table is then as it was read. */
  fault?: Error;
}

/** The file is read once, since it may change on disk afterwards. */
export function fileSource(file: File): Source {
  let bytes: Uint8Array | undefined;
  const read = async (): Promise<Uint8Array> => {
    checkSize(file.size);
    bytes ??= new Uint8Array(await file.arrayBuffer());
    return bytes;
  };
  return { name: file.name, read };
}

export const heldSource = (name: string, content: Content): Source => ({
  name,
  text: typeof content === "string" ? content : undefined,
  read: async () => content,
});

export const bytesOf = (content: Content): Uint8Array => (typeof content === "string" ? utf8ToBytes(content) : content);

export const contentOf = (bytes: Uint8Array, isPasted: boolean): Content =>
  isPasted ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes) : bytes;

export async function load(source: Source, settings: Settings, signal: AbortSignal): Promise<Loaded> {
  await Promise.all([startPage(), startCore()]);
  const reading = check(READING, readingOf(settings));
  const content = await source.read();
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
    const plain: Loaded = {
      source,
      content,
      fingerprint,
      secret: source.secret ?? secret,
      fileKey,
      file,
      key: fileKey,
      table: file,
      preview,
      unfiltered: preview,
    };
    if (STEPS.every((step) => settings[step] === undefined)) return plain;
    return await prepared(plain, settings, signal).catch((fault: Error) => {
      if (signal.aborted || isPassing(fault)) throw fault;
      return { ...plain, fault };
    });
  } catch (error) {
    file.dispose();
    throw error;
  }
}

export async function prepared(loaded: Loaded, settings: Settings, signal: AbortSignal): Promise<Loaded> {
  const { fault: _earlier, ...read } = loaded;
  const recipes = settings.trained ?? [];
  const key = recipes.length > 0 ? JSON.stringify([read.fileKey, recipes]) : read.fileKey;
  const table = key === loaded.key ? loaded.table : await withScores(read.file, recipes, signal);
  const steps = check(PREPARATION, pick(PREPARATION, settings));
  const look = (some: typeof steps): Promise<Preview> =>
    withTable(table, (remote) => remote.call("preview", [some], signal));
  const preview = await look(steps);
  const unfiltered = steps.where || steps.merge ? await look(without(steps, "where", "merge")) : preview;
  return { ...read, key, table, preview, unfiltered };
}

/** Frees whatever of it the `next` does not share. */
export function release({ file, table }: Loaded, next?: Loaded): void {
  for (const own of [file, table]) if (own !== next?.file && own !== next?.table) own.dispose();
}
