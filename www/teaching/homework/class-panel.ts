// Giving homework out: setting it, and saving the class's file, the key, and any personal files.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import { type Key, writeKey } from "../../formats/homework/answer-key.js";
import { type ClassFile, packForLink, withClassFile } from "../../formats/homework/class-file.js";
import { decode } from "../../formats/homework/delimited-text.js";
import { parseRoster } from "../../formats/homework/roster.js";
import { unlock } from "../../formats/recovery-file.js";
import { readFile } from "../../formats/zip.js";
import { singleFile } from "../../lecture/custom-course/embedded-course.js";
import { quoted, timeOf } from "../../runtime/format-text.js";
import { markExported } from "../../runtime/storage/database.js";
import { newSecret } from "../../runtime/storage/encryption.js";
import { Job, type JobHost } from "../../ui/background-job.js";
import { errorNote, field, inputValue, progressBar } from "../../ui/controls.js";
import { download, slug } from "../../ui/download.js";
import { filePicker } from "../../ui/file-input.js";
import { addressOf } from "../../ui/url-state.js";
import type { Draft } from "../editor/draft.js";
import { objectId } from "../editor/object-id.js";
import { answersCsv } from "../marking/export-grades.js";
import { givenIn, storeKey } from "./drafts-from-keys.js";
import { classFileOf, type HomeworkRequest, lastKeyOf, setHomework } from "./generate-files.js";
import { checkZipSize, personalFiles } from "./personal-files.js";
import { changesSince, type LastKey, type Written } from "./revisions.js";

/** The part of a `HomeworkRequest` that the editor supplies. */
export type EditorOutput = Omit<HomeworkRequest, "roster" | "secret" | "earlier">;

interface SetHomework {
  key: Key;
  given: ClassFile;
  /** Only a site has an address that students can reach. */
  link: string | undefined;
}

function linkTo(given: ClassFile): string | undefined {
  const tasks = location.protocol === "file:" || given.records ? undefined : packForLink(given);
  return tasks && addressOf("lab/homework", new URLSearchParams({ tasks }));
}

export class ClassPanel {
  readonly job: Job<SetHomework>;
  readonly saving: Job<void>;
  readonly #draft: Draft;
  #setFrom = "";

  constructor(host: JobHost, draft: Draft) {
    this.job = new Job(host, { clears: true });
    this.saving = new Job(host);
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
    if (this.#inputs !== this.#setFrom) for (const job of [this.job, this.saving]) job.forget();
    this.#setFrom = this.#inputs;
  }

  /** The earlier homework keeps its draft, as it was set. */
  #forkDraft(earlier: LastKey, secret: string): void {
    const { markdown, files } = this.#draft;
    this.#draft.change({ markdown: earlier.markdown });
    this.#draft.open({ markdown, files }, secret, { roster: this.#roster });
    this.#setFrom = this.#inputs;
  }

  #start(finished: () => EditorOutput, isNew: boolean): void {
    this.job.start(async (signal, report) => {
      const written = finished();
      const roster = this.#roster;
      await checkZipSize(written, parseRoster(roster).students.length);
      const last = givenIn(this.#draft);
      // Other homework's tables must not follow from the first one's key.
      const secret = last && isNew ? newSecret() : (this.#draft.info.secret as string);
      const request = { ...written, earlier: isNew ? undefined : last, roster, secret };
      const key = await setHomework(request, signal, (share) => report(undefined, share));
      signal.throwIfAborted();
      if (last && isNew) this.#forkDraft(last, secret);
      this.#draft.setDetail("given", lastKeyOf(key));
      await storeKey(key, { hasFile: false });
      const given = classFileOf(key, written.homework);
      return { key, given, link: linkTo(given) };
    });
  }

  #files({ key, given, link }: SetHomework): TemplateResult {
    const name = slug(key.title) || "homework";
    const saveClass = (): Promise<void> =>
      this.saving.start(async () =>
        download(`${name}.html`, new Blob([withClassFile(await singleFile(), given)], { type: "text/html" })),
      );
    const saveKey = (): void => {
      download(`${name}-key.json`, new Blob([writeKey(key)], { type: "application/json" }));
      markExported();
      unlock(key.secret);
    };
    const savePersonal = (): Promise<void> =>
      this.saving.start(async (signal, report) =>
        download(`${name}-students.zip`, await personalFiles(key, given, signal, (share) => report(undefined, share))),
      );
    const saveAnswers = (): void => download(`${name}-answers.csv`, new Blob([answersCsv(key)], { type: "text/csv" }));
    const personal = html`<button @click=${savePersonal}>Save the students’ files</button><button @click=${saveAnswers}>Save the answers as CSV</button>`;
    const selectAll = ({ target }: Event): void => (target as HTMLInputElement).select();
    const { running, share, error } = this.saving;
    return html`
      <div class="row">
        <button class="primary" @click=${saveClass}>Save the class’s file</button>
        <button class="primary" @click=${saveKey}>Save the key</button>
        ${key.students.length > 0 ? personal : nothing}
      </div>
      ${running && share !== undefined ? progressBar("Packing the students’ files", share, () => this.saving.cancel()) : errorNote(error)}
      ${link ? field("Or give out this link", html`<input type="text" readonly .value=${link} @focus=${selectAll} />`) : nothing}
      <p>Post the class’s file. <b>Keep the key, and show it to no student:</b> it holds the solutions, and you need it to
        <a href="#marking">mark the hand-ins</a> or to change this homework.</p>`;
  }

  /** Says what setting it again would change, before it does. */
  #buttons(written: Written | undefined, isReady: boolean, finished: () => EditorOutput): TemplateResult {
    const button = (text: string, isNew: boolean, isPrimary: boolean): TemplateResult =>
      html`<button class=${isPrimary ? "primary" : nothing} ?disabled=${!isReady} @click=${() => this.#start(finished, isNew)}>${text}</button>`;
    const last = givenIn(this.#draft);
    if (!last || !written) return html`<div class="row">${button("Set the homework", false, true)}</div>`;
    const { announcements, mayBeOther } = changesSince(last, written);
    const earlier = `${quoted(last.title)}${last.revision ? `, set ${timeOf(last.revision)}` : ""}`;
    const effects = announcements.map((text) => html`<li>${text}</li>`);
    const asNew = button("Set as new homework", true, mayBeOther);
    if (mayBeOther)
      return html`<div class="note" role="status">Is this new homework, or a revision of ${earlier}? New homework gets its own key, tables and gradebook.
        ${effects.length > 0 ? html`In a revision:<ul>${effects}</ul>` : nothing}</div>
        <div class="row">${asNew}${button("Set as a revision", false, false)}</div>`;
    return html`${
      effects.length > 0
        ? html`<div class="note" role="status">This revises ${earlier}.<ul>${effects}</ul></div>`
        : html`<p>This revises ${earlier}. Everyone keeps their table and their answers, and the new key marks every hand-in.</p>`
    }<div class="row">${button("Set the homework", false, true)}${asNew}</div>`;
  }

  #rosterPart(): TemplateResult {
    const roster = this.#roster;
    const setRoster = (text: string): void => this.#draft.setDetail("roster", text.replace(/^\ufeff/, ""));
    const read = ([file]: File[]): Promise<void> =>
      this.saving.start(async () => file && setRoster(decode((await readFile(file)).bytes).text));
    const box = html`<textarea rows="5" .value=${live(roster)} @input=${(event: Event) => setRoster(inputValue(event))}></textarea>`;
    const keepOpen = (details: Element | undefined): void => void (roster && details?.setAttribute("open", ""));
    return html`<details class="folded" ${ref(keepOpen)}><summary>Personal files, from a roster</summary><div class="stack">
      <p class="aside">Each holds one student’s table and nothing else, and must be sent to that student alone.</p>
      ${field("Students", box, "Your platform’s export, or a name on each line with any email, number or login after it.")}
      <div>${filePicker("Read a roster", read)}</div>
      <p class="aside" role="status">${guard([roster], () => (roster.trim() === "" ? "" : parseRoster(roster).reading))}</p>
    </div></details>`;
  }

  /** `written` is the homework so far. `finished` gives it too, but throws if it has an error. */
  view(written: Written | undefined, isReady: boolean, finished: () => EditorOutput): TemplateResult {
    const { value: set, running, share, error } = this.job;
    const step = (): unknown => {
      if (running) return progressBar("Making each student’s table and answers", share, () => this.job.cancel());
      return set ? this.#files(set) : [this.#buttons(written, isReady, finished), errorNote(error)];
    };
    return html`<section class="results class">
      <h2 tabindex="-1">Give it out</h2>
      <p>The whole class gets one file, with the lab inside. Each student types their number or login, and gets their own table.</p>
      <p class="aside">So copied numbers are usually wrong. It does not prove who did the work: anyone can type any number.
        ${written?.selection.table ? "The file holds all the rows of your table, in the ticked columns." : ""}</p>
      ${step()} ${this.#rosterPart()}
    </section>`;
  }
}
