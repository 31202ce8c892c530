// Drafts, answers and marks, kept in this browser. Each small thing is a record of its own, so two tabs that change
// different things do not overwrite each other.
import { type IDBPDatabase, openDB } from "idb";

const STORE = "records";

/** Async, since a browser that refuses storage throws at once. */
const openStore = async (): Promise<IDBPDatabase> =>
  openDB("evenhand-teaching", 1, { upgrade: (database) => void database.createObjectStore(STORE) });

let opening: Promise<IDBPDatabase> | undefined;

/** The records whose keys start with one name. */
export class Records {
  /** Whether the browser has failed to keep or give something. */
  isFailing = false;
  readonly #prefix: string;
  readonly #onFailure: () => void;

  constructor(name: string, onFailure: () => void) {
    this.#prefix = `${name}/`;
    this.#onFailure = onFailure;
  }

  async #attempt<T>(use: (database: IDBPDatabase) => Promise<T>): Promise<T | undefined> {
    try {
      opening ??= openStore();
      return await use(await opening);
    } catch {
      this.isFailing = true;
      this.#onFailure();
      return undefined;
    }
  }

  #under(folder: string): IDBKeyRange {
    return IDBKeyRange.bound(this.#prefix + folder, `${this.#prefix}${folder}\uffff`);
  }

  get<T>(key: string): Promise<T | undefined> {
    return this.#attempt((database) => database.get(STORE, this.#prefix + key));
  }

  /** Those whose keys start with `folder`. */
  async all<T>(folder: string): Promise<T[]> {
    return (await this.#attempt((database) => database.getAll(STORE, this.#under(folder)))) ?? [];
  }

  async put(key: string, value: unknown): Promise<void> {
    await this.#attempt(async (database) => {
      const transaction = database.transaction(STORE, "readwrite");
      const writing = transaction.store.put(value, this.#prefix + key);
      // At once, so that it is not lost to a reload in the next moment.
      transaction.commit();
      await Promise.all([writing, transaction.done]);
    });
  }

  async forget(folder = ""): Promise<void> {
    await this.#attempt((database) => database.delete(STORE, this.#under(folder)));
  }
}
