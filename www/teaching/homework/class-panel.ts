// The class in the homework's editor: its roster, setting the homework for it, and saving the files.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { contentIdOf, writeKey } from "../../formats/homework/answer-key.js";
import { parseRoster } from "../../formats/homework/roster.js";
import { unlock } from "../../formats/recovery-file.js";
import { createZip } from "../../formats/zip.js";
import { fileName, sheetPage } from "../../lab/homework/printable-page.js";
import { counted, quoted } from "../../results/format-text.js";
import { markExported } from "../../runtime/storage/database.js";
import { newSecret } from "../../runtime/storage/encryption.js";
import { Job, type JobHost } from "../../ui/background-job.js";
import { errorNote, field, inputValue, progressBar } from "../../ui/controls.js";
import { download, slug } from "../../ui/download.js";
import type { Draft } from "../editor/draft.js";
import { objectId } from "../editor/object-id.js";
import { answersCsv } from "../marking/export-grades.js";
import { compileHomework, type Homework, readHeader } from "./compile.js";
import { type LastKey, lastKeyOf, storeKey } from "./drafts-from-keys.js";
import { type HomeworkRequest, inWordingOf, type SetHomework, setHomework } from "./generate-files.js";

/** The part of a `HomeworkRequest` that the editor supplies. */
export type EditorOutput = Omit<HomeworkRequest, "roster" | "secret" | "worded" | "earlier">;

function withKeyWording({ source, homework, dataset }: EditorOutput, given: LastKey | undefined): Homework {
  if (!given) return homework;
  return inWordingOf(given.tasks, compileHomework(readHeader(given.markdown, source.files), dataset), homework);
}

export class ClassPanel {
  readonly job: Job<SetHomework>;
  readonly #draft: Draft;
  /** How many students' files, set earlier under this title, the new key does not mark. */
  #outdated = 0;
  /** The title of the earlier homework, if a new title has made this one new homework. */
  #earlierTitle: string | undefined;
  #setFrom = "";

  constructor(host: JobHost, draft: Draft) {
    this.job = new Job(host, { clears: true });
    this.#draft = draft;
  }

  get #roster(): string {
    return this.#draft.detail("roster") ?? "";
  }

  get #inputs(): string {
    const { info, markdown, files } = this.#draft;
    return JSON.stringify([info.id, markdown, objectId(files), this.#roster]);
  }

  /** Withdraws the files once the draft or the class is no longer what they were set from. */
  follow(): void {
    if (this.#inputs !== this.#setFrom) this.job.forget();
    this.#setFrom = this.#inputs;
  }

  /** The earlier homework keeps its draft, as it was set. */
  #forkDraft(earlier: LastKey, secret: string): void {
    const { markdown, files } = this.#draft;
    this.#draft.change({ markdown: earlier.markdown });
    this.#draft.open({ markdown, files }, secret, { roster: this.#roster });
    this.#setFrom = this.#inputs;
  }

  #start(finished: () => EditorOutput): void {
    this.job.start(async (signal, report) => {
      const written = finished();
      const roster = this.#roster;
      const { hasError, reading } = parseRoster(roster);
      if (hasError) throw new Error(reading);
      const last = this.#draft.detail<LastKey>("given");
      // Under another title it is other homework, whose tables must not follow from the first one's key.
      const isOther = last !== undefined && last.title !== written.homework.title;
      const given = isOther ? undefined : last;
      const secret = isOther ? newSecret() : (this.#draft.info.secret as string);
      const request = { ...written, worded: withKeyWording(written, given), earlier: given?.answers, roster, secret };
      const set = await setHomework(request, signal, report);
      signal.throwIfAborted();
      // Setting an old version again, unchanged, must not make it the latest.
      const isUnchanged = given?.contentId === contentIdOf(set.key);
      const revision = isUnchanged ? given.revision : Math.max(Date.now(), (given?.revision ?? 0) + 1);
      const key = { ...set.key, revision };
      this.#outdated = given?.studentIds.filter((id) => !key.students.some((student) => student.id === id)).length ?? 0;
      this.#earlierTitle = isOther ? last.title : undefined;
      if (isOther) this.#forkDraft(last, secret);
      this.#draft.setDetail("given", lastKeyOf(key));
      await storeKey(key, { hasFile: false });
      return { ...set, key };
    });
  }

  #files({ key, sheets }: SetHomework): TemplateResult {
    const name = slug(key.title) || "homework";
    const saveSheets = (): void =>
      download(
        `${name}-students.zip`,
        createZip(sheets.map((sheet, at) => [fileName(sheet.student.name, at, ""), sheetPage(sheet)])),
      );
    const saveKey = (): void => {
      download(`${name}-key.json`, new Blob([writeKey(key)], { type: "application/json" }));
      markExported();
      unlock(key.secret);
    };
    const outdated = html`<p class="note" role="status">This key does not mark the files that you set earlier for ${counted(this.#outdated, "student")},
      since the questions, the table, the columns that a model learns from or their line of the roster changed. If those are given out, keep the earlier key too.</p>`;
    return html`
      ${this.#outdated > 0 ? outdated : nothing}
      ${
        this.#earlierTitle === undefined
          ? nothing
          : html`<p class="note" role="status">The new title makes this new homework. This key does not mark the files of
        ${quoted(this.#earlierTitle)}, so keep its key too. Undo goes back to it.</p>`
      }
      <div class="row">
        <button class="primary" @click=${saveSheets}>Save the students’ files</button>
        <button class="primary" @click=${saveKey}>Save the key</button>
        <button @click=${() => download(`${name}-answers.csv`, new Blob([answersCsv(key)], { type: "text/csv" }))}>Save the answers as CSV</button>
      </div>
      <p>Give each student their own file. <b>Keep the key, and show it to no student:</b> it holds every answer, and you need
        it to <a href="#marking">mark the hand-ins</a>.</p>`;
  }

  #step(isReady: boolean, finished: () => EditorOutput): unknown {
    const { value: set, running, share, error } = this.job;
    if (running) return progressBar("Making each student’s table and answers", share, () => this.job.cancel());
    if (set) return this.#files(set);
    return [
      html`<p><button class="primary" ?disabled=${!isReady} @click=${() => this.#start(finished)}>Set the homework</button></p>`,
      errorNote(error),
    ];
  }

  /** `finished` gives the homework, and throws if it has an error. */
  view(isReady: boolean, finished: () => EditorOutput): TemplateResult {
    const roster = this.#roster;
    const box = html`<textarea rows="6" .value=${live(roster)} @input=${(event: Event) => this.#draft.setDetail("roster", inputValue(event))}></textarea>`;
    return html`<section class="results class">
      <h2>Your class</h2>
      ${field("Students", box, "A name on each line, with any email or student number after it. Names never leave this tab.")}
      <p class="aside" role="status">${roster.trim() === "" ? "" : parseRoster(roster).reading}</p>
      ${this.#step(isReady, finished)}
    </section>`;
  }
}
