// Compiles a course's Markdown into chapters of slides, and diagnostics. It needs no DOM, so the command uses it too.
import { EXAMPLE_NAMES } from "../../data/example-names.js";
import { quoted } from "../../runtime/format-text.js";
import { type Files, Folder } from "./attachments.js";
import { BUILT_INS, type BuiltInSlides, CHAPTERS, FRONT, findBuiltIn } from "./built-in-slides.js";
import { byLine, type Diagnostic, unknownNameMessage } from "./diagnostics.js";
import { readChoice, readFrontMatter, readLanguage, readText, type Setting } from "./front-matter.js";
import { readUserTable, type UserTable } from "./load-tables.js";
import type { ChapterOutline, Slide } from "./outline-types.js";
import { type ParsedSlide, parseSlide } from "./parse-slide.js";
import { movedBy, PartCache } from "./part-cache.js";
import { type Context, type Located, plainText } from "./render-markdown.js";
import { type CustomSlide, renderSlide, SLIDE_COMMANDS } from "./render-slide.js";
import { namesIn, type ParsedFile, type Part, splitMarkdown } from "./split-markdown.js";

export interface PlacedSlide extends Slide {
  /** What in the Markdown put it there. */
  part: Part;
  content: { own: CustomSlide } | { chapter: string; slide: string };
}

export interface Compiled {
  source: ParsedFile;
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
  tables: UserTable[];
  chapters: ChapterOutline<PlacedSlide>[];
  folder: Folder;
  diagnostics: Diagnostic[];
}

/** One of the lecturer's slides, before it has its place in the course. */
export interface WrittenSlide extends Pick<ParsedSlide, "attributes"> {
  own: CustomSlide;
  title: string;
  /** The id that it gets unless that is taken. */
  slug: string;
}

const SETTINGS = ["title", "subtitle", "author", "logo", "lang", "notes", "copy", "data"] as const;
const DEFAULT_SECONDS = 60;
/** Finding the nearest name takes a look at every slide. */
const MAX_HINTS = 50;
const NAME = /^[a-z][a-z\d-]*$/;

/** The ids of the page's own elements, which no slide may take. */
const PAGE_IDS = [
  ...FRONT.slides.map(({ id }) => id),
  ...["notice", "tools", "theme", "unsupported", "to-lecture", "current-slide", "upcoming-slide", "speaker-controls"],
  "evenhand-course",
];

/** A title as a name for links. Links are kept, so this must go on giving the same one. */
export function slugify(title: string): string {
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

/** Makes names unique, by adding a number to any that is taken. */
function uniqueNamer(taken: Iterable<string>): (wanted: string) => string {
  const given = new Set(taken);
  const copies = new Map<string, number>();
  return (wanted) => {
    let name = wanted;
    let copy = copies.get(wanted) ?? 1;
    while (given.has(name)) name = `${wanted}-${++copy}`;
    copies.set(wanted, copy);
    given.add(name);
    return name;
  };
}

class OutlineBuilder {
  readonly chapters: ChapterOutline<PlacedSlide>[] = [];
  readonly #chapterName = uniqueNamer([FRONT.id]);
  readonly #builtInName = uniqueNamer([]);
  /** A link to a built-in slide keeps its meaning, whatever headings the lecturer writes. */
  readonly #ownName = uniqueNamer([...PAGE_IDS, ...CHAPTERS.flatMap(({ slides }) => slides.map(({ id }) => id))]);
  /** The built-in chapter that is being continued. A chapter that the lecturer began takes any slide. */
  #continues: ChapterOutline | "declared" | undefined;

  #begin({ id, title, summary }: Omit<ChapterOutline, "slides">): void {
    this.chapters.push({ id: this.#chapterName(id), title, summary, slides: [] });
  }

  addBuiltIn({ chapter, slides }: BuiltInSlides, part: Part): void {
    const isNew = this.#continues !== chapter || slides[0] === chapter.slides[0];
    if (this.#continues !== "declared" && isNew) {
      this.#begin(chapter);
      this.#continues = chapter;
    }
    for (const slide of slides) {
      const first = this.#builtInName(slide.id);
      const id = first === slide.id ? first : this.#ownName(first);
      this.chapters.at(-1)?.slides.push({ ...slide, id, part, content: { chapter: chapter.id, slide: slide.id } });
    }
  }

  add({ own, title, slug, attributes }: WrittenSlide, part: Part, diagnostics: Diagnostic[]): void {
    const line = part.lines[0].number;
    const { id: wanted, "data-timing": timing = DEFAULT_SECONDS } = attributes;
    const id = this.#ownName(slug);
    if (wanted !== undefined && id !== wanted) {
      const cause = NAME.test(wanted) ? "is taken" : "must have only lower-case letters, digits and hyphens";
      diagnostics.push({ line, message: `The id ${quoted(wanted)} ${cause}. Use one such as ${quoted(id)}.` });
    }
    const seconds = Number(timing);
    if (!(seconds >= 0 && Number.isFinite(seconds)))
      diagnostics.push({ line, message: "“data-timing” takes a number of seconds." });
    if (own.isOpening || this.chapters.length === 0) this.#begin({ id: slugify(title), title, summary: "" });
    if (own.isOpening) this.#continues = "declared";
    this.chapters.at(-1)?.slides.push({ id, title, seconds: seconds || 0, part, content: { own } });
  }
}

function writtenSlide(part: Part, tables: string[], context: Context): WrittenSlide {
  const parsed = parseSlide(part, SLIDE_COMMANDS, "course", context.diagnostics);
  const { heading, attributes } = parsed;
  const title = plainText(heading?.text ?? "") || "Untitled slide";
  return { own: renderSlide(parsed, tables, context), title, slug: slugify(attributes.id ?? title), attributes };
}

function movedSlide(slide: WrittenSlide, lines: number): WrittenSlide {
  if (lines === 0) return slide;
  const { own } = slide;
  const move = (item: Located): Located => movedBy(lines, item);
  const [links, noteLinks] = [own.links.map(move), own.noteLinks.map(move)];
  return { ...slide, own: { ...own, figure: own.figure && move(own.figure), links, noteLinks } };
}

function readTables(data: Setting | undefined, { folder, diagnostics }: Context): UserTable[] {
  if (data?.texts.length) {
    const message = "Under “data”, indent a line for each table, such as “loans: loans.csv”.";
    diagnostics.push({ line: data.line, message });
  }
  return (data?.settings ?? []).flatMap((entry) => {
    const { line } = entry;
    const name = entry.name.toLowerCase();
    if (!/^[\w-]+$/.test(name))
      diagnostics.push({ line, message: `A table’s name goes in links, so write it as ${quoted(slugify(name))}.` });
    if (EXAMPLE_NAMES.some((bundled) => bundled === name)) {
      const message = `${quoted(name)} takes the place of the lab’s own example of that name.`;
      diagnostics.push({ line, message, isWarning: true });
    }
    const table = readUserTable(entry, folder, diagnostics);
    return table ? [{ ...table, name }] : [];
  });
}

function checkLinks(chapters: Compiled["chapters"], tables: string[], diagnostics: Diagnostic[]): void {
  const slides = chapters.flatMap(({ slides }) => slides);
  const ids = new Set([...FRONT.slides, ...slides].map(({ id }) => id));
  let hints = 0;
  for (const { text, line } of slides.flatMap(({ content }) =>
    "own" in content ? [...content.own.links, ...content.own.noteLinks] : [],
  )) {
    const [path = "", query] = text.split("?");
    const state = new URLSearchParams(query);
    const example = state.get("example");
    if (!path.startsWith("#")) continue;
    if (path.startsWith("#/") && !ids.has(path.slice(2)))
      diagnostics.push({ line, message: unknownNameMessage("slide", path.slice(2), hints++ < MAX_HINTS ? ids : []) });
    if (example !== null && !tables.includes(example))
      diagnostics.push({ line, message: unknownNameMessage("table", example, tables) });
    if (state.size > 0 && !state.has("v"))
      diagnostics.push({ line, message: `This link needs its version: ${quoted(`${path}?v=1&${query}`)}.` });
  }
}

/** With the `cache` of an earlier compile, only the slides that have changed are compiled. */
export function compile(markdown: string, files: Files, cache = new PartCache<WrittenSlide>()): Compiled {
  const source = splitMarkdown(markdown);
  const diagnostics = [...source.diagnostics];
  const folder = new Folder(files, diagnostics);
  const context: Context = { folder, diagnostics, kind: "course" };
  const settings = readFrontMatter(source.frontMatter, SETTINGS, diagnostics);
  const [title, subtitle, author, logo] = [settings.title, settings.subtitle, settings.author, settings.logo].map(
    (setting) => readText(setting, diagnostics),
  );
  const tables = readTables(settings.data, context);
  const tableNames = (settings.data?.settings ?? []).map(({ name }) => name.toLowerCase());

  const outliner = new OutlineBuilder();
  cache.start(context, JSON.stringify(tableNames));
  for (const part of source.parts) {
    const line = part.lines[0].number;
    if (part.kind === "written") {
      const [slide, moved] = cache.get(part, context, (own) => writtenSlide(part, tableNames, own));
      outliner.add(movedSlide(slide, moved), part, diagnostics);
    }
    if (part.kind !== "use") continue;
    if (namesIn(part).length === 0)
      diagnostics.push({ line, message: "“@use” needs the name of a chapter or a slide." });
    for (const name of namesIn(part)) {
      const builtIn = findBuiltIn(name);
      if (builtIn) outliner.addBuiltIn(builtIn, part);
      else if (FRONT.slides.some(({ id }) => id === name.toLowerCase())) {
        const message = "Every course starts with its cover and contents, so this line does nothing.";
        diagnostics.push({ line, message, isWarning: true });
      } else diagnostics.push({ line, message: unknownNameMessage("chapter or slide", name, BUILT_INS.keys()) });
    }
  }
  const { chapters } = outliner;
  checkLinks(chapters, [...tableNames, ...EXAMPLE_NAMES], diagnostics);
  const cover = {
    title: title ?? "Untitled course",
    subtitle,
    author,
    logo: logo && folder.image(logo, settings.logo?.line ?? 1),
    logoPath: logo,
    lang: readLanguage(settings.lang, diagnostics),
  };
  const sharesNotes = readChoice(settings.notes, ["private", "shared"], diagnostics) === "shared";
  const isStudentsCopy = readChoice(settings.copy, ["students"], diagnostics) !== undefined;
  folder.checkSize();
  return { source, ...cover, sharesNotes, isStudentsCopy, tables, chapters, folder, diagnostics: byLine(diagnostics) };
}
