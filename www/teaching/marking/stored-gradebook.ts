// One homework's key, hand-ins and marks. Every tab that has it open shows the same.

import {
  contentIdOf,
  type HandIn,
  isLaterKey,
  type Key,
  type ManualMark,
  type Preference,
  readKey,
  writeKey,
} from "../../formats/homework/answer-key.js";
import { idOf } from "../../runtime/sha256.js";
import { Collection, type Records } from "../../runtime/storage/record-collection.js";
import { resultOf, type StudentResult } from "./grade-answers.js";

/** A file that is not marked, and why. */
export interface RejectedFile {
  file: string;
  reason: string;
}

/** With the answer in it, so that a mark is still there if the lecturer goes back to an earlier hand-in. */
export type Marked = Pick<ManualMark, "student" | "task" | "answer">;
export type MarkField = "points" | "comment";

const markId = ({ student, task, answer }: Marked): string => JSON.stringify([student, task, answer]);

interface Contents {
  /** By student, with the one that is marked first. */
  handIns: Map<string, HandIn[]>;
  marks: Map<string, ManualMark>;
  preferences: Preference[];
}

export class Gradebook {
  readonly #collection: Collection;
  readonly #records: Records;
  #key: { text: string; key: Key } | undefined;
  /** Cleared when a record changes. */
  #cached: Contents | undefined;

  private constructor(homework: string, secret: string | undefined, onChange: () => void) {
    this.#collection = new Collection(`marking/${homework}`, () => {
      this.#cached = undefined;
      onChange();
    });
    this.#records = this.#collection.under(secret);
  }

  static async open(homework: string, secret: string | undefined, onChange = (): void => {}): Promise<Gradebook> {
    const book = new Gradebook(homework, secret, onChange);
    await book.#collection.loaded;
    return book;
  }

  close(): void {
    this.#collection.close();
  }

  /** `undefined` if this browser has none, as after another tab has deleted it. */
  get key(): Key | undefined {
    const text = this.#records.get<string>("key")?.value;
    if (text !== this.#key?.text) this.#key = text === undefined ? undefined : { text, key: readKey(text) };
    return this.#key?.key;
  }

  /** Merges the key's marking, and uses the key if it is the later. Returns the other one, if the two differ. */
  merge(key: Key): Key | undefined {
    const { handIns = [], marks = [], preferences = [] } = key.marking ?? {};
    for (const handIn of handIns) this.add(handIn);
    for (const { student, task, answer, givenAt, ...mark } of marks) {
      for (const field of ["points", "comment"] as const) {
        const value = { student, task, answer, text: mark[field] };
        this.#records.merge(`${field}/${idOf(markId(value))}`, value, mark[`${field}At`] ?? givenAt);
      }
    }
    for (const one of preferences) this.#records.merge(`preference/${idOf(one.student)}`, one, one.givenAt);
    const stored = this.key;
    const isLater = !stored || isLaterKey(key, stored);
    // A saved marking lacks the table, so either key may supply it.
    const [later, earlier] = isLater ? [key, stored] : [stored, key];
    const files = new Map([...(earlier?.files ?? []), ...later.files]);
    if (isLater || files.size > later.files.size)
      this.#records.set("key", writeKey({ ...later, files, marking: undefined }));
    if (!stored || contentIdOf(key) === contentIdOf(stored)) return undefined;
    return isLater ? stored : key;
  }

  /** Switches to this key, by giving it the latest revision. */
  useKey(key: Key): void {
    this.merge({ ...key, marking: undefined, revision: Math.max(Date.now(), (this.key?.revision ?? 0) + 1) });
  }

  /** The same file may be brought again with a later batch. */
  add({ file, student, savedAt, answers }: HandIn): void {
    const handIn = { file, student, savedAt, answers };
    this.#records.merge(`hand-in/${idOf(handIn)}`, handIn, 0);
  }

  give({ student, task, answer }: Marked, field: MarkField, text: string): void {
    const value = { student, task, answer, text };
    this.#records.set(`${field}/${idOf(markId(value))}`, value);
  }

  prefer(student: string, savedAt: number): void {
    this.#records.set(`preference/${idOf(student)}`, { student, savedAt });
  }

  get rejected(): RejectedFile[] {
    return this.#records.get<RejectedFile[]>("set-aside")?.value ?? [];
  }

  set rejected(files: RejectedFile[]) {
    this.#records.set("set-aside", files);
  }

  #read(): Contents {
    const records = this.#records;
    const preferences = records
      .list<Preference>("preference/")
      .map(({ value, stamp }) => ({ ...value, givenAt: stamp }));
    const preferred = new Map(preferences.map(({ student, savedAt }) => [student, savedAt]));
    const rank = ({ student, savedAt }: HandIn): number =>
      savedAt === preferred.get(student) ? Number.MAX_SAFE_INTEGER : savedAt;
    const ranked = records
      .list<HandIn>("hand-in/")
      .map(({ value }) => value)
      .sort((a, b) => rank(b) - rank(a) || a.file.length - b.file.length || a.file.localeCompare(b.file));
    const handIns = new Map<string, HandIn[]>();
    for (const handIn of ranked) handIns.set(handIn.student, [...(handIns.get(handIn.student) ?? []), handIn]);

    const marks = new Map<string, ManualMark>();
    for (const field of ["points", "comment"] as const) {
      for (const { value, stamp } of records.list<Marked & { text: string }>(`${field}/`)) {
        const { text, ...marked } = value;
        const untyped = { ...marked, points: "", comment: "", givenAt: 0, pointsAt: 0, commentAt: 0 };
        const mark = marks.get(markId(marked)) ?? untyped;
        const givenAt = Math.max(mark.givenAt, stamp);
        marks.set(markId(marked), { ...mark, [field]: text, [`${field}At`]: stamp, givenAt });
      }
    }
    return { handIns, marks, preferences };
  }

  get #contents(): Contents {
    this.#cached ??= this.#read();
    return this.#cached;
  }

  /** The one that is marked comes first. */
  handInsOf(student: string): HandIn[] {
    return this.#contents.handIns.get(student) ?? [];
  }

  get results(): StudentResult[] {
    const { students = [], tasks = [] } = this.key ?? {};
    return students.map((student) =>
      resultOf(tasks, student, this.handInsOf(student.id)[0], (task, answer) =>
        this.#contents.marks.get(markId({ student: student.id, task, answer })),
      ),
    );
  }

  /** For another computer or another marker. */
  get marking(): NonNullable<Key["marking"]> {
    const { handIns, marks, preferences } = this.#contents;
    return { handIns: [...handIns.values()].flat(), marks: [...marks.values()], preferences };
  }

  delete(): Promise<void> {
    return this.#collection.clear();
  }
}
