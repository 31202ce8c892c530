// A course as it is saved: evenhand's single file, with the Markdown and its files inside one element.
import { fromBase64 } from "@exodus/bytes/base64.js";
import * as v from "valibot";
import { base64Of, type Files } from "./files.js";

/** Raise it when an older release would misread what is written, and go on reading every earlier version. */
const VERSION = 1;

/** What a lecturer writes: a course, or homework. */
export interface Manuscript {
  markdown: string;
  files: Files;
}

export const MANUSCRIPT = {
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

const COURSE = v.object({ kind: v.literal("evenhand course"), version: v.literal(VERSION), ...MANUSCRIPT });

const OPENING = '<script type="application/json" id="evenhand-course">';
const CLOSING = "</script>";

export const UNREADABLE = "It is damaged, or from a later version of evenhand.";

export const writeManuscript = ({ markdown, files }: Manuscript): { markdown: string; files: string[][] } => ({
  markdown,
  files: Array.from(files, ([path, bytes]) => [path, base64Of(bytes)]),
});

/** JSON that cannot end the element that holds it. */
export const embeddedJson = (value: object): string => JSON.stringify(value).replaceAll("<", "\\u003c");

/** The element is the page's last, and the page's script has its name too. */
function spanIn(page: string): [start: number, end: number] | undefined {
  const at = page.lastIndexOf(OPENING);
  return at < 0 ? undefined : [at + OPENING.length, page.indexOf(CLOSING, at)];
}

export function withCourse(page: string, course: Manuscript): string {
  const [start, end] = spanIn(page) ?? [];
  if (start === undefined) throw new Error("The page has no place for a course.");
  const json = embeddedJson({ kind: "evenhand course", version: VERSION, ...writeManuscript(course) });
  return page.slice(0, start) + json + page.slice(end);
}

export function readCourse(json: string): Manuscript {
  try {
    return v.parse(COURSE, JSON.parse(json));
  } catch {
    throw new Error(UNREADABLE);
  }
}

export function courseIn(page: string): Manuscript {
  const span = spanIn(page);
  const json = span && page.slice(...span);
  if (!json) throw new Error("It is a web page with no course in it, or one that was cut short.");
  return readCourse(json);
}
