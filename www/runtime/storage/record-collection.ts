// Small JSON records, held in memory and in step with the database and other tabs. Each field that a user edits is a
// record of its own, so two tabs that change different fields overwrite nothing.
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { type Change, deleteRows, isLater, onStorageChange, type Row, readRows, writeRow } from "./database.js";
import { cipherFor, secretId, secretInUse } from "./encryption.js";
import { heldSecrets } from "./keyring.js";

export interface Stored<T> {
  name: string;
  value: T;
  /** When it was written. */
  stamp: number;
  /** What it is encrypted under, if it is. */
  secret: string | undefined;
}

/** The records of a collection that are under one secret. */
export interface Records {
  get<T>(name: string): Stored<T> | undefined;
  list<T>(prefix: string): Stored<T>[];
  /** An edit, which replaces the record. Returns its stamp. */
  set(name: string, value: unknown): number;
  /** A value from a file, which replaces the record only if it is later. */
  merge(name: string, value: unknown, stamp: number): void;
  delete(name: string): Promise<void>;
  clear(): Promise<void>;
}

const decoded = new WeakMap<Row, unknown>();

/** `undefined` if the row is damaged. */
function decode(key: string, row: Row, secret: string | undefined): unknown {
  if (decoded.has(row)) return decoded.get(row);
  try {
    const text = row.data as string;
    const plain = secret ? new TextDecoder().decode(cipherFor(secret, key).decrypt(fromBase64(text))) : text;
    decoded.set(row, JSON.parse(plain));
  } catch {
    decoded.set(row, undefined);
  }
  return decoded.get(row);
}

/** Keys are `COLLECTION|LOCK|NAME|`. The last bar keeps one name from being the prefix of another. */
export class Collection {
  readonly loaded: Promise<void>;
  readonly #prefix: string;
  readonly #onChange: () => void;
  readonly #rows = new Map<string, Row>();
  readonly #closing = new AbortController();

  constructor(name: string, onChange: () => void) {
    const { signal } = this.#closing;
    this.#prefix = `${name}|`;
    this.#onChange = onChange;
    signal.onabort = onStorageChange((change) => this.#apply(change));
    // A browser may withhold messages from a tab that it has suspended.
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh(), { signal });
    this.loaded = this.refresh();
  }

  async refresh(): Promise<void> {
    const deleted: string[] = [];
    const stop = onStorageChange((change) => change && "deleted" in change && deleted.push(change.deleted));
    const rows = await readRows(this.#prefix).finally(stop);
    for (const [key, row] of rows) if (!deleted.some((prefix) => key.startsWith(prefix))) this.#take(key, row);
    this.#onChange();
  }

  close(): void {
    this.#closing.abort();
  }

  #take(key: string, row: Row): void {
    if (isLater(row, this.#rows.get(key))) this.#rows.set(key, row);
  }

  #apply(change: Change | undefined): void {
    if (change && "row" in change) {
      if (!change.key.startsWith(this.#prefix)) return;
      this.#take(change.key, change.row);
    } else if (change) for (const key of this.#rows.keys()) if (key.startsWith(change.deleted)) this.#rows.delete(key);
    this.#onChange();
  }

  /** Those under `prefix` that this tab can read, and how many it cannot. The latest first. */
  #scan<T>(prefix: string, secrets: (string | undefined)[]): { found: Stored<T>[]; locked: number } {
    const byLock = new Map(secrets.map((secret) => [secretId(secret), secretInUse(secret)]));
    const found: Stored<T>[] = [];
    let locked = 0;
    for (const [key, row] of this.#rows) {
      const nameAt = key.indexOf("|", this.#prefix.length) + 1;
      if (!key.startsWith(prefix, nameAt)) continue;
      const [lock, name] = [key.slice(this.#prefix.length, nameAt - 1), key.slice(nameAt, key.indexOf("|", nameAt))];
      const secret = byLock.get(lock);
      const value = byLock.has(lock) ? (decode(key, row, secret) as T | undefined) : void locked++;
      if (value !== undefined) found.push({ name, value, stamp: row.stamp, secret });
    }
    return { found: found.sort((a, b) => b.stamp - a.stamp), locked };
  }

  /** Under every secret that this tab holds. The latest first. */
  list<T>(prefix: string): Stored<T>[] {
    return this.#scan<T>(prefix, [undefined, ...heldSecrets()]).found;
  }

  countLocked(prefix: string): number {
    return this.#scan(prefix, [undefined, ...heldSecrets()]).locked;
  }

  /** With no secret, or where no other page can read the storage, records are stored as they are. */
  under(given: string | undefined, folder = ""): Records {
    const secret = secretInUse(given);
    const prefix = `${this.#prefix}${secretId(secret)}|${folder}`;
    const keyOf = (name: string): string => `${prefix}${name}|`;
    const stampOf = (name: string): number => this.#rows.get(keyOf(name))?.stamp ?? -1;
    const write = (name: string, value: unknown, stamp: number): number => {
      const key = keyOf(name);
      const text = JSON.stringify(value);
      const row = { stamp, data: secret ? toBase64(cipherFor(secret, key).encrypt(utf8ToBytes(text))) : text };
      // It is about to be read back, and decrypting takes as long again.
      if (secret && text !== undefined) decoded.set(row, JSON.parse(text));
      writeRow(key, row);
      return stamp;
    };
    return {
      get: <T>(name: string) => {
        const row = this.#rows.get(keyOf(name));
        const value = row && (decode(keyOf(name), row, secret) as T | undefined);
        return value === undefined ? undefined : { name, value, stamp: stampOf(name), secret };
      },
      list: <T>(start: string) =>
        this.#scan<T>(folder + start, [secret]).found.map((one) => ({ ...one, name: one.name.slice(folder.length) })),
      // Later than what it replaces, even if that came from a computer whose clock is ahead.
      set: (name, value) => write(name, value, Math.max(Date.now(), stampOf(name) + 1)),
      merge: (name, value, stamp) => void (stamp > stampOf(name) && write(name, value, stamp)),
      delete: (name) => deleteRows(keyOf(name)),
      clear: () => deleteRows(prefix),
    };
  }

  /** Every record, under any secret. */
  clear(): Promise<void> {
    return deleteRows(this.#prefix);
  }
}
