// `#homework`: pick or write tasks, paste a roster, and save a file for each student and a key.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { Editor, type Row } from "../authoring/editor.js";
import { partAt, spliced, used, withFrontMatter } from "../authoring/edits.js";
import { identity } from "../authoring/identity.js";
import type { Files, Folder } from "../course/files.js";
import { inOrder, type Problem } from "../course/problems.js";
import { namesIn, type Part, textOf } from "../course/source.js";
import type { Manuscript } from "../course/stored.js";
import { cast } from "../data/cast.js";
import { errorNote, field, progressBar, typedValue } from "../ui/controls.js";
import { download, slug } from "../ui/download.js";
import { Job } from "../ui/job.js";
import { count, counted, listed, quoted } from "../views/format.js";
import { zipped } from "../views/zip.js";
import { answersFor, TaskError } from "./answers.js";
import { BANK } from "./bank.js";
import { borrowedParts, compileHomework, type Heading, type Homework, readHeading } from "./compile.js";
import { type Frame, type Framed, frameOf, SIMULATED, variantOf } from "./frame.js";
import "./homework.css";
import { type Expected, type Key, readKey, writeKey } from "./key.js";
import { keepKey } from "./marking/gradebook.js";
import { fileName, pointsText, sheetPage } from "./paper.js";
import { tasksPreview } from "./preview.js";
import { readClass } from "./roster.js";
import { inWordingOf, newSecret, type SetHomework, setHomework } from "./set.js";
import { FIRST, STARTS, snippets } from "./starts.js";

interface Compiled {
  markdown: string;
  files: Files;
  frame: Frame | undefined;
  heading: Heading;
  homework: Homework | undefined;
}

type Given = Pick<Key, "title" | "markdown" | "tasks" | "students">;

function compile({ markdown, files }: Manuscript, frame: Frame | undefined): Compiled {
  const heading = readHeading(markdown, files);
  return { markdown, files, frame, heading, homework: frame && compileHomework(heading, frame) };
}

export class HomeworkEditor extends Editor {
  readonly #framed = new Job<Framed>(this, { clears: true });
  /** One student's answers, which show whether each task has one. */
  readonly #sample = new Job<Expected[]>(this, { clears: true });
  readonly #set = new Job<SetHomework>(this, { clears: true });
  #compiled: Compiled | undefined;
  #class = { roster: "", secret: newSecret() };
  /** Of the key that was last made or reopened. */
  #given: Given | undefined;
  /** How many students' files, set earlier under this title, the new key does not mark. */
  #outdated = 0;
  /** What the homework was set from. */
  #setFrom = "";
  #shownTask: HTMLElement | null | undefined;

  constructor() {
    super("homework", FIRST);
    this.draft.records.get<{ roster: string; secret: string }>("class").then((kept) => this.#changeClass(kept ?? {}));
    this.draft.records.get<Given>("given").then((kept) => kept && this.#keepGiven(kept));
  }

  #keepGiven({ title, markdown, tasks, students }: Given): void {
    this.#given = { title, markdown, tasks, students };
    this.draft.records.put("given", this.#given);
  }

  #asGiven(homework: Homework): Homework {
    if (!this.#given) return homework;
    const { files, frame } = this.#current;
    return inWordingOf(this.#given.tasks, compile({ markdown: this.#given.markdown, files }, frame).homework, homework);
  }

  #changeClass(changes: { roster?: string; secret?: string }): void {
    this.#class = { ...this.#class, ...changes };
    this.draft.records.put("class", this.#class);
    this.requestUpdate();
  }

  protected override reopen(text: string): Manuscript {
    const key = readKey(text);
    const { markdown, files, roster, secret } = key;
    this.#keepGiven(key);
    this.#changeClass({ roster, secret });
    return { markdown, files };
  }

  protected override folderOf(manuscript: Manuscript): Folder {
    return (manuscript === this.draft ? this.#current : compile(manuscript, this.#current.frame)).heading.context
      .folder;
  }

  /** Its guessed roles are written out, so that the lecturer sees them and can put them right. */
  protected override async withTable(markdown: string, file: string, bytes: Uint8Array): Promise<string> {
    const { table, roles } = await cast(bytes, {});
    table.dispose();
    const given = Object.entries({
      file,
      group: roles.group?.[0],
      outcome: roles.outcome,
      prediction: roles.prediction,
    });
    return withFrontMatter(markdown, ["table"], Object.fromEntries(given.filter(([, value]) => value !== undefined)));
  }

  get #current(): Compiled {
    const { markdown, files } = this.draft;
    if (this.#compiled?.markdown !== markdown || this.#compiled.files !== files)
      this.#compiled = compile(this.draft, undefined);
    const { own, isSimulated } = this.#compiled.heading;
    const inputs = [isSimulated, own && identity(own.bytes), own?.roles, own?.lines, own?.line];
    this.#framed.follow(inputs, async (signal) =>
      own ? frameOf(own, signal) : { frame: isSimulated ? SIMULATED : undefined, problems: [] },
    );
    const frame = this.#framed.value?.frame;
    if (this.#compiled.frame !== frame) this.#compiled = compile(this.draft, frame);
    return this.#compiled;
  }

  get #problems(): Problem[] {
    const { heading, homework } = this.#current;
    const { error, fault } = this.#sample;
    const failed =
      fault instanceof TaskError
        ? homework?.tasks.find(({ solution }) => JSON.stringify(solution) === JSON.stringify(fault.task.solution))
        : undefined;
    const ofSample = error ? [{ line: failed?.part.lines[0].number ?? 1, message: error }] : [];
    const ofFrame = this.#framed.error
      ? [{ line: 1, message: this.#framed.error }]
      : (this.#framed.value?.problems ?? []);
    return inOrder([...(homework ?? heading.context).problems, ...ofFrame, ...ofSample]);
  }

  override willUpdate(): void {
    if (this.draft.isLoading) return;
    const { homework, frame, markdown, files } = this.#current;
    const from = JSON.stringify([markdown, identity(files), this.#class]);
    if (from !== this.#setFrom) this.#set.forget();
    this.#setFrom = from;
    const inputs = [frame && identity(frame), homework?.rows, homework?.tasks.map(({ solution }) => solution)];
    this.#sample.follow(inputs, async (signal) =>
      frame && homework
        ? answersFor(await variantOf(frame, homework.rows, "sample", signal), frame.roles, homework.tasks, signal)
        : [],
    );
  }

  #start = (): void => {
    const { homework, frame, markdown, heading } = this.#current;
    const problems = this.#problems;
    const { isFaulty, reading } = readClass(this.#class.roster);
    this.#set.start(async (signal, report) => {
      this.refuseFaults(problems);
      if (isFaulty || !homework || !frame) throw new Error(reading);
      const manuscript = { markdown, files: heading.context.folder.used };
      const order = { manuscript, homework: this.#asGiven(homework), frame, ...this.#class };
      const set = await setHomework(order, signal, report);
      const earlier = this.#given?.title === set.key.title ? this.#given.students : [];
      this.#outdated = earlier.filter(({ id }) => !set.key.students.some((student) => student.id === id)).length;
      this.#keepGiven(set.key);
      await keepKey(set.key);
      return set;
    });
  };

  #row(part: Part, at: number): Row {
    const { homework, frame, heading } = this.#current;
    const tasks = homework?.tasks.filter((task) => task.part === part) ?? [];
    const points = pointsText(tasks.reduce((sum, { points }) => sum + points, 0));
    if (part.kind !== "use")
      return tasks[0]
        ? { name: tasks[0].title || "A task", detail: points }
        : { name: at === 0 ? "Introduction" : "A task", detail: "" };
    const name = listed(namesIn(part).map((typed) => new Map(Object.entries(BANK)).get(typed)?.title ?? typed));
    const writeOut = (): void => {
      const parts = frame ? borrowedParts(part, frame, heading.confounder, []) : [];
      this.apply(
        spliced(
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

  #tableNote(): unknown {
    const { homework, frame, heading } = this.#current;
    if (!homework || !frame) return nothing;
    const rows = count(homework.rows);
    if (heading.isSimulated)
      return html`<p class="aside">Each student gets ${rows} simulated loan applicants, with ${listed(frame.columns)}. To use your own table, drop it here.</p>`;
    return html`<p class="note data"><b>Each student gets ${rows} rows of your table, with every column. Together, a class can rebuild all of it:</b>
      ${this.#framed.value?.description}.</p>`;
  }

  #results(): unknown {
    const { value: set, running, share, error } = this.#set;
    if (running) return progressBar("Making each student’s table and answers", share, () => this.#set.cancel());
    const isReady = !this.#framed.running && !this.#sample.running;
    if (!set)
      return [
        html`<p><button class="primary" ?disabled=${!isReady} @click=${this.#start}>Set the homework</button></p>`,
        errorNote(error),
      ];
    const name = slug(set.key.title) || "homework";
    const saveSheets = (): void =>
      download(
        `${name}-students.zip`,
        zipped(set.sheets.map((sheet, at) => [fileName(sheet.student.name, at, ""), sheetPage(sheet)])),
      );
    const saveKey = (): void =>
      download(`${name}-key.json`, new Blob([writeKey(set.key)], { type: "application/json" }));
    const outdated = html`<p class="note" role="status">This key does not mark the files that you set earlier for ${counted(this.#outdated, "student")},
      since the questions, the table or their line of the roster changed. If those are given out, keep the earlier key too.</p>`;
    return html`
      ${this.#outdated > 0 ? outdated : nothing}
      <div class="row">
        <button class="primary" @click=${saveSheets}>Save the students’ files</button>
        <button class="primary" @click=${saveKey}>Save the key</button>
      </div>
      <p>Give each student their own file. <b>Keep the key, and show it to no student:</b> it holds every answer, and you need
        it to <a href="#marking">mark the hand-ins</a>.</p>`;
  }

  override render(): TemplateResult {
    const intro = html`<h1>Homework</h1>
      <p class="lede">Each student gets the same tasks on a table of their own, and their numbers are <a href="#marking">marked for you</a>.</p>`;
    if (this.draft.isLoading) return html`<div aria-busy="true">${intro}</div>`;
    const { heading, homework, frame } = this.#current;
    const { parts } = heading.source;
    const problems = this.#problems;
    const own = snippets(frame);
    const { roster } = this.#class;
    const current = parts[partAt(parts, this.line)]?.lines[0].number;
    const answers = this.#sample.value;
    const box = html`<textarea rows="6" .value=${roster} @input=${(event: Event) => this.#changeClass({ roster: typedValue(event) })}></textarea>`;
    return html`
      ${intro} ${this.toolbar(heading.title, STARTS, html`<button class="primary" @click=${() => this.querySelector<HTMLElement>(".class textarea")?.focus()}>Go on to the class</button>`)}
      <div class="editor" aria-busy=${this.#framed.running || this.#sample.running || this.#set.running}>
        <div class="stack">
          <h2>Tasks <small>${homework?.tasks.length}</small></h2>
          <div class="adders">
            ${this.adder(
              "Add from the bank…",
              Object.entries(BANK).map(([name, { title }]) => html`<option value=${name}>${title}</option>`),
              (name) => this.add(used(name)),
            )}
            ${this.adder(
              "Add your own…",
              Object.keys(own).map((name) => html`<option>${name}</option>`),
              (name) => this.add({ kind: "written", text: own[name] ?? "" }),
            )}
          </div>
          ${this.partList("Tasks", parts, (part, at) => this.#row(part, at))}
        </div>
        <div class="stack"><h2>Markdown</h2>${this.textBox("The homework’s Markdown")}</div>
        <div class="stack capped">
          <h2>One student’s tasks and answers</h2>
          ${this.problemList(problems)} ${this.#tableNote()}
          ${guard([homework, answers, current], () => (homework ? tasksPreview(homework, answers, current) : nothing))}
        </div>
      </div>
      <section class="results class">
        <h2>Your class</h2>
        ${field("Students", box, "A name on each line, with any email or student number after it. Names never leave this tab.")}
        <p class="aside" role="status">${roster.trim() === "" ? "" : readClass(roster).reading}</p>
        ${this.#results()}
      </section>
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
