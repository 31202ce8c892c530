// A course's Markdown as chapters of slides, with all that is wrong in it. It needs no page, so the command uses it too.
import { EXAMPLE_NAMES } from "../../data/example-names.js";
import { quoted } from "../../results/format-text.js";
import { type Files, Folder } from "./attachments.js";
import { type BuiltInSlides, CHAPTERS, FRONT, LIBRARY, lookUp } from "./built-in-slides.js";
import { choiceIn, languageIn, readFrontMatter, type Setting, textIn } from "./front-matter.js";
import type { ChapterOutline, Slide } from "./outline-types.js";
import { readWritten, type Written } from "./parse-slide.js";
import { byLine, type Problem, unknownNameMessage } from "./problems.js";
import { type Context, plainText } from "./render-markdown.js";
import { type OwnSlide, ownSlide, SLIDE_COMMANDS } from "./render-slide.js";
import { namesIn, type Part, readSource, type Source } from "./split-markdown.js";
import { type OwnTable, readOwnTable } from "./tables.js";

export interface PlacedSlide extends Slide {
  /** What in the Markdown put it there. */
  part: Part;
  content: { own: OwnSlide } | { chapter: string; slide: string };
}

export interface Compiled {
  source: Source;
  title: string;
  subtitle: string | undefined;
  author: string | undefined;
  /** As a data URL. */
  logo: string | undefined;
  /** As it was written. */
  logoPath: string | undefined;
  lang: string;
  /** Whether the students' copy has the speaker's notes. */
  sharesNotes: boolean;
  isStudentsCopy: boolean;
  tables: OwnTable[];
  chapters: ChapterOutline<PlacedSlide>[];
  folder: Folder;
  problems: Problem[];
}

const SETTINGS = ["title", "subtitle", "author", "logo", "lang", "notes", "copy", "data"] as const;
const DEFAULT_SECONDS = 60;
const NAME = /^[a-z][a-z\d-]*$/;

/** The ids of the page's own elements, which no slide may take. */
const PAGE_IDS = [
  ...FRONT.slides.map(({ id }) => id),
  ...["notice", "tools", "theme", "unsupported", "to-lecture", "current-slide", "upcoming-slide", "speaker-controls"],
  "evenhand-course",
];

/** A title as a name for links. Links are kept, so this must go on giving the same one. */
export function nameFrom(title: string): string {
  const words =
    title
      .normalize("NFKD")
      .replace(/[\p{M}'’]/gu, "")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return words
    .join("-")
    .slice(0, 60)
    .replace(/^(?![a-z])|^(?=packed-)/, "slide-")
    .replace(/-$/, "");
}

/** Gives out each name once. */
function namer(taken: Iterable<string>): (wanted: string) => string {
  const given = new Set(taken);
  return (wanted) => {
    let name = wanted;
    for (let copy = 2; given.has(name); copy++) name = `${wanted}-${copy}`;
    given.add(name);
    return name;
  };
}

class Outliner {
  readonly chapters: ChapterOutline<PlacedSlide>[] = [];
  readonly #chapterName = namer([FRONT.id]);
  readonly #borrowedName = namer([]);
  /** A link to a built-in slide keeps its meaning, whatever headings the lecturer writes. */
  readonly #ownName = namer([...PAGE_IDS, ...CHAPTERS.flatMap(({ slides }) => slides.map(({ id }) => id))]);
  /** The built-in chapter that is being continued. A chapter that the lecturer began takes any slide. */
  #continues: ChapterOutline | "declared" | undefined;

  #begin({ id, title, summary }: Omit<ChapterOutline, "slides">): void {
    this.chapters.push({ id: this.#chapterName(id), title, summary, slides: [] });
  }

  borrow({ chapter, slides }: BuiltInSlides, part: Part): void {
    const isNew = this.#continues !== chapter || slides[0] === chapter.slides[0];
    if (this.#continues !== "declared" && isNew) {
      this.#begin(chapter);
      this.#continues = chapter;
    }
    for (const slide of slides) {
      const first = this.#borrowedName(slide.id);
      const id = first === slide.id ? first : this.#ownName(first);
      this.chapters.at(-1)?.slides.push({ ...slide, id, part, content: { chapter: chapter.id, slide: slide.id } });
    }
  }

  add(own: OwnSlide, { heading, attributes, line }: Written, part: Part, problems: Problem[]): void {
    const title = plainText(heading?.text ?? "") || "Untitled slide";
    const { id: wanted, "data-timing": timing = DEFAULT_SECONDS } = attributes;
    const id = this.#ownName(nameFrom(wanted ?? title));
    if (wanted !== undefined && id !== wanted) {
      const cause = NAME.test(wanted) ? "is taken" : "must have only lower-case letters, digits and hyphens";
      problems.push({ line, message: `The id ${quoted(wanted)} ${cause}. Use one such as ${quoted(id)}.` });
    }
    const seconds = Number(timing);
    if (!(seconds >= 0 && Number.isFinite(seconds)))
      problems.push({ line, message: "“data-timing” takes a number of seconds." });
    if (own.isOpening || this.chapters.length === 0) this.#begin({ id: nameFrom(title), title, summary: "" });
    if (own.isOpening) this.#continues = "declared";
    this.chapters.at(-1)?.slides.push({ id, title, seconds: seconds || 0, part, content: { own } });
  }
}

function tablesIn(data: Setting | undefined, { folder, problems }: Context): OwnTable[] {
  if (data?.texts.length)
    problems.push({
      line: data.line,
      message: "Under “data”, indent a line for each table, such as “loans: loans.csv”.",
    });
  return (data?.settings ?? []).flatMap((entry) => {
    const { line } = entry;
    const name = entry.name.toLowerCase();
    if (!/^[\w-]+$/.test(name))
      problems.push({ line, message: `A table’s name goes in links, so write it as ${quoted(nameFrom(name))}.` });
    if (EXAMPLE_NAMES.some((bundled) => bundled === name))
      problems.push({
        line,
        message: `${quoted(name)} takes the place of the lab’s own example of that name.`,
        isWarning: true,
      });
    const table = readOwnTable(entry, folder, problems);
    return table ? [{ ...table, name }] : [];
  });
}

function checkLinks(chapters: Compiled["chapters"], tables: string[], problems: Problem[]): void {
  const slides = chapters.flatMap(({ slides }) => slides);
  const ids = [...FRONT.slides, ...slides].map(({ id }) => id);
  for (const { text, line } of slides.flatMap(({ content }) =>
    "own" in content ? [...content.own.links, ...content.own.noteLinks] : [],
  )) {
    const [path = "", query] = text.split("?");
    const state = new URLSearchParams(query);
    const example = state.get("example");
    if (!path.startsWith("#")) continue;
    if (path.startsWith("#/") && !ids.includes(path.slice(2)))
      problems.push({ line, message: unknownNameMessage("slide", path.slice(2), ids) });
    if (example !== null && !tables.includes(example))
      problems.push({ line, message: unknownNameMessage("table", example, tables) });
    if (state.size > 0 && !state.has("v"))
      problems.push({ line, message: `This link needs its version: ${quoted(`${path}?v=1&${query}`)}.` });
  }
}

export function compile(markdown: string, files: Files): Compiled {
  const source = readSource(markdown);
  const problems = [...source.problems];
  const folder = new Folder(files, problems);
  const context: Context = { folder, problems, maths: "htmlAndMathml" };
  const settings = readFrontMatter(source.frontMatter, SETTINGS, problems);
  const [title, subtitle, author, logo] = [settings.title, settings.subtitle, settings.author, settings.logo].map(
    (setting) => textIn(setting, problems),
  );
  const tables = tablesIn(settings.data, context);
  const tableNames = (settings.data?.settings ?? []).map(({ name }) => name.toLowerCase());

  const outliner = new Outliner();
  for (const part of source.parts) {
    const line = part.lines[0].number;
    if (part.kind === "written") {
      const written = readWritten(part, SLIDE_COMMANDS, "course", problems);
      outliner.add(ownSlide(written, tableNames, context), written, part, problems);
    }
    if (part.kind !== "use") continue;
    if (namesIn(part).length === 0) problems.push({ line, message: "“@use” needs the name of a chapter or a slide." });
    for (const name of namesIn(part)) {
      const borrowed = lookUp(name);
      if (borrowed) outliner.borrow(borrowed, part);
      else if (FRONT.slides.some(({ id }) => id === name.toLowerCase()))
        problems.push({
          line,
          message: "Every course starts with its cover and contents, so this line does nothing.",
          isWarning: true,
        });
      else problems.push({ line, message: unknownNameMessage("chapter or slide", name, LIBRARY.keys()) });
    }
  }
  const { chapters } = outliner;
  checkLinks(chapters, [...tableNames, ...EXAMPLE_NAMES], problems);
  const cover = {
    title: title ?? "Untitled course",
    subtitle,
    author,
    logo: logo && folder.image(logo, settings.logo?.line ?? 1),
    logoPath: logo,
    lang: languageIn(settings.lang, problems),
  };
  const sharesNotes = choiceIn(settings.notes, ["private", "shared"], problems) === "shared";
  const isStudentsCopy = choiceIn(settings.copy, ["students"], problems) !== undefined;
  folder.checkSize();
  return { source, ...cover, sharesNotes, isStudentsCopy, tables, chapters, folder, problems: byLine(problems) };
}
