// A course as it is saved: evenhand's single file, with the Markdown and its files inside one element.
import { fromBase64 } from "@exodus/bytes/base64.js";
import * as v from "valibot";
import { jsonInPage, readEnvelope, toEnvelope, withJsonElement } from "../versioned-json.js";
import { base64Of, type Files } from "./attachments.js";

/** What a lecturer writes: a course, or homework. */
export interface MarkdownSource {
  markdown: string;
  files: Files;
}

export interface SavedCourse extends MarkdownSource {
  /** In a lecturer's copy: the students' tables, which it shows in place of its own. */
  tables?: MarkdownSource | undefined;
}

export const SOURCE_FIELDS = {
  markdown: v.string(),
  files: v.pipe(
    v.array(
      v.tuple([
        v.string(),
        v.pipe(
          v.string(),
          v.transform((text): Uint8Array => fromBase64(text)),
        ),
      ]),
    ),
    v.transform((entries): Files => new Map(entries)),
  ),
};

const KIND = "evenhand course";
const ELEMENT = "evenhand-course";
const COURSE = {
  version: 1,
  schema: v.object({ kind: v.literal(KIND), ...SOURCE_FIELDS, tables: v.optional(v.object(SOURCE_FIELDS)) }),
};

export const encodeSource = ({ markdown, files }: MarkdownSource): { markdown: string; files: string[][] } => ({
  markdown,
  files: Array.from(files, ([path, bytes]) => [path, base64Of(bytes)]),
});

export const withCourse = (page: string, course: SavedCourse): string =>
  withJsonElement(
    page,
    ELEMENT,
    toEnvelope(COURSE, KIND, { ...encodeSource(course), tables: course.tables && encodeSource(course.tables) }),
  );

export const readCourse = (json: string): SavedCourse => readEnvelope(COURSE, json);

export function extractCourse(page: string): MarkdownSource {
  const json = jsonInPage(page, ELEMENT);
  if (!json) throw new Error("It is a web page with no course in it, or one that was cut short.");
  return readCourse(json);
}
