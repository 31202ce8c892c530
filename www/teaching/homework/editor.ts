// `#homework`: pick or write tasks, and save one file for the class and a key.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Files, Folder } from "../../formats/course/attachments.js";
import type { MarkdownSource } from "../../formats/course/course-file.js";
import { byLine, type Diagnostic } from "../../formats/course/diagnostics.js";
import { PartCache } from "../../formats/course/part-cache.js";
import { namesIn, type Part, textOf } from "../../formats/course/split-markdown.js";
import { count, counted, listed, quoted } from "../../runtime/format-text.js";
import { isSame } from "../../runtime/same-json.js";
import { Job } from "../../ui/background-job.js";
import { withHomeworkTable } from "../editor/add-dropped-table.js";
import { Editor, type Row } from "../editor/base-editor.js";
import { partAt, spliceParts, useDirective, withFrontMatter } from "../editor/markdown-edits.js";
import { objectId } from "../editor/object-id.js";
import { sharedTableView, sharingPanel } from "../editor/sharing-preview.js";
import { bankOptions, SIMULATED_NAME, tableOptions } from "./bank-menu.js";
import { ClassPanel, type EditorOutput } from "./class-panel.js";
import { bankParts, type CompiledPart, compileHomework, type Header, type Homework, readHeader } from "./compile.js";
import { answersFor, TaskError } from "./compute-answers.js";
import { withRealTable } from "./real-tables.js";
import { type Selection, selectColumns, trainsModel } from "./student-columns.js";
import { type HomeworkTable, type LoadedTable, loadHomeworkTable, SIMULATED, studentTable } from "./student-tables.js";
import { BANK } from "./task-bank.js";
import "./homework.css";
import { type Expected, type Key, readKey } from "../../formats/homework/answer-key.js";
import { pointsText } from "../../lab/homework/page-frame.js";
import { offerNote } from "../editor/draft-views.js";
import { migrateHomeworkDraft, openKeyAsDraft, openLatest } from "./drafts-from-keys.js";
import { tasksPreview } from "./preview.js";
import { DEFAULT_TEMPLATE, snippets, TEMPLATES } from "./templates.js";

interface Compiled {
  markdown: string;
  files: Files;
  dataset: HomeworkTable | undefined;
  header: Header;
  homework: Homework | undefined;
  selection: Selection | undefined;
}

function compile(
  { markdown, files }: MarkdownSource,
  dataset: HomeworkTable | undefined,
  cache?: PartCache<CompiledPart>,
): Compiled {
  const header = readHeader(markdown, files);
  const homework = dataset && compileHomework(header, dataset, cache);
  const selection = dataset && homework && selectColumns(dataset, header.own, homework.tasks);
  return { markdown, files, dataset, header, homework, selection };
}

export class HomeworkEditor extends Editor {
  protected override readonly advice = { save: "Save the key", unlockWith: "its key" };
  readonly #loadedTable = new Job<LoadedTable>(this, { clears: true });
  /** One student's answers, which show whether each task has one. */
  readonly #sample = new Job<Expected[]>(this, { clears: true });
  readonly #class = new ClassPanel(this, this.draft);
  /** A key that was opened, while a later version of its homework is on show in that draft. */
  #older: { key: Key; draft: string } | undefined;
  readonly #cache = new PartCache<CompiledPart>();
  #compiled: Compiled | undefined;
  #shownTask: HTMLElement | null | undefined;

  constructor() {
    super({ kind: "homework", first: DEFAULT_TEMPLATE, migrate: migrateHomeworkDraft });
  }

  protected override async reopen(text: string): Promise<void> {
    const key = readKey(text);
    this.#older = (await openLatest(this.draft, key)) ? undefined : { key, draft: this.draft.info.id };
  }

  /** The class carries over. Only another version of homework that has been set keeps its secret. */
  protected override openDraft(source: MarkdownSource, isFresh: boolean): void {
    const { draft } = this;
    const details = { roster: draft.detail("roster"), given: isFresh ? undefined : draft.detail("given") };
    draft.open(source, details.given ? draft.info.secret : undefined, details);
  }

  #olderKeyNote(): unknown {
    const { key, draft } = this.#older ?? {};
    if (!key || draft !== this.draft.info.id) return nothing;
    const text = "This browser already had another version of this homework, which is kept and shown here.";
    return offerNote(text, "Open the file’s version", () => this.attempt(() => openKeyAsDraft(this.draft, key)));
  }

  protected override folderOf(source: MarkdownSource): Folder {
    return (source === this.draft ? this.#current : compile(source, this.#current.dataset)).header.context.folder;
  }

  protected override withTable = withHomeworkTable;

  get #current(): Compiled {
    const { markdown, files } = this.draft;
    if (this.#compiled?.markdown !== markdown || this.#compiled.files !== files)
      this.#compiled = compile(this.draft, undefined);
    const { own, isSimulated } = this.#compiled.header;
    const inputs = [isSimulated, own && objectId(own.bytes), own?.roles, own?.lines, own?.line];
    this.#loadedTable.follow(inputs, async (signal) =>
      own ? loadHomeworkTable(own, signal) : { dataset: isSimulated ? SIMULATED : undefined, diagnostics: [] },
    );
    const dataset = this.#loadedTable.value?.dataset;
    if (this.#compiled.dataset !== dataset) this.#compiled = compile(this.draft, dataset, this.#cache);
    return this.#compiled;
  }

  get #diagnostics(): Diagnostic[] {
    const { header, homework, selection } = this.#current;
    const { error, errorInfo } = this.#sample;
    const failed =
      errorInfo instanceof TaskError
        ? homework?.tasks.find(({ solution }) => isSame(solution, errorInfo.task.solution))
        : undefined;
    const ofSample = error ? [{ line: failed?.part.lines[0].number ?? 1, message: error }] : [];
    const ofDataset = this.#loadedTable.error
      ? [{ line: 1, message: this.#loadedTable.error }]
      : (this.#loadedTable.value?.diagnostics ?? []);
    const { diagnostics } = homework ?? header.context;
    return byLine([...diagnostics, ...ofDataset, ...(selection?.diagnostics ?? []), ...ofSample]);
  }

  override willUpdate(): void {
    if (this.draft.isLoading) return;
    const { homework, selection } = this.#current;
    const dataset = selection?.dataset;
    this.#class.follow();
    const inputs = [
      dataset && objectId(dataset.records ?? dataset),
      homework?.rows,
      homework?.tasks.map(({ solution }) => solution),
    ];
    this.#sample.follow(inputs, async (signal) =>
      dataset && homework
        ? answersFor(
            (await studentTable(dataset, homework.rows, "sample", signal)).csv,
            dataset.roles,
            homework.tasks,
            signal,
          )
        : [],
    );
  }

  #finished = (): EditorOutput => {
    const { homework, dataset, selection, markdown, header } = this.#current;
    this.throwOnErrors(this.#diagnostics);
    if (!homework || !dataset || !selection) throw new Error("The table has not been read.");
    return { source: { markdown, files: header.context.folder.used }, homework, dataset, selection };
  };

  #row(part: Part, at: number, { homework, dataset, header }: Compiled): Row {
    const tasks = homework?.tasks.filter((task) => task.part === part) ?? [];
    const points = pointsText(tasks.reduce((sum, { points }) => sum + points, 0));
    if (part.kind !== "use")
      return tasks[0]
        ? { name: tasks[0].title || "A task", detail: points }
        : { name: at === 0 ? "Introduction" : "A task", detail: "" };
    const name = listed(namesIn(part).map((typed) => new Map(Object.entries(BANK)).get(typed)?.title ?? typed));
    const writeOut = (): void => {
      const parts = dataset ? bankParts(part, dataset, header, []) : [];
      this.apply(
        spliceParts(
          this.draft.markdown,
          at,
          1,
          parts.map(({ kind, lines }) => ({ kind, text: textOf(lines) })),
        ),
      );
    };
    const actions = html`<button class="quiet" aria-label="Edit ${quoted(name)} as Markdown" @click=${writeOut}>Edit</button>`;
    return {
      name,
      detail: `${counted(tasks.length, "task")}, ${points}`,
      actions: tasks.length > 0 ? actions : nothing,
    };
  }

  #useTable = (name: string): Promise<void> =>
    this.attempt(async () =>
      this.draft.change(await withRealTable(this.draft, name === SIMULATED_NAME ? undefined : name)),
    );

  #goToClass = (): void => {
    const heading = this.querySelector<HTMLElement>(".class h2");
    heading?.focus({ preventScroll: true });
    heading?.scrollIntoView();
  };

  #tableNote(): unknown {
    const { homework, selection, header } = this.#current;
    if (!homework || !selection) return nothing;
    const rows = `${count(homework.rows)} ${header.isSimulated ? "simulated loan applicants" : "rows of your table"}`;
    const advice = header.isSimulated
      ? "To use your own table, drop it here."
      : "To send other columns, tick them below.";
    return html`<p class="aside">Each student gets ${rows}, with ${listed(selection.dataset.columns)}. ${advice}</p>`;
  }

  #sharing(): unknown {
    const { homework, selection, markdown } = this.#current;
    if (!homework || !selection?.table) return nothing;
    const tick = (names: string[] | undefined): void =>
      this.draft.change({ markdown: withFrontMatter(markdown, ["table", "share"], names) });
    const summary = html`<span><b>Students get</b> the ticked columns, in a sample of ${counted(homework.rows, "row")} each. The class’s file holds
      all the rows. ${homework.tasks.some(trainsModel) ? "A task’s model learns from these columns, so a tick can change its answer." : ""}</span>`;
    return sharingPanel(summary, [sharedTableView(selection.table, "Your table", tick)]);
  }

  override render(): TemplateResult {
    const intro = html`<h1>Homework</h1>
      <p class="lede">Each student gets the same tasks on a table of their own, and their numbers are <a href="#marking">marked for you</a>.</p>`;
    if (this.draft.isLoading) return html`<div aria-busy="true">${intro}</div>`;
    const compiled = this.#current;
    const { header, homework, dataset, selection } = compiled;
    const bank = guard([dataset, header.confounder, header.feature], () => bankOptions(dataset, header));
    const { parts } = header.source;
    const diagnostics = this.#diagnostics;
    const own = snippets(dataset);
    const isReady = !this.#loadedTable.running && !this.#sample.running;
    const current = parts[partAt(parts, this.line)]?.lines[0].number;
    const answers = this.#sample.value;
    return html`
      ${intro} ${this.toolbar(header.title, TEMPLATES, html`<button class="primary" @click=${this.#goToClass}>Give it out</button>`)}
      ${this.#olderKeyNote()}
      <div class="editor" aria-busy=${!isReady || this.draft.isBusy || this.#class.job.running || this.#class.saving.running}>
        <div class="stack">
          <h2>Tasks <small>${homework?.tasks.length}</small></h2>
          <div class="adders">
            ${this.actionMenu("Use a table…", tableOptions(), this.#useTable)}
            ${this.actionMenu("Add from the bank…", bank, (name) => this.add(useDirective(name)))}
            ${this.actionMenu(
              "Add your own…",
              Object.keys(own).map((name) => html`<option>${name}</option>`),
              (name) => this.add({ kind: "written", text: own[name] ?? "" }),
            )}
          </div>
          ${this.partList("Tasks", parts, (part, at) => this.#row(part, at, compiled))}
        </div>
        <div class="stack"><h2>Markdown</h2>${this.textBox("The homework’s Markdown")}</div>
        <div class="stack capped">
          <h2>One student’s tasks and answers</h2>
          ${this.diagnosticList(diagnostics)} ${this.#tableNote()}
          ${guard([homework, answers, current], () => (homework ? tasksPreview(homework, answers, current) : nothing))}
        </div>
      </div>
      ${this.#sharing()} ${this.#class.view(homework && dataset && selection && { homework, dataset, selection }, isReady, this.#finished)} ${this.footer()}
    `;
  }

  override updated(): void {
    super.updated();
    const [sample, task] = [".sample", ".sample [aria-current=true]"].map((selector) =>
      this.querySelector<HTMLElement>(selector),
    );
    if (sample && task && task !== this.#shownTask) sample.scrollTop = task.offsetTop;
    this.#shownTask = task;
  }
}

customElements.define("evenhand-homework", HomeworkEditor);
