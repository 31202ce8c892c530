// `#marking`: drop in a key and the hand-ins, and get a gradebook.
import { html, LitElement, nothing, type TemplateResult } from "lit";
import "../../lab/lab.css";
import { acrossReload } from "../../storage.js";
import { choices, errorNote, field, progressBar, select } from "../../ui/controls.js";
import { download, slug } from "../../ui/download.js";
import { filePicker, takeDrops } from "../../ui/files.js";
import { Job } from "../../ui/job.js";
import { count, counted, quoted } from "../../views/format.js";
import { zipped } from "../../views/zip.js";
import type { HandIn } from "../key.js";
import { taskName } from "../paper.js";
import { feedbackFiles, gradesCsv } from "./exports.js";
import { Gradebook, keepKey, type Listed, markingRecords } from "./gradebook.js";
import { enter, type Pile, sortFiles } from "./intake.js";
import "./marking.css";
import type { Script } from "./marks.js";
import { type Book, classTable, scriptView, sideBySide, taskTable } from "./views.js";

const TABS = { class: "Gradebook", missed: "What was missed", task: "By task", student: "By student" };
const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const EMPTY: Pile = { keys: [], received: [], setAside: [] };

const NOT_KEPT =
  "This browser is not keeping your marks. Press “Save the marking” before you reload or close this tab.";

const note = (text: string): TemplateResult => html`<p class="note" role="status">${text}</p>`;

interface Place {
  tab: keyof typeof TABS;
  task?: number;
  student?: string;
}

const waitingIn = (scripts: Script[], task: number): number =>
  scripts.filter(({ handIn, marks }) => handIn && marks[task]?.points === undefined).length;

export class Marking extends LitElement {
  readonly #records = markingRecords(() => this.requestUpdate());
  readonly #reading = new Job<void>(this);
  #book: Gradebook | undefined;
  #listed: Listed[] = [];
  /** Hand-ins that wait for their key. */
  #pile = EMPTY;
  /** Files that are dropped while others are being read are read with them. */
  #queue: File[] = [];
  #place: Place = acrossReload("marking", () => this.#place) ?? { tab: "class" };

  constructor() {
    super();
    takeDrops(this, this.#take);
    this.#reading.start(async () => this.#open(await this.#kept(await this.#records.get("current"))));
  }

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  #kept = async (homework: string | undefined): Promise<Gradebook | undefined> =>
    homework === undefined ? undefined : Gradebook.kept(homework, this.#records);

  async #open(book: Gradebook | undefined): Promise<void> {
    this.#book = book;
    this.#records.put("current", book?.key.homework);
    this.#listed = (await this.#records.all<Listed>("list/")).sort((a, b) => b.keptAt - a.keptAt);
  }

  /** That of most of the hand-ins, among the keys that came with them, the open one and those kept here. */
  async #bookFor({ keys, received }: Pile): Promise<Gradebook | undefined> {
    const votes = (homework: string): number => received.filter((one) => one.homework === homework).length;
    const brought: Gradebook[] = [];
    // A key with more students is the later one.
    for (const key of keys.toSorted((a, b) => a.students.length - b.students.length)) {
      await keepKey(key, this.#records);
      brought.unshift(await Gradebook.open(key, this.#records));
    }
    if (brought.length > 0) return brought.sort((a, b) => votes(b.key.homework) - votes(a.key.homework))[0];
    const [likeliest] = [...new Set(received.map(({ homework }) => homework))].sort((a, b) => votes(b) - votes(a));
    const open = this.#book?.key.homework;
    // One stray file is named, and does not change the gradebook on show.
    const staysOpen = open !== undefined && (received.length <= 1 || votes(open) >= votes(likeliest ?? ""));
    if (this.#records.isFailing) return this.#book;
    return (
      (await this.#kept(staysOpen ? open : likeliest)) ??
      (received.length > 1 && votes(open ?? "") === 0 ? undefined : this.#book)
    );
  }

  #take = (files: File[]): void => {
    this.#queue = this.#reading.running ? [...this.#queue, ...files] : files;
    this.#reading.start(async (signal, report) => {
      const sorted = await sortFiles(this.#queue, signal, (share) => report(undefined, share));
      const pile = {
        ...sorted,
        received: [...this.#pile.received, ...sorted.received],
        setAside: [...this.#pile.setAside, ...sorted.setAside],
      };
      const book = await this.#bookFor(pile);
      signal.throwIfAborted();
      if (book) enter(book, pile);
      this.#pile = book ? EMPTY : pile;
      await this.#open(book);
    });
  };

  #goTo(place: Partial<Place>): void {
    this.#place = { ...this.#place, ...place };
    this.requestUpdate();
  }

  #duplicates(book: Gradebook): TemplateResult[] {
    return book.key.students.flatMap(({ id, name }) => {
      const [marked, ...others] = book.handInsOf(id) as [HandIn, ...HandIn[]];
      return others.map(({ file, answers, savedAt }) => {
        if (JSON.stringify(answers) === JSON.stringify(marked.answers))
          return html`<li><b>${file}</b> It is a duplicate of ${marked.file}, from ${quoted(name)}.</li>`;
        const prefer = (): void => {
          book.prefer({ student: id, savedAt });
          this.requestUpdate();
        };
        return html`<li><b>${file}</b> It is a second hand-in from ${quoted(name)}, with other answers, saved ${WHEN.format(savedAt)}.
          The one marked is ${marked.file}, saved ${WHEN.format(marked.savedAt)}. <button @click=${prefer}>Mark this one instead</button></li>`;
      });
    });
  }

  #unmarkedFiles(): unknown {
    const book = this.#book;
    const aside = (book ?? this.#pile).setAside.map(({ file, reason }) => html`<li><b>${file}</b> ${reason}</li>`);
    const items = [...aside, ...(book ? this.#duplicates(book) : [])];
    if (items.length === 0) return nothing;
    return html`<details class="note unmarked" open>
      <summary>${counted(items.length, "file is", "files are")} not marked</summary><ul>${items}</ul>
    </details>`;
  }

  #tab(book: Book): unknown {
    const { key, scripts } = book;
    const { tab, task, student } = this.#place;
    const handedIn = scripts.filter(({ handIn }) => handIn);
    if (tab === "missed") return taskTable(book);
    if (tab === "task") {
      const waiting = key.tasks.map((_, at) => waitingIn(scripts, at));
      const at = task !== undefined && task < key.tasks.length ? task : Math.max(0, waiting.findIndex(Boolean));
      this.#place.task = at;
      const options = key.tasks.map((one, at): [string, string] => [
        String(at),
        taskName(one, at) + (waiting[at] ? ` (${waiting[at]} to mark)` : ""),
      ]);
      return [
        html`<div class="fields wide">${field(
          "Task",
          select("Task", options, String(at), (chosen) => book.showTask(Number(chosen))),
        )}</div>`,
        sideBySide(book, at),
      ];
    }
    const script = handedIn.find((other) => other.student.id === student) ?? handedIn[0];
    if (tab === "class" || !script) return classTable(book);
    const options = handedIn.map(({ student }): [string, string] => [
      student.id,
      `${student.name} ${student.identifier}`.trim(),
    ]);
    return [
      html`<div class="fields wide">${field("Student", select("Student", options, script.student.id, book.showStudent))}</div>`,
      scriptView(book, script),
    ];
  }

  #gradebook(gradebook: Gradebook): TemplateResult {
    const { key, scripts } = gradebook;
    const book: Book = {
      key,
      scripts,
      give: (mark) => {
        gradebook.give(mark);
        this.requestUpdate();
      },
      showStudent: (student) => this.#goTo({ tab: "student", student }),
      showTask: (task) => this.#goTo({ tab: "task", task }),
    };
    const name = slug(key.title) || "homework";
    const waiting = key.tasks.reduce((total, _, at) => total + waitingIn(scripts, at), 0);
    const toHand = (): void => book.showTask(key.tasks.findIndex((_, at) => waitingIn(scripts, at) > 0));
    const forget = async (): Promise<void> => {
      if (!confirm(`Delete the key, the hand-ins and your marks for ${quoted(key.title)} from this browser?`)) return;
      await gradebook.forget();
      await this.#open(undefined);
      this.requestUpdate();
    };
    return html`<section class="results">
      <h2>${key.title}</h2>
      <p role="status">${count(scripts.filter(({ handIn }) => handIn).length)} of ${counted(scripts.length, "student")} handed in.
        ${waiting > 0 ? html`<button @click=${toHand}>Mark ${counted(waiting, "answer")} by hand</button>` : "Nothing waits to be marked by hand."}</p>
      ${this.#unmarkedFiles()}
      <div class="row">
        <button class="primary" @click=${() => download(`${name}-grades.csv`, new Blob([gradesCsv(key, scripts)], { type: "text/csv" }))}>Save the grades as CSV</button>
        <button @click=${() => download(`${name}-feedback.zip`, zipped(feedbackFiles(key, scripts)))}>Save the feedback</button>
        <button @click=${() => download(`${name}-marking.json`, new Blob([gradebook.saved], { type: "application/json" }))}>Save the marking</button>
      </div>
      <div>${choices("View", Object.entries(TABS) as [Place["tab"], string][], this.#place.tab, (tab) => this.#goTo({ tab }))}</div>
      ${this.#tab(book)}
      <div class="row between"><p class="aside">The key, the answers and your marks stay in this browser until you delete them, and anyone who uses it can open them.</p>
        <button @click=${forget}>Delete this marking</button></div>
    </section>`;
  }

  #chooser(): unknown {
    const others = this.#listed.filter(({ homework }) => homework !== this.#book?.key.homework);
    if (others.length === 0) return nothing;
    const options = others.map(({ homework, title, students, keptAt }): [string, string] => [
      homework,
      `${title}, ${counted(students, "student")}, ${WHEN.format(keptAt)}`,
    ]);
    const open = (homework: string): void =>
      void (homework && this.#reading.start(async () => this.#open(await this.#kept(homework))));
    return select("Homework kept in this browser", [["", "Open homework that is kept here…"], ...options], "", open);
  }

  override render(): TemplateResult {
    const { running, share, error } = this.#reading;
    const waiting = this.#pile.received;
    return html`
      <h1>Marking</h1>
      <p class="lede">Drop the key of your <a href="#homework">homework</a> and all the hand-ins here: files, a folder or a zip. Nothing leaves this tab.</p>
      <div class="row intake" aria-busy=${running}>
        ${filePicker("Choose the key and the hand-ins", this.#take, this.#book ? "" : "primary")} ${this.#chooser()}
        ${running && share !== undefined ? progressBar("Reading the hand-ins", share, () => this.#reading.cancel()) : nothing}
      </div>
      <div class="stack">
        ${errorNote(error)}
        ${this.#records.isFailing ? note(NOT_KEPT) : nothing}
        ${waiting.length > 0 ? note(`${counted(waiting.length, "hand-in")} for ${quoted(waiting[0]?.title ?? "")}. Now bring the key that was saved with that homework.`) : nothing}
        ${this.#book ? nothing : this.#unmarkedFiles()}
      </div>
      ${this.#book ? this.#gradebook(this.#book) : nothing}
    `;
  }
}

customElements.define("evenhand-marking", Marking);
