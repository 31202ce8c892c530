// Which draft the course editor starts with, and the drafts that release 0.2 stored.
import type { Files } from "../../formats/course/attachments.js";
import { type MarkdownSource, readCourse } from "../../formats/course/course-file.js";
import { embeddedCourse } from "../../lecture/custom-course/embedded-course.js";
import { digest, idOf } from "../../runtime/sha256.js";
import { LegacyRecords } from "../../runtime/storage/legacy-databases.js";
import type { DraftOptions } from "../editor/draft.js";
import type { DraftStore } from "../editor/draft-store.js";
import { DEFAULT_TEMPLATE } from "./templates.js";

async function migrate(drafts: DraftStore, first: MarkdownSource, held: string | undefined): Promise<void> {
  const old = await LegacyRecords.read("records", "draft/course");
  for (const key of old.keys().filter((key) => key.endsWith("/markdown"))) {
    const origin = /^draft\/course-(\w+)/.exec(key)?.[1];
    const filesKey = key.replace(/markdown$/, "files");
    // Such a draft uses the files of its saved course, so only that page can open it whole.
    if (origin && origin !== held && old.peek(filesKey) === undefined) continue;
    const markdown = old.take(key) as string;
    const files = old.take<Files>(filesKey) ?? (origin ? first : DEFAULT_TEMPLATE).files;
    await drafts.add({ id: idOf(key, markdown), origin }, { markdown, files });
  }
  old.finish();
}

/** A saved course starts as itself. */
function start(): Pick<DraftOptions, "first" | "origin"> {
  try {
    const { markdown, files } = readCourse(embeddedCourse());
    return { first: { markdown, files }, origin: digest(embeddedCourse()) };
  } catch {
    return { first: DEFAULT_TEMPLATE };
  }
}

export function courseDraftOptions(): DraftOptions {
  const { first, origin } = start();
  return { kind: "course", first, origin, migrate: (drafts) => migrate(drafts, first, origin) };
}
