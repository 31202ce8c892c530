// The homework that goes with the open table, and the student's answers to it.

import * as v from "valibot";
import { digest } from "../../digest.js";
import { UNREADABLE } from "../../formats/envelope.js";
import { isSheet, readSheet, type Sheet } from "../../homework/sheet.js";
import { Records } from "../../records.js";
import { NO_ROLES } from "../../views/roles.js";
import { isPage, type Reopened } from "../saved.js";
import { heldSource } from "../source.js";
import { blankWork, SETTINGS } from "../work.js";

interface Answer {
  task: number;
  text: string;
  typedAt: number;
}

const fingerprintOf = ({ table }: Sheet): string => digest(table);

/** The table and the settings that the tasks speak of. */
export function startOf(sheet: Sheet): Reopened {
  const settings = v.safeParse(SETTINGS, sheet.settings);
  if (!settings.success) throw new Error(UNREADABLE);
  const table = { name: sheet.title, fingerprint: fingerprintOf(sheet), rows: sheet.rows, isPasted: false };
  const work = { ...blankWork({ ...NO_ROLES, ...settings.output }), table };
  return {
    work: { ...work, writing: { ...work.writing, name: sheet.student.name } },
    source: heldSource(sheet.title, new TextEncoder().encode(sheet.table)),
  };
}

export class Tasks {
  sheet: Sheet | undefined;
  answers: string[] = [];
  /** The answers as they were last saved in a hand-in. */
  handedIn: string[] | undefined;
  readonly records: Records;
  readonly #onUpdate: () => void;
  /** By their tables' fingerprints, for a browser that keeps nothing. */
  readonly #held = new Map<string, { sheet: Sheet; answers: string[] }>();
  #fingerprint: string | undefined;

  constructor(onUpdate: () => void) {
    this.records = new Records("student", onUpdate);
    this.#onUpdate = onUpdate;
  }

  /** Of an answer that is kept here and one in a hand-in, the later holds. */
  async #hold(fingerprint: string, sheet: Sheet): Promise<void> {
    const kept = await this.records.all<Answer>(`answer/${sheet.student.id}/`);
    const held = this.#held.get(fingerprint)?.answers;
    const answers = sheet.tasks.map((_, at) => {
      const typed = kept.find(({ task }) => task === at);
      return typed && typed.typedAt > sheet.savedAt ? typed.text : (sheet.answers[at] ?? held?.[at] ?? "");
    });
    this.#held.set(fingerprint, { sheet, answers });
  }

  /** Nothing if the file is no homework. */
  async take(file: File): Promise<Reopened | undefined> {
    const text = (await isPage(file)) ? await file.text() : "";
    if (!isSheet(text)) return undefined;
    const brought = readSheet(text);
    const start = startOf(brought);
    const fingerprint = fingerprintOf(brought);
    const kept = await this.records.get<Sheet>(`sheet/${fingerprint}`);
    const sheet = kept && kept.savedAt > brought.savedAt ? kept : brought;
    await Promise.all([this.records.put(`sheet/${fingerprint}`, sheet), this.#hold(fingerprint, sheet)]);
    this.#show(fingerprint);
    return start;
  }

  #show(fingerprint: string | undefined): void {
    const held = this.#held.get(fingerprint ?? "");
    this.#fingerprint = fingerprint;
    if (held?.sheet === this.sheet && held?.answers === this.answers) return;
    if (!held && !this.sheet) return;
    this.sheet = held?.sheet;
    this.answers = held?.answers ?? [];
    this.handedIn = undefined;
    this.#onUpdate();
  }

  /** The tasks come and go with their table, so a reload or a return to earlier work brings them back. */
  async follow(fingerprint: string | undefined): Promise<void> {
    if (fingerprint === this.#fingerprint) return;
    this.#show(fingerprint);
    const sheet = fingerprint && !this.sheet && (await this.records.get<Sheet>(`sheet/${fingerprint}`));
    if (!sheet) return;
    await this.#hold(fingerprint, sheet);
    if (fingerprint === this.#fingerprint) this.#show(fingerprint);
  }

  answer(task: number, text: string): void {
    this.answers[task] = text;
    const answer: Answer = { task, text, typedAt: Math.max(Date.now(), (this.sheet?.savedAt ?? 0) + 1) };
    this.records.put(`answer/${this.sheet?.student.id}/${task}`, answer);
    this.#onUpdate();
  }

  handIn(sheet: Sheet): Sheet {
    this.handedIn = [...this.answers];
    this.#onUpdate();
    return { ...sheet, kind: "evenhand hand-in", answers: this.handedIn, savedAt: Date.now() };
  }

  async forget(): Promise<void> {
    this.#held.clear();
    this.#show(undefined);
    await this.records.forget();
  }
}
