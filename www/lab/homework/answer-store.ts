// The homework that goes with the open table, and the student's answers to it. Every tab shows the same answers.
import * as v from "valibot";
import { isStudentFile, readStudentFile, type StudentFile } from "../../formats/homework/student-file.js";
import { unlock } from "../../formats/recovery-file.js";
import { UNREADABLE } from "../../formats/versioned-json.js";
import { NO_ROLES } from "../../results/column-roles.js";
import { digest } from "../../runtime/sha256.js";
import { hashFile } from "../../runtime/storage/encryption.js";
import { LegacyRecords } from "../../runtime/storage/legacy-databases.js";
import { Collection, type Records, type Stored } from "../../runtime/storage/record-collection.js";
import { blankProject, SETTINGS } from "../state/project.js";
import { isPage, type Reopened } from "../state/project-file.js";
import { bytesOf, memorySource } from "../state/table-source.js";

/** Answers that differed between an opened file and this browser. The later of each pair is shown. */
export interface Conflict {
  student: string;
  /** The other one, by task. */
  others: Map<number, string>;
}

const answerName = ({ student }: StudentFile, task: number): string => `answer/${student.id}/${task}`;

/** The table and the settings that the tasks assume. */
export function startOf(sheet: StudentFile): Reopened {
  const settings = v.safeParse(SETTINGS, sheet.settings);
  if (!settings.success) throw new Error(UNREADABLE);
  const table = { name: sheet.title, fingerprint: digest(sheet.table), rows: sheet.rows, isPasted: false };
  const project = { ...blankProject({ ...NO_ROLES, ...settings.output }), table };
  return {
    project: { ...project, writing: { ...project.writing, name: sheet.student.name } },
    source: memorySource(sheet.title, bytesOf(sheet.table)),
  };
}

export class Tasks {
  readonly loaded: Promise<void>;
  /** The open table's fingerprint. Tasks are found by it, so a reload or an earlier project brings them back. */
  fingerprint: string | undefined;
  readonly #collection: Collection;
  readonly #onUpdate: () => void;
  /** The answers as they were last saved in a hand-in, by student. */
  readonly #handedIn = new Map<string, string[]>();
  #conflict: Conflict | undefined;

  constructor(onUpdate: () => void) {
    this.#collection = new Collection("student", onUpdate);
    this.#onUpdate = onUpdate;
    this.loaded = this.#collection.loaded.then(() => this.#migrate());
  }

  get #stored(): Stored<StudentFile> | undefined {
    return this.fingerprint ? this.#collection.list<StudentFile>(`sheet/${this.fingerprint}`)[0] : undefined;
  }

  get #records(): Records {
    return this.#collection.under(this.#stored?.secret);
  }

  get sheet(): StudentFile | undefined {
    return this.#stored?.value;
  }

  get answers(): string[] {
    const { sheet } = this;
    const records = this.#records;
    return sheet?.tasks.map((_, task) => records.get<string>(answerName(sheet, task))?.value ?? "") ?? [];
  }

  get handedIn(): string[] | undefined {
    return this.#handedIn.get(this.sheet?.student.id ?? "");
  }

  get conflict(): Conflict | undefined {
    return this.#conflict?.student === this.sheet?.student.id ? this.#conflict : undefined;
  }

  /** `undefined` if the file is not homework. */
  async openFile(file: File): Promise<Reopened | undefined> {
    const text = (await isPage(file)) ? await file.text() : "";
    if (!isStudentFile(text)) return undefined;
    const sheet = readStudentFile(text);
    const start = startOf(sheet);
    await this.loaded;
    await this.#collection.refresh();
    const others = this.#mergeAnswers(sheet, await this.#store(sheet));
    this.#conflict = others.size > 0 ? { student: sheet.student.id, others } : undefined;
    return start;
  }

  async #store(sheet: StudentFile): Promise<Records> {
    const { fingerprint, secret } = await hashFile(bytesOf(sheet.table));
    unlock(secret);
    const records = this.#collection.under(secret);
    const name = `sheet/${fingerprint}`;
    if (sheet.savedAt >= (records.get<StudentFile>(name)?.value.savedAt ?? 0))
      records.set(name, { ...sheet, answers: [] });
    return records;
  }

  /** A blank in the file erases nothing. Returns the answers that were replaced. */
  #mergeAnswers(sheet: StudentFile, records: Records): Conflict["others"] {
    const others: Conflict["others"] = new Map();
    for (const [task, answer] of sheet.answers.slice(0, sheet.tasks.length).entries()) {
      const name = answerName(sheet, task);
      const typed = records.get<string>(name)?.value;
      if (answer.trim() === "" || answer === typed) continue;
      records.merge(name, answer, sheet.savedAt);
      const other = records.get<string>(name)?.value === answer ? typed : answer;
      if (other?.trim()) others.set(task, other);
    }
    return others;
  }

  answer(task: number, text: string): void {
    const { sheet } = this;
    if (sheet) this.#records.set(answerName(sheet, task), text);
  }

  /** Doing it again undoes it. */
  swapAnswer(task: number): void {
    const { conflict, answers } = this;
    const other = conflict?.others.get(task);
    if (other === undefined) return;
    conflict?.others.set(task, answers[task] ?? "");
    this.answer(task, other);
  }

  /** Includes the answers from other tabs. */
  async handIn(sheet: StudentFile): Promise<StudentFile> {
    await this.#collection.refresh();
    const { answers } = this;
    const [latest] = this.#records.list(`answer/${sheet.student.id}/`);
    this.#handedIn.set(sheet.student.id, answers);
    this.#onUpdate();
    // No earlier than its answers, even if those came from a computer whose clock is ahead.
    return { ...sheet, kind: "evenhand hand-in", answers, savedAt: Math.max(Date.now(), (latest?.stamp ?? 0) + 1) };
  }

  clear(): Promise<void> {
    return this.#collection.clear();
  }

  async #migrate(): Promise<void> {
    const old = await LegacyRecords.read("records", "student/");
    for (const sheet of old.takeAll<StudentFile>("student/sheet/")) {
      const records = await this.#store(sheet);
      this.#mergeAnswers(sheet, records);
      const typed = old.takeAll<{ task: number; text: string; typedAt: number }>(`student/answer/${sheet.student.id}/`);
      for (const { task, text, typedAt } of typed) records.merge(answerName(sheet, task), text, typedAt);
    }
    old.finish();
  }
}
