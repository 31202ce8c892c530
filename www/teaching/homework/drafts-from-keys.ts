// Homework's drafts: what goes with the Markdown, and which draft a key opens.

import type { Files } from "../../formats/course/attachments.js";
import { contentIdOf, type Key } from "../../formats/homework/answer-key.js";
import { idOf } from "../../runtime/sha256.js";
import { newSecret } from "../../runtime/storage/encryption.js";
import { LegacyRecords } from "../../runtime/storage/legacy-databases.js";
import type { Draft } from "../editor/draft.js";
import type { DraftStore, ListedDraft } from "../editor/draft-store.js";
import { GradebookIndex } from "../marking/gradebook-index.js";
import type { HomeworkRequest } from "./generate-files.js";
import { sourceFromKey } from "./source-from-key.js";
import { DEFAULT_TEMPLATE } from "./templates.js";

/** A summary of the key that was last made from a draft, or that the draft was opened from. */
export interface LastKey extends Pick<Key, "title" | "markdown" | "tasks" | "revision"> {
  studentIds: string[];
  /** These two are missing if release 0.2 stored it, and its key has been deleted. */
  answers?: HomeworkRequest["earlier"];
  contentId?: string;
}

export function lastKeyOf(key: Key): LastKey {
  const { title, markdown, tasks, homework, students, revision } = key;
  const studentIds = students.map(({ id }) => id);
  return { title, markdown, tasks, revision, studentIds, answers: { homework, students }, contentId: contentIdOf(key) };
}

let store: GradebookIndex | undefined;

/** Every key that is set or opened goes there, so that hand-ins find it. Returns the latest key of its homework. */
export async function storeKey(key: Key, { hasFile }: { hasFile: boolean }): Promise<Key> {
  store ??= new GradebookIndex();
  const { book } = await store.merge(key, { hasFile });
  book.close();
  return book.key ?? key;
}

export async function openKeyAsDraft(draft: Draft, key: Key): Promise<void> {
  draft.open(await sourceFromKey(key), key.secret, { roster: key.roster, given: lastKeyOf(key) });
}

/** Opens the latest that this browser has of the key's homework. Returns whether that is what the key holds. */
export async function openLatest(draft: Draft, key: Key): Promise<boolean> {
  const latest = await storeKey(key, { hasFile: true });
  const isAsLate = (other: ListedDraft): boolean => {
    const given = draft.store.recordsOf(other).get<LastKey>("given")?.value;
    if (other.secret !== key.secret || given?.title !== key.title) return false;
    return given.contentId === contentIdOf(latest) || (given.revision ?? 0) > (latest.revision ?? 0);
  };
  const stored = draft.store.listed.find(isAsLate);
  if (stored) await draft.switchTo(stored);
  else await openKeyAsDraft(draft, latest);
  if (draft.detail<LastKey>("given")?.contentId !== contentIdOf(key) || draft.detail("roster") !== key.roster)
    return false;
  return !stored || draft.markdown === (await sourceFromKey(key)).markdown;
}

async function storedKeyOf(given: LastKey, secret: string): Promise<Key | undefined> {
  store ??= new GradebookIndex();
  await store.loaded;
  for (const { value } of store.listed.filter(({ value }) => value.title === given.title)) {
    const book = await store.open(value.homework);
    book?.close();
    if (book?.key?.secret === secret && book.key.markdown === given.markdown) return book.key;
  }
  return undefined;
}

export async function migrateHomeworkDraft(drafts: DraftStore): Promise<void> {
  const old = await LegacyRecords.read("records", "draft/homework/");
  const { roster = "", secret = "" } = old.take<Pick<Key, "roster" | "secret">>("draft/homework/class") ?? {};
  const markdown = old.take<string>("draft/homework/markdown") ?? DEFAULT_TEMPLATE.markdown;
  const files = old.take<Files>("draft/homework/files") ?? DEFAULT_TEMPLATE.files;
  const given = old.take<LastKey>("draft/homework/given");
  if (markdown !== DEFAULT_TEMPLATE.markdown || roster !== "" || given) {
    const key = given && (await storedKeyOf(given, secret));
    const source = key?.markdown === markdown ? await sourceFromKey({ ...key, files }) : { markdown, files };
    const info = { id: idOf(secret, markdown, roster), secret: secret || newSecret() };
    await drafts.add(info, source, { roster, given: key ? lastKeyOf(key) : given });
  }
  old.finish();
}
