// An editor's drafts in the browser's storage. A draft is a few records, so tabs keep in step field by field.
import { type Files, isMedia } from "../../formats/course/attachments.js";
import type { MarkdownSource } from "../../formats/course/course-file.js";
import { idOf } from "../../runtime/sha256.js";
import { hashFile } from "../../runtime/storage/encryption.js";
import { deleteFiles, loadFile, saveFile } from "../../runtime/storage/file-store.js";
import { heldSecrets, holdSecret } from "../../runtime/storage/keyring.js";
import { Collection, type Records } from "../../runtime/storage/record-collection.js";

export interface DraftInfo {
  id: string;
  /** Only homework has one. Where storage is shared, all of the draft is encrypted under it. */
  secret?: string | undefined;
  /** The draft that was open before this one, which Undo goes back to. */
  previous?: string | undefined;
  /** A hash of the saved course that it started as. */
  origin?: string | undefined;
}

export interface ListedDraft extends DraftInfo {
  markdown: string;
  changedAt: number;
}

/** The id of each file, by its name. */
export type FileIds = [name: string, id: string][];

export interface Snapshot {
  markdown: string;
  files: FileIds;
}

export class DraftStore {
  readonly collection: Collection;
  readonly #hashes = new WeakMap<Uint8Array, string>();

  constructor(kind: string, onChange: () => void) {
    this.collection = new Collection(`drafts/${kind}`, onChange);
  }

  /** One draft's records. */
  recordsOf({ id, secret }: DraftInfo): Records {
    return this.collection.under(secret, `${id}/`);
  }

  create(info: DraftInfo): void {
    if (info.secret) holdSecret(info.secret, { hasFile: false });
    this.collection.under(info.secret).set(`info/${info.id}`, info);
  }

  has({ id, secret }: DraftInfo): boolean {
    return this.collection.under(secret).get(`info/${id}`) !== undefined;
  }

  /** The one that was last changed comes first. */
  get listed(): ListedDraft[] {
    const listed = this.collection.list<DraftInfo>("info/").map(({ value, stamp }) => {
      const text = this.recordsOf(value).get<{ text: string }>("markdown");
      return { ...value, markdown: text?.value.text ?? "", changedAt: Math.max(stamp, text?.stamp ?? 0) };
    });
    return listed.sort((a, b) => b.changedAt - a.changedAt);
  }

  /** How many more there are, whose keys this tab has not been given. */
  get locked(): number {
    return this.collection.countLocked("info/");
  }

  #fileName = ({ secret }: DraftInfo, id: string): string => `draft/${idOf(secret, id)}`;

  /** A course's text, images and recordings need no key after a restart. Each of its tables is encrypted under itself. */
  async saveFiles(draft: DraftInfo, files: Files): Promise<FileIds> {
    const ids: FileIds = [];
    for (const [name, bytes] of files) {
      const own = this.#hashes.get(bytes) ?? (await hashFile(bytes)).secret;
      this.#hashes.set(bytes, own);
      const secret = draft.secret ?? (isMedia(name) ? undefined : own);
      if (secret === own) holdSecret(own, { hasFile: true });
      ids.push([name, idOf(own)]);
      await saveFile(this.#fileName(draft, idOf(own)), bytes, secret);
    }
    return ids;
  }

  loadFile(draft: DraftInfo, [name, id]: FileIds[number]): Promise<Uint8Array | undefined> {
    const own = isMedia(name) ? undefined : heldSecrets().find((secret) => idOf(secret) === id);
    return loadFile(this.#fileName(draft, id), draft.secret ?? own);
  }

  #fileNamesOf(draft: DraftInfo): string[] {
    const records = this.recordsOf(draft);
    const earlier = records.list<Snapshot>("history/").flatMap(({ value }) => value.files);
    return [...(records.get<FileIds>("files")?.value ?? []), ...earlier].map(([, id]) => this.#fileName(draft, id));
  }

  /** Makes a change, and then deletes the draft's files that nothing needs any more. */
  async withCleanUp(draft: DraftInfo, change: () => Promise<unknown>): Promise<void> {
    const before = this.#fileNamesOf(draft);
    await change();
    const needed = new Set(this.listed.flatMap((other) => this.#fileNamesOf(other)));
    await Promise.all(before.filter((name) => !needed.has(name)).map(deleteFiles));
  }

  async delete(draft: DraftInfo): Promise<void> {
    await this.withCleanUp(draft, () =>
      Promise.all([this.collection.under(draft.secret).delete(`info/${draft.id}`), this.recordsOf(draft).clear()]),
    );
  }

  /** Adds a draft that is not open, unless it is there already. */
  async add(info: DraftInfo, { markdown, files }: MarkdownSource, details: object = {}): Promise<void> {
    if (info.secret) holdSecret(info.secret, { hasFile: false });
    if (this.listed.some(({ id }) => id === info.id)) return;
    const fields = { ...details, markdown: { text: markdown }, files: await this.saveFiles(info, files) };
    for (const [name, value] of Object.entries(fields)) if (value !== undefined) this.recordsOf(info).set(name, value);
    this.create(info);
  }
}
