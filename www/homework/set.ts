// Setting homework: a file for each student, and the lecturer's key.
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Manuscript } from "../course/stored.js";
import { idOf } from "../digest.js";
import type { Report } from "../ui/job.js";
import { quoted } from "../views/format.js";
import { answersFor, TaskError } from "./answers.js";
import type { Homework } from "./compile.js";
import { type Frame, variantOf } from "./frame.js";
import type { Key, KeyedTask, Student } from "./key.js";
import { identityOf, readClass } from "./roster.js";
import type { Sheet } from "./sheet.js";

export interface Order {
  manuscript: Manuscript;
  homework: Homework;
  frame: Frame;
  roster: string;
  secret: string;
}

export interface SetHomework {
  key: Key;
  sheets: Sheet[];
}

export const newSecret = (): string => bytesToHex(crypto.getRandomValues(new Uint8Array(16)));

const wordingOf = (tasks: KeyedTask[]): unknown[] => tasks.map(({ prompt, asked }) => [prompt, asked]);

/**
 * A release may reword the bank, or render Markdown differently. Unless the lecturer has reworded them, tasks keep the
 * wording of their key, and so the class keeps its tables. `recompiled` is the key's Markdown as this release reads it.
 */
export function inWordingOf(given: KeyedTask[], recompiled: Homework, homework: Homework): Homework {
  const isReworded = idOf(wordingOf(recompiled.tasks)) !== idOf(wordingOf(homework.tasks));
  if (isReworded || given.length !== homework.tasks.length) return homework;
  const tasks = homework.tasks.map((task, at) => {
    const { prompt, asked } = given[at] ?? task;
    return { ...task, prompt, asked };
  });
  return { ...homework, tasks };
}

export async function setHomework(
  { manuscript, homework, frame, roster, secret }: Order,
  signal: AbortSignal,
  report: Report<SetHomework>,
): Promise<SetHomework> {
  const { title, lang, introduction, rows, tasks } = homework;
  const shown = tasks.map(({ title, prompt, points, asked }) => ({ title, prompt, points, asked }));
  // Of what students see, but for the points. So a key with a mended answer, weight or roster still marks their files.
  const id = idOf(secret, title, wordingOf(tasks), frame.roles, frame.records, rows);
  const common = {
    homework: id,
    title,
    lang,
    introduction,
    rows,
    tasks: shown,
    settings: { ...frame.roles },
  } as const;
  const { students: enrolled } = readClass(roster);
  const students: Student[] = [];
  const sheets: Sheet[] = [];
  for (const one of enrolled) {
    const student = { id: idOf("student", secret, id, identityOf(one)), ...one };
    const table = await variantOf(frame, rows, idOf("table", secret, id, identityOf(one)), signal);
    const expected = await answersFor(table, frame.roles, tasks, signal).catch((error: unknown) => {
      if (!(error instanceof TaskError)) throw error;
      const task = `Task ${tasks.indexOf(error.task) + 1} has no answer in the table of ${quoted(one.name)}.`;
      throw new Error(`${task} ${error.message} Give each student more rows, or ask about a larger group.`);
    });
    students.push({ ...student, expected });
    sheets.push({ kind: "evenhand homework", ...common, student, table, answers: [], savedAt: 0 });
    report(undefined, students.length / enrolled.length);
  }
  const keyed = tasks.map(({ part, solution, ...task }) => task);
  return {
    key: {
      homework: id,
      title,
      ...manuscript,
      secret,
      roster,
      tasks: keyed,
      students,
    },
    sheets,
  };
}
