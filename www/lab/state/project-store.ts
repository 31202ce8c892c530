// The lab's work and tables in the browser's storage. A tab writes only under its own keys, so two never overwrite each other.

import { hashFile, lockOf } from "../../runtime/storage/encryption.js";
import { deleteFile, deleteFiles, loadFile, saveFile } from "../../runtime/storage/file-store.js";
import { holdSecret, IS_STORAGE_SHARED, releaseSecret } from "../../runtime/storage/keyring.js";
import { OldRecords } from "../../runtime/storage/old-databases.js";
import { Collection } from "../../runtime/storage/record-collection.js";
import { acrossReload, loadValue, saveValue } from "../../runtime/storage/web-storage.js";
import type { Work } from "./project.js";
import { bytesOf, type Content, contentOf, heldSource, type Loaded, type Source } from "./table-source.js";

export const randomId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** A reload keeps it. A duplicated tab gets another, though it inherits the session's storage. */
const TAB: string = acrossReload("tab", () => TAB) ?? randomId();

export interface Entry {
  key: string;
  /** Of the work, whichever tab holds it. */
  id: string;
  savedAt: number;
  /** Its table's name. */
  name: string;
  /** Of the user's own table. An example is not stored. */
  fingerprint: string | undefined;
  /** As JSON, with its version. */
  work: string;
  /** What the work and its table are encrypted under, if they are. */
  secret?: string | undefined;
}

export const keyOf = (id: string): string => `${TAB} ${id}`;

/** Several pieces of work share one copy. */
const tableName = (fingerprint = ""): string => `table/${fingerprint}`;

export class ProjectStore {
  readonly loaded: Promise<void>;
  readonly #works: Collection;

  constructor(onChange: () => void) {
    this.#works = new Collection("lab", onChange);
    this.loaded = this.#works.loaded.then(() => this.#migrate());
  }

  /** The latest first. */
  get entries(): Entry[] {
    return this.#works.list<Entry>("").map(({ value, secret }) => ({ ...value, secret }));
  }

  /** How many more there are, whose tables this tab has not been given. */
  get locked(): number {
    return this.#works.countLocked("");
  }

  save(entry: Entry, table: Pick<Loaded, "content" | "secret"> | undefined, isReading = false): void {
    const { entries } = this;
    const before = entries.find(({ key }) => key === entry.key);
    const sibling = entries.find(({ fingerprint }) => fingerprint && fingerprint === entry.fingerprint);
    const own = entry.fingerprint === undefined ? undefined : table;
    const secret = own?.secret ?? sibling?.secret ?? before?.secret;
    // There is nothing to encrypt it under until its table has been read.
    if (IS_STORAGE_SHARED && isReading && entry.fingerprint && !secret) return;
    if (own) holdSecret(own.secret, { hasFile: true });
    this.#works.under(secret).set(entry.key, entry);
    if (own) saveFile(tableName(entry.fingerprint), bytesOf(own.content), secret);
    if (before && lockOf(before.secret) !== lockOf(secret)) this.delete(before);
    else if (before && before.fingerprint !== entry.fingerprint) this.#deleteTableIfUnused(before);
  }

  async delete(entry: Entry): Promise<void> {
    await Promise.all([this.#works.under(entry.secret).delete(entry.key), this.#deleteTableIfUnused(entry)]);
  }

  async #deleteTableIfUnused({ fingerprint, secret }: Entry): Promise<void> {
    const users = this.entries.filter((other) => other.secret === secret);
    if (fingerprint && !users.some((other) => other.fingerprint === fingerprint))
      await deleteFile(tableName(fingerprint), secret);
  }

  async sourceOf({ name, fingerprint, isPasted }: NonNullable<Work["table"]>): Promise<Source | undefined> {
    const { secret } = this.entries.find((entry) => entry.fingerprint === fingerprint && entry.secret) ?? {};
    const bytes = await loadFile(tableName(fingerprint), secret);
    return bytes && { ...heldSource(name, contentOf(bytes, isPasted)), secret };
  }

  /** Of every tab, and under any secret. */
  async clear(): Promise<void> {
    for (const { secret } of this.entries) if (secret) releaseSecret(secret);
    await Promise.all([this.#works.clear(), deleteFiles(tableName())]);
  }

  async #migrate(): Promise<void> {
    const [works, tables] = await Promise.all([OldRecords.read("works"), OldRecords.read("tables")]);
    const secrets = new Map<string | undefined, string>();
    const entries = [...works.takeAll<Entry>(), ...(loadValue<Entry[]>("sessionStorage", "unstored") ?? [])];
    for (const fingerprint of tables.keys()) {
      const content = tables.take(fingerprint) as Content;
      const users = entries.filter((entry) => entry.fingerprint === fingerprint);
      if (users.length === 0) continue;
      const { secret } = await hashFile(bytesOf(content));
      // No file of the user's gives the bytes of a pasted or a joined table.
      holdSecret(secret, { hasFile: typeof content !== "string" && !users[0]?.work.includes('"joins":[{') });
      secrets.set(fingerprint, secret);
      await saveFile(tableName(fingerprint), bytesOf(content), secret);
    }
    for (const entry of entries)
      this.#works.under(secrets.get(entry.fingerprint)).merge(entry.key, entry, entry.savedAt);
    if (entries.length > 0) saveValue("sessionStorage", "unstored", []);
    works.finish().then(() => tables.finish());
  }
}
