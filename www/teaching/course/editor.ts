// `#course`: pick and order slides, write beside a live preview, and save one file.

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { offerTables } from "../../data/examples.js";
import { type Folder, isImage } from "../../formats/course/attachments.js";
import { BUILT_INS, CHAPTERS, FIGURE_TAGS, FRONT, nameOf } from "../../formats/course/built-in-slides.js";
import { type Compiled, compile, type PlacedSlide, type WrittenSlide } from "../../formats/course/compile.js";
import { extractCourse, type MarkdownSource, withCourse } from "../../formats/course/course-file.js";
import { byLine, type Diagnostic } from "../../formats/course/diagnostics.js";
import { checkCourse, sharedTables } from "../../formats/course/find-used-columns.js";
import { type CheckedTable, checkTable } from "../../formats/course/load-tables.js";
import { PartCache } from "../../formats/course/part-cache.js";
import { namesIn, type Part, splitMarkdown, textOf } from "../../formats/course/split-markdown.js";
import {
  lecturersCopy,
  studentsCopy,
  studentsCopyNote,
  studentsTable,
} from "../../formats/course/student-and-lecturer-copies.js";
import type { SharedTable } from "../../formats/course/student-columns.js";
import { minutesOf } from "../../lecture/chapter-routes.js";
import { examplesOf } from "../../lecture/custom-course/assemble.js";
import { singleFile } from "../../lecture/custom-course/embedded-course.js";
import { counted, listed, quoted } from "../../runtime/format-text.js";
import { groupBy } from "../../runtime/group-by.js";
import { markExported } from "../../runtime/storage/database.js";
import { Job } from "../../ui/background-job.js";
import { download, slug } from "../../ui/download.js";
import { withCourseTable } from "../editor/add-dropped-table.js";
import { Editor, type Row } from "../editor/base-editor.js";
import { partAt, spliceParts, useDirective, withFrontMatter } from "../editor/markdown-edits.js";
import { objectId } from "../editor/object-id.js";
import { sharedTableView, sharingPanel } from "../editor/sharing-preview.js";
import { courseDraftOptions } from "./initial-draft.js";
import { CoursePreview } from "./preview.js";
import { snippets, TEMPLATES } from "./templates.js";

const builtInName = ({ content }: PlacedSlide): string[] => {
  if ("own" in content) return [];
  const chapter = CHAPTERS.find(({ id }) => id === content.chapter);
  const slide = chapter?.slides.find(({ id }) => id === content.slide);
  return chapter && slide ? [nameOf(chapter, slide)] : [];
};

interface Current extends MarkdownSource {
  course: Compiled;
  slides: PlacedSlide[];
  slidesOf: Map<Part, PlacedSlide[]>;
  shared?: { of: CheckedTable[] | undefined; tables: SharedTable[] };
}

export class CourseEditor extends Editor {
  protected override readonly advice = { save: "Save the source", tablesOnly: true };
  readonly #preview = new CoursePreview(() => this.requestUpdate());
  readonly #tables = new Job<CheckedTable[]>(this);
  readonly #cache = new PartCache<WrittenSlide>();
  #compiled: Current | undefined;
  /** What students get of each table. It stays on show while a typo in the front matter hides the tables. */
  #lastShared: SharedTable[] = [];
  /** A slide that was stepped to, among those of the caret's part. */
  #stepped: string | undefined;

  constructor() {
    super(courseDraftOptions());
  }

  get #current(): Current {
    const { markdown, files } = this.draft;
    if (this.#compiled?.markdown !== markdown || this.#compiled.files !== files) {
      const course = compile(markdown, files, this.#cache);
      const slides = course.chapters.flatMap(({ slides }) => slides);
      this.#compiled = { markdown, files, course, slides, slidesOf: groupBy(slides, ({ part }) => [part]) };
    }
    return this.#compiled;
  }

  get #course(): Compiled {
    return this.#current.course;
  }

  get #slides(): PlacedSlide[] {
    return this.#current.slides;
  }

  get #shared(): SharedTable[] {
    const current = this.#current;
    const of = this.#tables.value;
    if (!current.shared || current.shared.of !== of)
      current.shared = { of, tables: sharedTables(current.course, of ?? []) };
    return current.shared.tables;
  }

  get #diagnostics(): Diagnostic[] {
    const all = [this.#course, ...(this.#tables.value ?? []), ...this.#shared];
    return byLine(all.flatMap(({ diagnostics }) => diagnostics));
  }

  /** The draft's tables are the lab's examples from now on. */
  open(): void {
    this.requestUpdate();
  }

  protected override reopen(text: string): void {
    this.draft.open(extractCourse(text));
  }

  protected override folderOf(source: MarkdownSource): Folder {
    return (source === this.draft ? this.#course : compile(source.markdown, source.files)).folder;
  }

  protected override withTable = withCourseTable;

  /** One that is dropped while the cover is on show is the logo. It replaces one only if the caret is on that line. */
  protected override withImage(markdown: string, name: string): string {
    const logo = splitMarkdown(markdown).frontMatter.find(({ text }) => /^logo:/i.test(text));
    const isLogo = logo ? logo.number === this.line : partAt(this.#course.source.parts, this.line) < 0;
    return isLogo && isImage(name) ? withFrontMatter(markdown, ["logo"], name) : super.withImage(markdown, name);
  }

  #shownId(): string {
    const { parts } = this.#course.source;
    const part = parts[partAt(parts, this.line)];
    const ids = (part ? (this.#current.slidesOf.get(part) ?? []) : FRONT.slides).map(({ id }) => id);
    return ids.find((id) => id === this.#stepped) ?? ids[0] ?? "start";
  }

  override willUpdate(): void {
    if (this.draft.isLoading || this.hidden) return;
    const course = this.#course;
    const tables = course.tables.map(({ bytes, share, ...table }) => [objectId(bytes), table]);
    this.#tables.follow(tables, (signal) => Promise.all(course.tables.map((table) => checkTable(table, signal))));
    // Figures and links show the students' tables, so that the lecturer sees the numbers that they will.
    const shared = this.#shared.map(studentsTable);
    const shown = course.tables.map((own) => shared.find(({ name }) => name === own.name) ?? own);
    offerTables(examplesOf(shown));
    if (this.#tables.running) return;
    const id = this.#shownId();
    const slide = this.#slides.find((other) => other.id === id);
    const chapters = course.chapters.map(({ title, slides }) => [title, slides.length]);
    const written = slide ? textOf(slide.part.lines) : textOf(course.source.frontMatter);
    this.#preview.show(
      course,
      id,
      JSON.stringify([
        id,
        written,
        chapters,
        shown.map(({ bytes, roles }) => [objectId(bytes), roles]),
        objectId(this.draft.files),
      ]),
    );
  }

  #save = (reader: "students" | "lecturer"): Promise<void> =>
    this.attempt(async () => {
      const course = this.#course;
      const { markdown } = this.draft;
      const { shared, diagnostics } = await checkCourse(course);
      this.throwOnErrors(diagnostics);
      const copy =
        reader === "students"
          ? studentsCopy(course, shared)
          : lecturersCopy({ markdown, files: course.folder.namedIn(markdown) }, shared);
      const name = `${slug(course.title) || "course"}${reader === "students" ? "" : "-lecturer"}.html`;
      download(name, new Blob([withCourse(await singleFile(), copy)], { type: "text/html" }));
      if (reader === "lecturer") markExported();
    });

  #row(part: Part, at: number): Row {
    const slides = this.#current.slidesOf.get(part) ?? [];
    const [first] = slides;
    if (!first) return { name: namesIn(part).join(" "), detail: "not found" };
    if (slides.length === 1) return { name: first.title, detail: part.kind === "use" ? "built in" : "yours" };
    const name = listed(namesIn(part).map((typed) => BUILT_INS.get(typed)?.chapter.title ?? typed));
    const split = (): void =>
      this.apply(spliceParts(this.draft.markdown, at, 1, slides.flatMap(builtInName).map(useDirective)));
    const actions = html`<button class="quiet" aria-label="Split ${quoted(name)} into its slides" @click=${split}>Split</button>`;
    return { name, detail: counted(slides.length, "slide"), actions };
  }

  #addMenus(table: string): TemplateResult {
    const option = (value: string, text = value): TemplateResult => html`<option value=${value}>${text}</option>`;
    const chapters = CHAPTERS.flatMap(({ id, title }) => [
      option(id, title),
      ["short", "brief"].map((form) =>
        BUILT_INS.has(`${id}_${form}`) ? option(`${id}_${form}`, `${title}, ${form}`) : nothing,
      ),
    ]);
    const slides = CHAPTERS.map(
      (chapter) =>
        html`<optgroup label=${chapter.title}>${chapter.slides.map((slide) => option(nameOf(chapter, slide), slide.title))}</optgroup>`,
    );
    const own = snippets(table);
    const written = [
      Object.keys(own).map((name) => option(name)),
      html`<optgroup label="A slide with a figure">${FIGURE_TAGS.map((tag) => option(tag))}</optgroup>`,
    ];
    const write = (name: string): void =>
      this.add({ kind: "written", text: own[name] ?? `## A heading\n\n<${name}></${name}>` });
    return html`<div class="adders">
      ${this.actionMenu("Add a built-in chapter…", chapters, (name) => this.add(useDirective(name)))}
      ${this.actionMenu("Add a built-in slide…", slides, (name) => this.add(useDirective(name)))}
      ${this.actionMenu("Add your own…", written, write)}
    </div>`;
  }

  #stepper(): TemplateResult {
    const all: { id: string; part?: Part }[] = [...FRONT.slides, ...this.#slides];
    const shownId = this.#shownId();
    const at = all.findIndex(({ id }) => id === shownId);
    const step = (by: number, text: string, label: string): TemplateResult => {
      const go = (): void => {
        const slide = all[at + by];
        this.#stepped = slide?.id ?? this.#stepped;
        if (slide) this.goTo(slide.part?.lines[0].number ?? 1);
      };
      return html`<button aria-label=${label} aria-disabled=${!all[at + by]} @click=${go}>${text}</button>`;
    };
    return html`<div class="row">${step(-1, "←", "Previous slide")}${step(1, "→", "Next slide")}
      <span class="aside">Slide ${at + 1} of ${all.length}: <code>#/${all[at]?.id}</code></span></div>`;
  }

  #sharing(): TemplateResult {
    const { sharesNotes } = this.#course;
    const set = (path: string[], value: unknown): void =>
      this.draft.change({ markdown: withFrontMatter(this.draft.markdown, path, value) });
    const shared = this.#shared;
    // Keep the last tables during a typo in the front matter, or the text box would jump.
    const isStale = shared.length < this.#lastShared.length && this.#diagnostics.some(this.#isInFrontMatter);
    if (!isStale) this.#lastShared = shared;
    const view = (table: SharedTable): TemplateResult => {
      const { name } = table.own;
      const link = html`<a href="#lab?v=1&example=${name}">${name}</a>`;
      return sharedTableView(table, link, (names) => set(["data", name, "share"], names));
    };
    const summary = html`<span><b>Students get</b> your slides without comments${this.#lastShared.length > 0 ? ", and the ticked columns" : ""}.
        The lecturer’s copy has everything, and is the one to present from.</span>
      <label><input type="checkbox" .checked=${live(sharesNotes)} @change=${() => set(["notes"], sharesNotes ? undefined : "shared")} />
        Include my notes</label>`;
    return sharingPanel(summary, this.#lastShared.map(view), isStale);
  }

  #isInFrontMatter = ({ line }: Diagnostic): boolean => line <= (this.#course.source.frontMatter.at(-1)?.number ?? 1);

  override render(): TemplateResult {
    const heading = html`<h1>Your course</h1>
      <p class="lede">Pick slides, write your own, and drop in images, videos and tables. It saves as one file that opens anywhere.
        Then <a href="#homework">set homework</a>.</p>`;
    if (this.draft.isLoading) return html`<div aria-busy="true">${heading}</div>`;
    const { title, source, chapters, tables, isStudentsCopy } = this.#course;
    const table = tables[0]?.name ?? "compas";
    const savers = html`<button class="primary" @click=${() => this.#save("students")}>Save the students’ copy</button>
      <button @click=${() => this.#save("lecturer")}>Save the lecturer’s copy</button>`;
    const { frame, remarks, notes, isBusy } = this.#preview;
    return html`
      ${heading}
      ${this.toolbar(title, TEMPLATES, savers)}
      ${isStudentsCopy ? html`<p class="note" role="status">${studentsCopyNote(this.#course)}</p>` : nothing} ${this.#sharing()}
      <div class="editor" aria-busy=${isBusy || this.draft.isBusy || this.#tables.running}>
        <div class="stack">
          <h2>Slides <small>${this.#slides.length}, in ${counted(minutesOf(chapters), "minute")}</small></h2>
          ${guard([table], () => this.#addMenus(table))}
          ${this.partList("Slides", source.parts, (part, at) => this.#row(part, at))}
        </div>
        <div class="stack"><h2>Markdown</h2>${this.textBox("The course’s Markdown")}</div>
        <div class="stack">
          <h2>Preview</h2>
          ${frame} ${this.#stepper()} ${remarks.map((remark) => html`<p class="note">${remark}</p>`)}
          ${this.diagnosticList(this.#diagnostics)}
          ${notes.length > 0 ? html`<div class="script" role="group" aria-label="Notes">${notes}</div>` : nothing}
        </div>
      </div>
      ${this.footer()}
    `;
  }
}

customElements.define("evenhand-course-editor", CourseEditor);
