// One homework's key, hand-ins and marks, as records. In the page, every tab that has it open shows the same.
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import {
  contentIdOf,
  type Decision,
  type HandIn,
  isLaterKey,
  type Key,
  type ManualMark,
  type Preference,
  readKey,
  type Solved,
  writeKey,
} from "../../formats/homework/answer-key.js";
import type { NamedFile } from "../../formats/zip.js";
import { idOf } from "../../runtime/sha256.js";
import type { Records } from "../../runtime/storage/record-collection.js";
import { mergeEditions } from "../homework/generate-files.js";
import { type ClassResults, type Marking, markClass, markId, withManualMarks } from "./mark-class.js";
import { type PlatformExport, readExport } from "./platform-gradebook.js";
import { solveHandIns } from "./solve-hand-ins.js";

/** A file that is not marked, and why. */
export interface RejectedFile {
  file: string;
  reason: string;
}

/** With the answer in it, so that a mark is still there if the lecturer goes back to an earlier hand-in. */
export type Marked = Pick<ManualMark, "student" | "task" | "answer">;
export type MarkField = "points" | "comment";

/** Where grades go in the platform's export. An empty `column` is a new one. */
export interface Destination {
  column?: string | undefined;
  scales?: boolean | undefined;
}

export interface RecordSource extends Pick<Records, "get" | "list" | "set" | "merge"> {
  /** It changes when any record does. */
  readonly version: number;
}

export class Gradebook {
  readonly #records: RecordSource;
  #key: { text: string; key: Key } | undefined;
  #export: { stored: object; read: PlatformExport | undefined } | undefined;
  #cached: { version: number; marking: Marking; results?: ClassResults } | undefined;
  /** The results by the key alone, and the records that they come from. */
  #byKey: { inputs: unknown[]; results: ClassResults } | undefined;

  constructor(records: RecordSource) {
    this.#records = records;
  }

  /** `undefined` if this browser has none, as after another tab has deleted it. */
  get key(): Key | undefined {
    const text = this.#records.get<string>("key")?.value;
    if (text !== this.#key?.text) this.#key = text === undefined ? undefined : { text, key: readKey(text) };
    return this.#key?.key;
  }

  /** Merges the key's marking, and uses the key if it is the later. Returns the other one, if the two differ. */
  merge(key: Key): Key | undefined {
    const { handIns = [], marks = [], preferences = [], solved = [], decisions = [] } = key.marking ?? {};
    const stored = this.key;
    // Every student knows the id, but not the secret.
    if (stored && stored.secret !== key.secret) return undefined;
    for (const handIn of handIns) this.add(handIn);
    for (const { student, task, answer, givenAt, ...mark } of marks) {
      for (const field of ["points", "comment"] as const) {
        const value = { student, task, answer, text: mark[field] };
        this.#records.merge(`${field}/${idOf(markId(value))}`, value, mark[`${field}At`] ?? givenAt);
      }
    }
    for (const one of preferences) this.#records.merge(`preference/${idOf(one.student)}`, one, one.givenAt);
    for (const one of decisions) this.#records.merge(`decision/${idOf(one.upload)}`, one, one.givenAt);
    this.#addSolved(solved);
    const isLater = !stored || isLaterKey(key, stored);
    // A saved marking lacks the table, so either key may supply it.
    const [later, earlier] = isLater ? [key, stored] : [stored, key];
    const files = new Map([...(earlier?.files ?? []), ...later.files]);
    const editions = mergeEditions(earlier?.editions ?? [], later.editions);
    const text = writeKey({ ...later, files, editions, marking: undefined });
    if (text !== this.#key?.text) this.#records.set("key", text);
    if (!stored || contentIdOf(key) === contentIdOf(stored)) return undefined;
    return isLater ? stored : key;
  }

  /** Switches to this key, by giving it the latest revision. */
  useKey(key: Key): void {
    this.merge({ ...key, marking: undefined, revision: Math.max(Date.now(), (this.key?.revision ?? 0) + 1) });
  }

  /** The same file may be brought again with a later batch. */
  add(handIn: HandIn): void {
    const { file, student, savedAt, answers } = handIn;
    this.#records.merge(`hand-in/${idOf({ file, student, savedAt, answers })}`, handIn, Number(Boolean(handIn.tasks)));
  }

  #addSolved(solved: Solved[]): void {
    if (solved.length > 0) this.#records.merge(`solved/${idOf(solved)}`, solved, 0);
  }

  /** Works out the right answers that the hand-ins still lack. */
  async solve(signal: AbortSignal, onFraction?: (share: number) => void): Promise<void> {
    const { key } = this;
    if (key) this.#addSolved(await solveHandIns(key, this.class.unsolved, signal, onFraction));
  }

  give({ student, task, answer }: Marked, field: MarkField, text: string): void {
    const value = { student, task, answer, text };
    this.#records.set(`${field}/${idOf(markId(value))}`, value);
  }

  prefer(student: string, savedAt: number): void {
    this.#records.set(`preference/${idOf(student)}`, { student, savedAt });
  }

  /** An empty list asks again. */
  decide(upload: string, owner: Decision["owner"]): void {
    this.#records.set(`decision/${idOf(upload)}`, { upload, owner });
  }

  get rejected(): RejectedFile[] {
    return this.#records.get<RejectedFile[]>("set-aside")?.value ?? [];
  }

  set rejected(files: RejectedFile[]) {
    this.#records.set("set-aside", files);
  }

  /** The platform's gradebook. It has the class's other grades, so a saved marking leaves it out. */
  get export(): PlatformExport | undefined {
    const stored = this.#records.get<{ name?: string; content?: string }>("export")?.value;
    if (stored && stored !== this.#export?.stored) {
      const { name = "", content } = stored;
      this.#export = { stored, read: content ? readExport({ name, bytes: fromBase64(content) }) : undefined };
    }
    return stored && this.#export?.read;
  }

  setExport(file: NamedFile | undefined): void {
    this.#records.set("export", file ? { name: file.name, content: toBase64(file.bytes) } : {});
  }

  get destination(): Destination {
    return this.#records.get<Destination>("destination")?.value ?? {};
  }

  set destination(destination: Destination) {
    this.#records.set("destination", destination);
  }

  #read(): Marking {
    const records = this.#records;
    const values = <T>(prefix: string): T[] => records.list<T>(prefix).map(({ value }) => value);
    const dated = <T>(prefix: string): (T & { givenAt: number })[] =>
      records.list<T>(prefix).map(({ value, stamp }) => ({ ...value, givenAt: stamp }));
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
    const solved = new Map<string, Solved>();
    for (const one of values<Solved[]>("solved/").flat())
      solved.set(one.table, { ...one, expected: { ...one.expected, ...solved.get(one.table)?.expected } });
    return {
      handIns: values("hand-in/"),
      marks: [...marks.values()],
      preferences: dated<Preference>("preference/"),
      decisions: dated<Decision>("decision/"),
      solved: [...solved.values()],
    };
  }

  /** For another computer or another marker. */
  get marking(): Marking {
    const { version } = this.#records;
    if (this.#cached?.version !== version) this.#cached = { version, marking: this.#read() };
    return this.#cached.marking;
  }

  #markByKey(marking: Marking): ClassResults {
    const { key, export: given } = this;
    const { handIns, preferences, decisions } = marking;
    const solved = this.#records.list("solved/").map(({ value }) => value);
    const inputs = [key, given, JSON.stringify([preferences, decisions]), ...solved, ...handIns];
    const last = this.#byKey;
    if (last?.inputs.length === inputs.length && inputs.every((one, at) => one === last.inputs[at]))
      return last.results;
    this.#byKey = { inputs, results: markClass(key, marking, given?.members) };
    return this.#byKey.results;
  }

  get class(): ClassResults {
    const { marking } = this;
    const results =
      this.#cached?.results ?? withManualMarks(this.#markByKey(marking), this.key?.tasks ?? [], marking.marks);
    if (this.#cached) this.#cached.results = results;
    return results;
  }
}
