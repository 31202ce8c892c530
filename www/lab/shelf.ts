// Work kept on this device, in IndexedDB. A tab writes only under its own keys, so two never overwrite each other.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { acrossReload, keep } from "../storage.js";
import type { Content } from "./source.js";

export const DAYS_KEPT = 7;
const DAY = 24 * 60 * 60 * 1000;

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
  /** Of the user's own table. An example needs no keeping. */
  fingerprint: string | undefined;
  /** As JSON, with its version. */
  work: string;
}

interface Stores extends DBSchema {
  works: { key: string; value: Entry };
  /** By fingerprint, so that several pieces of work share one copy. */
  tables: { key: string; value: Content };
}

export const keyOf = (id: string): string => `${TAB} ${id}`;

const isLive = ({ savedAt }: Entry): boolean => Date.now() - savedAt < DAYS_KEPT * DAY;

/** Async, since a browser that refuses storage throws at once. */
const openStores = async (): Promise<IDBPDatabase<Stores>> =>
  openDB<Stores>("evenhand-lab", 1, {
    upgrade(stores) {
      stores.createObjectStore("works", { keyPath: "key" });
      stores.createObjectStore("tables");
    },
  });

export class Shelf {
  /** Why the last thing could not be kept. */
  trouble: "refused" | "full" | undefined;
  readonly #stores = openStores();
  readonly #onChange: () => void;
  #stored: Entry[] = [];
  /** What the browser has not taken, or not yet. A reload keeps the work, but not its table. */
  readonly #unstored = new Map<string, { entry: Entry; content: Content | undefined }>();
  /** Fingerprints of tables that are not offered again at every keystroke. */
  readonly #tooLarge = new Set<string>();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
    // Chromium can go on counting a refused table against the quota, and then refuses the smallest work too.
    const carried = acrossReload("unstored", () => this.#unstoredEntries) ?? [];
    for (const entry of carried.filter(isLive)) this.#unstored.set(entry.key, { entry, content: undefined });
    // So that no copy outlasts `clear`, or comes back in place of later work.
    keep("sessionStorage", "unstored", []);
  }

  get #unstoredEntries(): Entry[] {
    return Array.from(this.#unstored.values(), ({ entry }) => entry);
  }

  /** The latest first. */
  get entries(): Entry[] {
    const stored = this.#stored.filter(({ key }) => !this.#unstored.has(key));
    return [...stored, ...this.#unstoredEntries].sort((a, b) => b.savedAt - a.savedAt);
  }

  async #attempt<T>(use: (stores: IDBPDatabase<Stores>) => Promise<T>): Promise<T | undefined> {
    try {
      return await use(await this.#stores);
    } catch (error) {
      this.trouble = (error as Error | null)?.name === "QuotaExceededError" ? "full" : "refused";
      return undefined;
    } finally {
      this.#onChange();
    }
  }

  /** Removes what has expired, and tables that no work uses, and then looks at what is left. */
  async tidy(): Promise<void> {
    await this.#attempt(async (stores) => {
      const transaction = stores.transaction(["works", "tables"], "readwrite");
      const works = transaction.objectStore("works");
      const tables = transaction.objectStore("tables");
      const sweep = async (): Promise<void> => {
        const [all, fingerprints] = await Promise.all([works.getAll(), tables.getAllKeys()]);
        const live = all.filter(isLive);
        const expired = all.filter((entry) => !live.includes(entry));
        const unused = fingerprints.filter((key) => !live.some(({ fingerprint }) => fingerprint === key));
        this.#stored = live;
        await Promise.all([...expired.map(({ key }) => works.delete(key)), ...unused.map((key) => tables.delete(key))]);
      };
      await Promise.all([sweep(), transaction.done]);
    });
  }

  /** The `content` may be left out while it is being read again. */
  async keep(entry: Entry, content: Content | undefined): Promise<void> {
    const held = { entry, content: content ?? this.#heldContent(entry.fingerprint) };
    this.#unstored.set(entry.key, held);
    await this.#attempt(async (stores) => {
      const transaction = stores.transaction("works", "readwrite");
      const writing = transaction.store.put(entry);
      // At once, so that it is not lost to a reload in the next moment.
      transaction.commit();
      await Promise.all([writing, transaction.done, this.#keepTable(stores, entry, content)]);
      this.trouble = this.#tooLarge.has(entry.fingerprint ?? "") ? "full" : undefined;
      if (this.trouble || this.#unstored.get(entry.key) !== held) return;
      this.#stored = [entry, ...this.#stored.filter(({ key }) => key !== entry.key)];
      this.#unstored.delete(entry.key);
    });
  }

  /** Apart from the work, so that answers are kept even where there is no room for the table. */
  async #keepTable(stores: IDBPDatabase<Stores>, { fingerprint }: Entry, content: Content | undefined): Promise<void> {
    if (fingerprint === undefined || content === undefined || this.#tooLarge.has(fingerprint)) return;
    const transaction = stores.transaction("tables", "readwrite");
    const addIfNew = async (): Promise<boolean> => {
      if (await transaction.store.getKey(fingerprint)) return false;
      await transaction.store.put(content, fingerprint);
      return true;
    };
    try {
      const [isNew] = await Promise.all([addIfNew(), transaction.done]);
      if (isNew) await this.tidy();
    } catch (error) {
      this.#tooLarge.add(fingerprint);
      throw error;
    }
  }

  #heldContent(fingerprint: string | undefined): Content | undefined {
    return [...this.#unstored.values()].find(({ entry, content }) => content && entry.fingerprint === fingerprint)
      ?.content;
  }

  async contentOf(fingerprint: string): Promise<Content | undefined> {
    return this.#heldContent(fingerprint) ?? this.#attempt((stores) => stores.get("tables", fingerprint));
  }

  /** Of every tab. */
  async clear(): Promise<void> {
    this.#unstored.clear();
    this.#tooLarge.clear();
    await this.#attempt((stores) => Promise.all([stores.clear("works"), stores.clear("tables")]));
    await this.tidy();
  }
}
