// The class in the homework's editor: its roster, setting the homework for it, and saving the files.
import { html, nothing, type TemplateResult } from "lit";
import type { Records } from "../records.js";
import { errorNote, field, progressBar, typedValue } from "../ui/controls.js";
import { download, slug } from "../ui/download.js";
import { Job, type JobHost } from "../ui/job.js";
import { counted } from "../views/format.js";
import { zipped } from "../views/zip.js";
import { compileHomework, type Homework, readHeading } from "./compile.js";
import { type Key, writeKey } from "./key.js";
import { keepKey } from "./marking/gradebook.js";
import { fileName, sheetPage } from "./paper.js";
import { readClass } from "./roster.js";
import { inWordingOf, newSecret, type Order, type SetHomework, setHomework } from "./set.js";

type Enrolment = Pick<Order, "roster" | "secret">;

/** What the editor contributes to an order. */
export type Written = Omit<Order, keyof Enrolment | "worded" | "earlier">;

/** Of the key that was last made or reopened. */
interface Given extends Pick<Key, "title" | "markdown" | "tasks"> {
  studentIds: string[];
  /** Not in what 0.2.0 kept. */
  answers?: Order["earlier"];
}

export class ClassPanel {
  readonly job: Job<SetHomework>;
  readonly #host: JobHost;
  readonly #records: Records;
  #enrolment: Enrolment = { roster: "", secret: newSecret() };
  #given: Given | undefined;
  /** How many students' files, set earlier under this title, the new key does not mark. */
  #outdated = 0;
  #setFrom = "";

  constructor(host: JobHost, records: Records) {
    this.job = new Job(host, { clears: true });
    this.#host = host;
    this.#records = records;
    records.get<Enrolment>("class").then((kept) => this.#change(kept ?? {}));
    records.get<Given>("given").then((kept) => {
      this.#given ??= kept;
    });
  }

  #change(changes: Partial<Enrolment>): void {
    this.#enrolment = { ...this.#enrolment, ...changes };
    this.#records.put("class", this.#enrolment);
    this.#host.requestUpdate();
  }

  #keepGiven({ title, markdown, tasks, homework, students }: Key): void {
    this.#given = { title, markdown, tasks, studentIds: students.map(({ id }) => id), answers: { homework, students } };
    this.#records.put("given", this.#given);
  }

  reopen(key: Key): void {
    this.#keepGiven(key);
    this.#change({ roster: key.roster, secret: key.secret });
  }

  /** Withdraws the files once the `draft` or the class is no longer what they were set from. */
  follow(draft: unknown): void {
    const from = JSON.stringify([draft, this.#enrolment]);
    if (from !== this.#setFrom) this.job.forget();
    this.#setFrom = from;
  }

  #asGiven({ manuscript, homework, frame }: Written): Homework {
    if (!this.#given) return homework;
    const recompiled = compileHomework(readHeading(this.#given.markdown, manuscript.files), frame);
    return inWordingOf(this.#given.tasks, recompiled, homework);
  }

  #start(finished: () => Written): void {
    this.job.start(async (signal, report) => {
      const written = finished();
      const { isFaulty, reading } = readClass(this.#enrolment.roster);
      if (isFaulty) throw new Error(reading);
      const set = await setHomework(
        { ...written, worded: this.#asGiven(written), earlier: this.#given?.answers, ...this.#enrolment },
        signal,
        report,
      );
      const earlier = this.#given?.title === set.key.title ? this.#given.studentIds : [];
      this.#outdated = earlier.filter((id) => !set.key.students.some((student) => student.id === id)).length;
      this.#keepGiven(set.key);
      await keepKey(set.key);
      return set;
    });
  }

  #files({ key, sheets }: SetHomework): TemplateResult {
    const name = slug(key.title) || "homework";
    const saveSheets = (): void =>
      download(
        `${name}-students.zip`,
        zipped(sheets.map((sheet, at) => [fileName(sheet.student.name, at, ""), sheetPage(sheet)])),
      );
    const saveKey = (): void => download(`${name}-key.json`, new Blob([writeKey(key)], { type: "application/json" }));
    const outdated = html`<p class="note" role="status">This key does not mark the files that you set earlier for ${counted(this.#outdated, "student")},
      since the questions, the table, the columns that a model learns from or their line of the roster changed. If those are given out, keep the earlier key too.</p>`;
    return html`
      ${this.#outdated > 0 ? outdated : nothing}
      <div class="row">
        <button class="primary" @click=${saveSheets}>Save the students’ files</button>
        <button class="primary" @click=${saveKey}>Save the key</button>
      </div>
      <p>Give each student their own file. <b>Keep the key, and show it to no student:</b> it holds every answer, and you need
        it to <a href="#marking">mark the hand-ins</a>.</p>`;
  }

  #step(isReady: boolean, finished: () => Written): unknown {
    const { value: set, running, share, error } = this.job;
    if (running) return progressBar("Making each student’s table and answers", share, () => this.job.cancel());
    if (set) return this.#files(set);
    return [
      html`<p><button class="primary" ?disabled=${!isReady} @click=${() => this.#start(finished)}>Set the homework</button></p>`,
      errorNote(error),
    ];
  }

  /** `finished` gives the homework, and throws if it has a fault. */
  view(isReady: boolean, finished: () => Written): TemplateResult {
    const { roster } = this.#enrolment;
    const box = html`<textarea rows="6" .value=${roster} @input=${(event: Event) => this.#change({ roster: typedValue(event) })}></textarea>`;
    return html`<section class="results class">
      <h2>Your class</h2>
      ${field("Students", box, "A name on each line, with any email or student number after it. Names never leave this tab.")}
      <p class="aside" role="status">${roster.trim() === "" ? "" : readClass(roster).reading}</p>
      ${this.#step(isReady, finished)}
    </section>`;
  }
}
