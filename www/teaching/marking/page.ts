// `#marking`: drop in a key and the hand-ins, and get a gradebook.
import { html, nothing, type TemplateResult } from "lit";
import "../../lab/lab.css";
import { isImage } from "../../formats/course/attachments.js";
import { isLaterKey, type Key, writeKey } from "../../formats/homework/answer-key.js";
import { unlock, withoutRecovery } from "../../formats/recovery-file.js";
import { readFile } from "../../formats/zip.js";
import { pointsText, taskName } from "../../lab/homework/page-frame.js";
import { count, counted, quoted, timeOf } from "../../runtime/format-text.js";
import { isSame } from "../../runtime/same-json.js";
import { markExported } from "../../runtime/storage/database.js";
import { acrossReload } from "../../runtime/storage/web-storage.js";
import { Job } from "../../ui/background-job.js";
import { choices, errorNote, field, inputValue, progressBar, select } from "../../ui/controls.js";
import { download, slug } from "../../ui/download.js";
import { acceptDrops, filePicker } from "../../ui/file-input.js";
import { LightElement } from "../../ui/light-dom-element.js";
import { markup } from "../../ui/render-to-html.js";
import { sanitise } from "../../ui/sanitise-html.js";
import { failureNote, recoveryNote, whereKept } from "../../ui/storage-notes.js";
import { TypingPause } from "../../ui/typing-pause.js";
import { gradesCsv } from "./export-grades.js";
import { feedbackZip } from "./feedback.js";
import { type StoredGradebook as Gradebook, GradebookIndex, type Merged } from "./gradebook-index.js";
import { labelOf, ownerQuestions, platformPanel } from "./platform-panel.js";
import { addSubmissions, classifyFiles, type Submissions } from "./read-submissions.js";
import "./marking.css";
import { fullMarks, type StudentResult } from "./grade-answers.js";
import { classTable, type GradebookView, sideBySide, studentView, taskTable } from "./views.js";

const TABS = { class: "Gradebook", missed: "What was missed", task: "By task", student: "By student" };
const EMPTY: Submissions = { keys: [], received: [], exports: [], rejected: [] };

/** The most redraws while the right answers are worked out, and the fewest hand-ins between two. */
const [MAX_REDRAWS, MIN_PROGRESS_STEP] = [100, 10];

/** Up to so many students are redrawn within a frame or two. */
const LARGE_CLASS = 200;

const ADVICE = { save: "Save the marking", unlockWith: "its key" };

const note = (text: string): TemplateResult => html`<p class="note" role="status">${text}</p>`;

interface ViewState {
  homework?: string | undefined;
  tab: keyof typeof TABS;
  task?: number;
  student?: string;
}

const countUnmarked = (results: StudentResult[], task: number): number =>
  results.filter(({ handIn, marks }) => handIn && marks[task]?.points === undefined).length;

export class Marking extends LightElement {
  readonly #store = new GradebookIndex(() => this.requestUpdate());
  readonly #reading = new Job<void>(this);
  readonly #solving = new Job<void>(this);
  readonly #saving = new Job<void>(this);
  /** Each key of a mark is stored, but a large class is added up again only at a pause. */
  readonly #pause = new TypingPause(() => this.requestUpdate());
  #book: Gradebook | undefined;
  /** A key of the open homework that is not in use. */
  #otherKey: Key | undefined;
  /** Hand-ins that wait for their key. */
  #submissions = EMPTY;
  /** Files that are dropped while others are being read are read with them. */
  #queue: File[] = [];
  #place: ViewState = acrossReload("marking", () => this.#place) ?? { tab: "class" };

  constructor() {
    super();
    acceptDrops(this, this.#take);
    this.#reading.start(async () => {
      await this.#store.loaded;
      this.#open(await this.#store.open(this.#place.homework ?? this.#store.current));
    });
  }

  #open(book: Gradebook | undefined, otherKey?: Key): void {
    if (book !== this.#book) this.#book?.close();
    this.#book = book;
    this.#otherKey = otherKey;
    this.#place.homework = book?.key?.homework;
    this.#store.current = book?.key?.homework;
  }

  /** Picks the gradebook that matches most hand-ins, from the dropped keys, the open one and the stored ones. */
  async #bookFor({ keys, received }: Submissions): Promise<Partial<Merged>> {
    const votes = (homework = ""): number => received.filter((one) => one.homework === homework).length;
    let brought: Merged | undefined;
    for (const key of keys.toSorted((a, b) => votes(a.homework) - votes(b.homework))) {
      const other = brought?.other?.homework === key.homework ? brought.other : undefined;
      brought?.book.close();
      brought = await this.#store.merge(key, { hasFile: true });
      brought.other ??= other;
    }
    if (brought) return brought;
    const [likeliest] = [...new Set(received.map(({ homework }) => homework))].sort((a, b) => votes(b) - votes(a));
    const open = this.#book?.key?.homework;
    const same = open === undefined ? {} : { book: this.#book, other: this.#otherKey };
    // One stray file is named, and does not change the gradebook on show.
    if (open !== undefined && (received.length <= 1 || votes(open) >= votes(likeliest))) return same;
    const book = await this.#store.open(likeliest ?? this.#store.current);
    if (book) return { book };
    return votes(open) > 0 ? same : {};
  }

  #take = (files: File[]): void => {
    this.#queue = this.#reading.running ? [...this.#queue, ...files] : files;
    this.#reading.start(async (signal, report) => {
      const brought = (await withoutRecovery(this.#queue)).map((file) => ({
        name: file.webkitRelativePath || file.name,
        size: file.size,
        read: async () => (await readFile(file)).bytes,
      }));
      const read = await classifyFiles(brought, signal, (done) => report(undefined, done));
      const submissions = {
        ...read,
        received: [...this.#submissions.received, ...read.received],
        exports: read.exports.length > 0 ? read.exports : this.#submissions.exports,
        rejected: [...this.#submissions.rejected, ...read.rejected],
      };
      const { book, other } = await this.#bookFor(submissions);
      signal.throwIfAborted();
      if (book?.key) addSubmissions(book, book.key, submissions);
      this.#submissions = book?.key ? EMPTY : submissions;
      this.#open(book, other);
    });
  };

  override shouldUpdate(): boolean {
    return !this.#pause.isAwaited;
  }

  /** Whatever brings a hand-in or a revision, in any tab, its right answers are then worked out. */
  override willUpdate(): void {
    const book = this.#book;
    if (!book || this.#reading.running) return;
    const wanted = book.class.unsolved.map(({ handIn, tasks }) => [handIn.student, handIn.edition, tasks.length]);
    const step = Math.max(MIN_PROGRESS_STEP, Math.ceil(wanted.length / MAX_REDRAWS));
    this.#solving.follow([book.key?.homework, book.key?.revision, wanted], (signal, report) =>
      book.solve(signal, (done) => Math.round(done * wanted.length) % step === 0 && report(undefined, done)),
    );
  }

  #otherKeyNote(book: Gradebook, key: Key): unknown {
    const other = this.#otherKey;
    if (!other) return nothing;
    const described = (one: Key): string =>
      [
        one.students.length > 0 && counted(one.students.length, "student"),
        pointsText(fullMarks(one)),
        one.revision && `set ${timeOf(one.revision)}`,
      ]
        .filter(Boolean)
        .join(", ");
    const swap = (): void => {
      this.#otherKey = key;
      book.useKey(other);
    };
    return html`<div class="note row between" role="status">
      <span>This homework has two keys. The marks use ${isLaterKey(key, other) ? "the later one" : "the one that was here first"}
        (${described(key)}), and not the other (${described(other)}).</span>
      <button @click=${swap}>Use the other key</button>
    </div>`;
  }

  #goTo(place: Partial<ViewState>): void {
    this.#place = { ...this.#place, ...place };
    this.requestUpdate();
  }

  #duplicates(book: Gradebook): TemplateResult[] {
    return book.class.results.flatMap(({ member: { name }, handIn: marked, others }) => {
      if (!marked) return [];
      return others.map(({ file, student, answers, savedAt }) => {
        if (isSame(answers, marked.answers))
          return html`<li><b>${file}</b> It is a duplicate of ${marked.file}, from ${quoted(name)}.</li>`;
        const prefer = (): void => book.prefer(student, savedAt);
        return html`<li><b>${file}</b> It is a second hand-in from ${quoted(name)}, with other answers, saved ${timeOf(savedAt)}.
          The one marked is ${marked.file}, saved ${timeOf(marked.savedAt)}. <button @click=${prefer}>Mark this one instead</button></li>`;
      });
    });
  }

  #unmarkedFiles(): unknown {
    const book = this.#book?.key && this.#book;
    const aside = (book ? [...book.rejected, ...book.class.waiting] : this.#submissions.rejected).map(
      ({ file, reason }) => html`<li><b>${file}</b> ${reason}</li>`,
    );
    const items = [...aside, ...(book ? this.#duplicates(book) : [])];
    if (items.length === 0) return nothing;
    return html`<details class="note unmarked" open>
      <summary>${counted(items.length, "file is", "files are")} not marked</summary><ul>${items}</ul>
    </details>`;
  }

  #tab(book: GradebookView): unknown {
    const { key, results } = book;
    const { tab, task, student } = this.#place;
    const handedIn = results.filter(({ handIn }) => handIn);
    if (tab === "missed") return taskTable(book);
    if (tab === "task") {
      const waiting = key.tasks.map((_, at) => countUnmarked(results, at));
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
    const result = handedIn.find((other) => other.member.key === student) ?? handedIn[0];
    if (tab === "class" || !result) return classTable(book);
    const options = handedIn.map(({ member }): [string, string] => [member.key, labelOf(member)]);
    return [
      html`<div class="fields wide">${field("Student", select("Student", options, result.member.key, book.showStudent))}</div>`,
      studentView(book, result),
    ];
  }

  #unsolved(key: Key, handIns: number): TemplateResult {
    const { running, share, error } = this.#solving;
    const again = html`<div><button @click=${() => this.#solving.forget()}>Go on marking</button></div>`;
    return html`<section class="results"><h2>${key.title}</h2>
      <p role="status">Working out the right answers for ${counted(handIns, "table")}.</p>
      ${running ? progressBar("Marking the hand-ins", share, () => this.#solving.cancel()) : [errorNote(error), again]}
    </section>`;
  }

  #gradebook(gradebook: Gradebook, key: Key): TemplateResult {
    const { results, unsolved } = gradebook.class;
    if (unsolved.length > 0) return this.#unsolved(key, unsolved.length);
    const book: GradebookView = {
      key,
      results,
      give: (marked, field, event) => {
        gradebook.give(marked, field, inputValue(event));
        if (results.length > LARGE_CLASS) this.#pause.follow(event);
      },
      showStudent: (student) => this.#goTo({ tab: "student", student }),
      showTask: (task) => this.#goTo({ tab: "task", task }),
    };
    const name = slug(key.title) || "homework";
    const waiting = key.tasks.reduce((total, _, at) => total + countUnmarked(results, at), 0);
    const toHand = (): void => book.showTask(key.tasks.findIndex((_, at) => countUnmarked(results, at) > 0));
    const forget = async (): Promise<void> => {
      if (
        !confirm(
          `Delete the key, the hand-ins and your marks for ${quoted(key.title)} from this browser? This cannot be undone.`,
        )
      )
        return;
      await this.#store.delete(gradebook, key);
      this.#open(undefined);
      this.requestUpdate();
    };
    const saveMarking = (): void => {
      // It may go to another marker, who needs none of the lecturer's table.
      const files = new Map([...key.files].filter(([name]) => isImage(name)));
      const editions = key.editions.map(({ records, ...edition }) => edition);
      const text = writeKey({ ...key, files, editions, marking: gradebook.marking });
      download(`${name}-marking.json`, new Blob([text], { type: "application/json" }));
      markExported();
      unlock(key.secret);
    };
    const saveFeedback = (): Promise<void> =>
      this.#saving.start(async () =>
        download(`${name}-feedback.zip`, await feedbackZip(key, results, (words) => markup(sanitise(words)))),
      );
    const handedIn = results.filter(({ handIn }) => handIn).length;
    const hasList = gradebook.export || key.students.length > 0;
    return html`<section class="results">
      <h2>${key.title}</h2>
      <p role="status">${hasList ? `${count(handedIn)} of ${counted(results.length, "student")}` : counted(handedIn, "student")} handed in.
        ${waiting > 0 ? html`<button @click=${toHand}>Mark ${counted(waiting, "answer")} by hand</button>` : "Nothing is left to mark by hand."}</p>
      ${this.#otherKeyNote(gradebook, key)} ${ownerQuestions(gradebook)} ${this.#unmarkedFiles()} ${platformPanel(gradebook, key)}
      <div class="row">
        <button class=${gradebook.export ? nothing : "primary"}
          @click=${() => download(`${name}-grades.csv`, new Blob([gradesCsv(key, results)], { type: "text/csv" }))}>Save the grades as CSV</button>
        <button @click=${saveFeedback}>Save the feedback</button>
        <button @click=${saveMarking}>Save the marking</button>
      </div>
      <div>${choices("View", Object.entries(TABS) as [ViewState["tab"], string][], this.#place.tab, (tab) => this.#goTo({ tab }))}</div>
      ${this.#tab(book)}
      <div class="row between"><p class="aside">${whereKept(ADVICE)}</p>
        <button @click=${forget}>Delete this marking</button></div>
    </section>`;
  }

  #chooser(): unknown {
    const others = this.#store.listed
      .map(({ value }) => value)
      .filter(({ homework }) => homework !== this.#book?.key?.homework);
    if (others.length === 0) return nothing;
    const options = others.map(({ homework, title, keptAt }): [string, string] => [
      homework,
      `${title}, ${timeOf(keptAt)}`,
    ]);
    const open = (homework: string): void =>
      void (homework && this.#reading.start(async () => this.#open(await this.#store.open(homework))));
    return select("Homework kept in this browser", [["", "Open stored homework…"], ...options], "", open);
  }

  override render(): TemplateResult {
    const { running, share, error } = this.#reading;
    const waiting = this.#submissions.received;
    const { listed, locked } = this.#store;
    const key = this.#book?.key;
    return html`
      <h1>Marking</h1>
      <p class="lede">Drop the key of your <a href="#homework">homework</a> here, with your platform’s zip of submissions and its gradebook export. Nothing leaves this tab.</p>
      <div class="row intake" aria-busy=${running || this.#solving.running || this.#saving.running}>
        ${filePicker("Choose files", this.#take, key ? "" : "primary")} ${this.#chooser()}
        ${running && share !== undefined ? progressBar("Reading the hand-ins", share, () => this.#reading.cancel()) : nothing}
      </div>
      <div class="stack">
        ${errorNote(error ?? this.#saving.error)}
        ${failureNote(ADVICE)} ${recoveryNote(listed.map(({ secret }) => secret))}
        ${!key && locked > 0 ? html`<p class="aside">This browser holds ${counted(locked, "encrypted gradebook")}. To open one, drop its key here.</p>` : nothing}
        ${waiting.length > 0 ? note(`${counted(waiting.length, "hand-in")} for ${quoted(waiting[0]?.title ?? "")}. Now add the key that was saved with that homework.`) : nothing}
        ${waiting.length === 0 && this.#submissions.exports.length > 0 ? note("The gradebook is read. Now add the key and the hand-ins.") : nothing}
        ${key ? nothing : this.#unmarkedFiles()}
      </div>
      ${this.#book && key ? this.#gradebook(this.#book, key) : nothing}
    `;
  }
}

customElements.define("evenhand-marking", Marking);
