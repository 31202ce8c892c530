// A student's file: their tasks and their table, and once it is handed in, their answers. It holds no right answer.
import * as v from "valibot";
import { UNITS } from "../course/numeric-answer.js";
import { jsonElement, jsonInPage, readEnvelope, toEnvelope } from "../envelope.js";

const ELEMENT = "evenhand-homework";

const ASKED = v.variant("kind", [
  v.object({ kind: v.literal("number"), unit: v.picklist(UNITS) }),
  /** Each option is HTML. An answer is the place of one, from 0. */
  v.object({ kind: v.literal("choice"), options: v.array(v.string()) }),
  v.object({ kind: v.literal("text") }),
]);

export const TASK = { title: v.string(), prompt: v.string(), points: v.number(), asked: ASKED };

export const STUDENT = { id: v.string(), name: v.string(), identifier: v.string() };

const SHEET = v.object({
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

export type Asked = v.InferOutput<typeof ASKED>;
export type Sheet = v.InferOutput<typeof SHEET>;
export type SheetTask = Sheet["tasks"][number];

const FORMAT = { version: 1, schema: SHEET };

export const sheetElement = (sheet: Sheet): string => jsonElement(ELEMENT, toEnvelope(FORMAT, sheet.kind, sheet));

export const isSheet = (text: string): boolean =>
  text.includes(`id="${ELEMENT}"`) || text.includes('content="evenhand homework"');

/** Throws if it is damaged, or of a later version. */
export const readSheet = (page: string): Sheet => readEnvelope(FORMAT, jsonInPage(page, ELEMENT));
