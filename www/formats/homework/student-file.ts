// A student's file: their tasks and their table, and once it is handed in, their answers. It holds no right answer.
import * as v from "valibot";
import { UNITS } from "../course/numeric-answer.js";
import { jsonElement, jsonInPage, readEnvelope, toEnvelope } from "../versioned-json.js";

const ELEMENT = "evenhand-homework";

const ANSWER_FORMAT = v.variant("kind", [
  v.object({ kind: v.literal("number"), unit: v.picklist(UNITS) }),
  /** Each option is HTML. An answer is the place of one, from 0. */
  v.object({ kind: v.literal("choice"), options: v.array(v.string()) }),
  v.object({ kind: v.literal("text") }),
]);

export const TASK = { title: v.string(), prompt: v.string(), points: v.number(), asked: ANSWER_FORMAT };

export const STUDENT = { id: v.string(), name: v.string(), identifier: v.string() };

const STUDENT_FILE = v.object({
  kind: v.picklist(["evenhand homework", "evenhand hand-in"]),
  /** The same for all of a class's files. */
  homework: v.string(),
  title: v.string(),
  lang: v.string(),
  student: v.object(STUDENT),
  introduction: v.string(),
  tasks: v.array(v.object(TASK)),
  /** As CSV, with the lab's settings for it. */
  table: v.string(),
  rows: v.number(),
  settings: v.record(v.string(), v.unknown()),
  /** As typed, one for each task. */
  answers: v.optional(v.array(v.string()), []),
  savedAt: v.optional(v.pipe(v.number(), v.minValue(0), v.maxValue(8e15)), 0),
});

export type AnswerFormat = v.InferOutput<typeof ANSWER_FORMAT>;
export type StudentFile = v.InferOutput<typeof STUDENT_FILE>;
export type StudentTask = StudentFile["tasks"][number];

const FORMAT = { version: 1, schema: STUDENT_FILE };

export const sheetElement = (sheet: StudentFile): string => jsonElement(ELEMENT, toEnvelope(FORMAT, sheet.kind, sheet));

export const isStudentFile = (text: string): boolean =>
  text.includes(`id="${ELEMENT}"`) || text.includes('content="evenhand homework"');

/** Throws if it is damaged, or of a later version. */
export const readStudentFile = (page: string): StudentFile => readEnvelope(FORMAT, jsonInPage(page, ELEMENT));
