// One homework's hand-ins and marks, kept in this browser as they change.
import { idOf } from "../../digest.js";
import { Records } from "../../records.js";
import { type HandIn, type HandMark, type Key, type Preference, readKey, writeKey } from "../key.js";
import { type Script, scriptOf } from "./marks.js";

/** A file that is not marked, and why. */
export interface SetAside {
  file: string;
  reason: string;
}

export interface Listed {
  homework: string;
  title: string;
  students: number;
  keptAt: number;
}

/** With the answer in it, so that a mark is still there if the lecturer goes back to an earlier hand-in. */
const markKey = ({ student, task, answer }: Pick<HandMark, "student" | "task" | "answer">): string =>
  JSON.stringify([student, task, answer]);

export const markingRecords = (onFailure = (): void => {}): Records => new Records("marking", onFailure);

/** So that hand-ins find their key in the browser where the homework was set. */
export async function keepKey(key: Key, records = markingRecords()): Promise<void> {
  const { homework, title, students } = key;
  const listed: Listed = { homework, title, students: students.length, keptAt: Date.now() };
  await Promise.all([
    records.put(`${homework}/key`, writeKey({ ...key, marking: undefined })),
    records.put(`list/${homework}`, listed),
  ]);
}

export class Gradebook {
  readonly key: Key;
  setAside: SetAside[] = [];
  readonly #records: Records;
  readonly #handIns = new Map<string, HandIn>();
  readonly #marks = new Map<string, HandMark>();
  readonly #preferences = new Map<string, Preference>();

  private constructor(key: Key, records: Records) {
    this.key = key;
    this.#records = records;
  }

  /** With what this browser has kept of it, and any marking that the key brings. Of two marks, the later holds. */
  static async open(key: Key, records: Records): Promise<Gradebook> {
    const book = new Gradebook(key, records);
    const kept = <T>(folder: string): Promise<T[]> => records.all<T>(`${key.homework}/${folder}/`);
    for (const handIn of await kept<HandIn>("hand-in")) book.#handIns.set(idOf(handIn), handIn);
    for (const mark of await kept<HandMark>("mark")) book.#marks.set(markKey(mark), mark);
    for (const preference of await kept<Preference>("preference"))
      book.#preferences.set(preference.student, preference);
    book.setAside = (await records.get(`${key.homework}/set-aside`)) ?? [];
    const { handIns = [], marks = [], preferences = [] } = key.marking ?? {};
    for (const handIn of handIns) book.add(handIn);
    for (const mark of marks) if (mark.givenAt > (book.#marks.get(markKey(mark))?.givenAt ?? 0)) book.give(mark);
    for (const preference of preferences) book.prefer(preference);
    return book;
  }

  static async kept(homework: string, records: Records): Promise<Gradebook | undefined> {
    const text = await records.get<string>(`${homework}/key`);
    return text === undefined ? undefined : Gradebook.open(readKey(text), records);
  }

  #keep(path: string, value: unknown): void {
    this.#records.put(`${this.key.homework}/${path}`, value);
  }

  /** Says whether it is new. The same file may be brought again with a later batch. */
  add({ file, student, savedAt, answers }: HandIn): boolean {
    const handIn = { file, student, savedAt, answers };
    const id = idOf(handIn);
    if (this.#handIns.has(id)) return false;
    this.#handIns.set(id, handIn);
    this.#keep(`hand-in/${id}`, handIn);
    return true;
  }

  give(mark: HandMark): void {
    this.#marks.set(markKey(mark), mark);
    this.#keep(`mark/${idOf(markKey(mark))}`, mark);
  }

  prefer(preference: Preference): void {
    this.#preferences.set(preference.student, preference);
    this.#keep(`preference/${preference.student}`, preference);
  }

  putAside(files: SetAside[]): void {
    this.setAside = files;
    this.#keep("set-aside", files);
  }

  /** The one that is marked comes first. */
  handInsOf(student: string): HandIn[] {
    const preferred = this.#preferences.get(student)?.savedAt;
    const rank = ({ savedAt }: HandIn): number => (savedAt === preferred ? Number.MAX_SAFE_INTEGER : savedAt);
    const own = [...this.#handIns.values()].filter((handIn) => handIn.student === student);
    return own.sort((a, b) => rank(b) - rank(a) || a.file.length - b.file.length || a.file.localeCompare(b.file));
  }

  get scripts(): Script[] {
    return this.key.students.map((student) =>
      scriptOf(this.key.tasks, student, this.handInsOf(student.id)[0], (task, answer) =>
        this.#marks.get(markKey({ student: student.id, task, answer })),
      ),
    );
  }

  /** The key with all the marking, for another computer or another marker. */
  get saved(): string {
    const marking = {
      handIns: [...this.#handIns.values()],
      marks: [...this.#marks.values()],
      preferences: [...this.#preferences.values()],
    };
    return writeKey({ ...this.key, marking });
  }

  async forget(): Promise<void> {
    await Promise.all([
      this.#records.forget(`${this.key.homework}/`),
      this.#records.forget(`list/${this.key.homework}`),
    ]);
  }
}
