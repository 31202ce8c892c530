// The Markdown source that an editor has open. It is stored as it changes, with its history, and every tab shows the same.
// Opening a file or starting afresh makes another draft, so nothing is written over.
import type { Files } from "../../formats/course/attachments.js";
import type { MarkdownSource } from "../../formats/course/course-file.js";
import { onStorageChange } from "../../runtime/storage/database.js";
import { newSecret } from "../../runtime/storage/encryption.js";
import { IS_STORAGE_SHARED } from "../../runtime/storage/keyring.js";
import type { Records } from "../../runtime/storage/record-collection.js";
import { acrossReload } from "../../runtime/storage/web-storage.js";
import { type DraftInfo, DraftStore, type FileIds, type ListedDraft, type Snapshot } from "./draft-store.js";

const MAX_UNDO_STEPS = 50;

/** `base` is the stamp of the text that it was typed over. */
interface Text {
  text: string;
  base?: number;
}

export interface DraftOptions {
  kind: "course" | "homework";
  /** What is shown until there is a draft. */
  first: MarkdownSource;
  /** A hash of `first`, if that is the saved course which this page holds. */
  origin?: string | undefined;
  migrate(store: DraftStore): Promise<void>;
}

export class Draft implements MarkdownSource {
  markdown: string;
  files: Files;
  /** Until its records and files have been read. */
  isLoading = true;
  /** Whether another tab's text has replaced what was typed here at the same moment. Undo brings that back. */
  hasConflict = false;
  readonly store: DraftStore;
  readonly #options: DraftOptions;
  readonly #onChange: () => void;
  #info: DraftInfo;
  /** The stamps of the text on show, and of the last that was typed here. */
  #stamps = { shown: 0, typed: 0 };
  /** The stored list that `files` was read from. Files that are encrypted may be missing from `files`. */
  #fileIds: FileIds = [];
  /** Changes to files wait for their hashes, and so are made in turn. */
  #fileQueue: Promise<unknown> = Promise.resolve();
  #filesBusy = 0;
  #isTyping = false;
  #isWriting = false;

  constructor(options: DraftOptions, onChange: () => void) {
    const { kind, first, origin } = options;
    this.markdown = first.markdown;
    this.files = first.files;
    this.#options = options;
    this.#onChange = onChange;
    this.#info = this.#newInfo({ origin });
    this.store = new DraftStore(kind, () => this.#follow());
    // A file can arrive after the list that names it.
    onStorageChange((change) => change && "key" in change && typeof change.row.data !== "string" && this.#readFiles());
    this.#load(acrossReload(`draft-${kind}-${origin ?? ""}`, () => this.#info.id));
  }

  get info(): DraftInfo {
    return this.#info;
  }

  get isStored(): boolean {
    return this.store.has(this.#info);
  }

  /** The one that was last changed comes first. */
  get others(): ListedDraft[] {
    return this.store.listed.filter(({ id }) => id !== this.#info.id);
  }

  get #records(): Records {
    return this.store.recordsOf(this.#info);
  }

  #newInfo(given: Partial<DraftInfo>): DraftInfo {
    const secret = given.secret ?? (this.#options.kind === "homework" ? newSecret() : undefined);
    return { ...given, id: newSecret(), secret };
  }

  async #load(wanted: string | undefined): Promise<void> {
    await this.store.collection.loaded;
    await this.#options.migrate(this.store);
    const found = this.store.listed.find(({ id }) => id === wanted);
    if (found) this.#show(found);
    this.#follow(true);
    await this.#fileQueue;
    this.isLoading = false;
    this.#follow();
  }

  #show({ id, secret, previous, origin }: DraftInfo): void {
    this.#info = { id, secret, previous, origin };
    this.#stamps = { shown: -1, typed: 0 };
    this.#isTyping = false;
    this.hasConflict = false;
    this.#readFiles(true);
  }

  /** Applies changes from other tabs. */
  #follow(isFirst = false): void {
    if (this.#isWriting || (this.isLoading && !isFirst)) return;
    const [latest] = this.#options.origin || this.isStored ? [] : this.store.listed;
    if (latest) this.#show(latest);
    const stored = this.#records.get<Text>("markdown");
    if (stored && (stored.stamp !== this.#stamps.shown || stored.value.text !== this.markdown)) {
      const isConflict = (stored.value.base ?? Infinity) < this.#stamps.typed && stored.value.text !== this.markdown;
      if (isConflict) this.#write(() => this.#remember());
      this.hasConflict ||= isConflict;
      this.markdown = stored.value.text;
      this.#stamps = { shown: stored.stamp, typed: 0 };
      this.#isTyping = false;
    }
    if (stored && String(this.#storedFileIds) !== String(this.#fileIds)) this.#readFiles();
    this.#onChange();
  }

  get #storedFileIds(): FileIds {
    return this.#records.get<FileIds>("files")?.value ?? [];
  }

  #inTurn(step: () => Promise<void>): void {
    this.#filesBusy++;
    this.#fileQueue = this.#fileQueue.then(step).finally(() => {
      this.#filesBusy--;
      this.#onChange();
    });
  }

  /** Whether `files` is about to change, or to be stored. */
  get isBusy(): boolean {
    return this.#filesBusy > 0;
  }

  /** The names of its stored files that this tab cannot decrypt. */
  get lockedFiles(): string[] {
    return IS_STORAGE_SHARED ? this.#fileIds.flatMap(([name]) => (this.files.has(name) ? [] : name)) : [];
  }

  /** Waits until it is not busy. */
  async settled(): Promise<void> {
    while (this.isBusy) await this.#fileQueue;
  }

  #readFiles(isAnotherDraft = false): void {
    const info = this.#info;
    this.#inTurn(async () => {
      const { files } = this;
      const ids = this.#storedFileIds;
      const isCurrent = String(ids) === String(this.#fileIds) && ids.every(([name]) => files.has(name));
      if (info !== this.#info || !this.isStored || (isCurrent && !isAnotherDraft)) return;
      const held = new Map(isAnotherDraft ? [] : this.#fileIds.map(([name, id]) => [id, files.get(name)]));
      const read = new Map<string, Uint8Array>();
      for (const [name, id] of ids) {
        const bytes = held.get(id) ?? (await this.store.loadFile(info, [name, id]));
        if (bytes) read.set(name, bytes);
      }
      if (info !== this.#info || files !== this.files) return;
      this.files = read;
      this.#fileIds = ids;
    });
  }

  /** A file that this tab cannot decrypt stays in the list. */
  #writeFiles(files: Files): void {
    const info = this.#info;
    const records = this.#records;
    const unread = this.#fileIds.filter(([name]) => !this.files.has(name));
    this.files = files;
    this.#inTurn(async () => {
      const saved = await this.store.saveFiles(info, files);
      const ids = [...new Map([...unread, ...saved])];
      if (info === this.#info) this.#fileIds = ids;
      records.set("files", ids);
    });
  }

  #write(write: () => void): void {
    this.#isWriting = true;
    if (!this.isStored) {
      this.store.create(this.#info);
      this.#writeText(this.markdown);
      if (this.files.size > 0) this.#writeFiles(this.files);
    }
    write();
    this.#isWriting = false;
    this.#onChange();
  }

  #writeText(text: string): void {
    const stamp = this.#records.set("markdown", { text, base: this.#stamps.shown } satisfies Text);
    this.markdown = text;
    this.#stamps = { shown: stamp, typed: stamp };
  }

  /** Adds what is on show to the history. */
  #remember(markdown = this.markdown): void {
    const info = this.#info;
    const records = this.#records;
    const [latest] = records.list("history/");
    const name = `history/${newSecret()}`;
    const stamp = Math.max(Date.now(), (latest?.stamp ?? 0) + 1);
    const write = (at: number): void =>
      records.merge(name, { markdown, files: records.get<FileIds>("files")?.value ?? [] } satisfies Snapshot, at);
    write(stamp - 0.5);
    // Again, once the files that are on show have their ids.
    if (this.isBusy) this.#inTurn(async () => void (records.get(name) && write(stamp)));
    const expired = records.list("history/").slice(MAX_UNDO_STEPS);
    if (expired.length > 0)
      this.store.withCleanUp(info, () => Promise.all(expired.map(({ name }) => records.delete(name))));
  }

  /** A run of typing is one change. */
  type(markdown: string): void {
    if (this.#isTyping) this.#write(() => this.#writeText(markdown));
    else this.change({ markdown });
    this.#isTyping = true;
  }

  change({ markdown = this.markdown, files = this.files }: Partial<MarkdownSource>): void {
    this.#isTyping = false;
    this.hasConflict = false;
    this.#write(() => {
      this.#remember();
      this.#writeText(markdown);
      if (files !== this.files) this.#writeFiles(files);
    });
  }

  /** What else goes with the draft, such as a roster. */
  detail<T>(name: string): T | undefined {
    return this.#records.get<T>(name)?.value;
  }

  setDetail(name: string, value: unknown): void {
    this.#write(() => this.#records.set(name, value));
  }

  /** Goes on in a new draft. Homework gets a new secret unless one is given. */
  open({ markdown: given, files }: MarkdownSource, secret?: string, details: object = {}): void {
    const markdown = given.replace(/\r\n?/g, "\n");
    // So that Undo finds the saved course, with its files.
    if (this.#info.origin) this.#write(() => {});
    const previous = this.isStored ? this.#info.id : undefined;
    const blank = this.markdown;
    this.#info = this.#newInfo({ secret, previous });
    this.#stamps = { shown: 0, typed: 0 };
    this.#fileIds = [];
    this.#isTyping = false;
    this.hasConflict = false;
    if (previous) Object.assign(this, { markdown, files });
    this.#write(() => {
      if (!previous) {
        this.#remember(blank);
        this.#writeText(markdown);
        this.#writeFiles(files);
      }
      for (const [name, value] of Object.entries(details)) if (value !== undefined) this.#records.set(name, value);
    });
  }

  async switchTo(draft: DraftInfo): Promise<void> {
    this.#show(draft);
    this.store.create(this.#info);
    this.#follow();
    await this.settled();
  }

  get #previous(): DraftInfo | undefined {
    return this.store.listed.find(({ id }) => id === this.#info.previous);
  }

  get canUndo(): boolean {
    return this.#records.list("history/").length > 0 || this.#previous !== undefined;
  }

  async undo(): Promise<void> {
    await this.settled();
    const records = this.#records;
    const [last] = records.list<Snapshot>("history/");
    const previous = this.#previous;
    this.#isTyping = false;
    this.hasConflict = false;
    if (!last) return previous && this.switchTo(previous);
    this.#write(() => {
      this.#writeText(last.value.markdown);
      records.set("files", last.value.files);
      records.delete(last.name);
    });
    this.#readFiles();
    await this.settled();
  }

  /** Deletes the open draft, and goes on with the latest other one. */
  async delete(): Promise<void> {
    await this.settled();
    const { first, origin } = this.#options;
    const deleted = this.#info;
    this.#isWriting = true;
    const deleting = this.store.delete(deleted);
    this.#isWriting = false;
    this.#info = this.#newInfo({ origin });
    Object.assign(this, first);
    this.#fileIds = [];
    this.#follow();
    await Promise.all([deleting, this.settled()]);
  }
}
