// WEAT on the user's own word lists.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { type WeatResult, weat } from "../../../api/weat.js";
import { WEAT_LISTS, WEAT_SETS, type WeatList, type WeatSet } from "../../../data/weat-sets.js";
import {
  associationChart,
  directionSentence,
  evidenceSentence,
  methodSentence,
  weatNullChart,
} from "../../../results/weat-results.js";
import { core, startCore } from "../../../runtime/core-main-thread.js";
import { formatMessage } from "../../../runtime/error.js";
import { counted, fixed, quoted } from "../../../runtime/format-text.js";
import { isSame } from "../../../runtime/same-json.js";
import type { Records } from "../../../runtime/storage/record-collection.js";
import { Job } from "../../../ui/background-job.js";
import { failureNote, field, inputValue, progressBar } from "../../../ui/controls.js";
import { LightElement } from "../../../ui/light-dom-element.js";
import { ModelWatcher } from "../../../ui/model-loader.js";
import { plot } from "../../../ui/plot.js";
import { wordsIn } from "../../state/word-lists.js";
import { modelFor, modelLoader } from "./measure-fields.js";

type Words = WeatSet["words"];

const BLANK: WeatSet = {
  title: "Your own lists",
  names: { x: "the words of X", y: "the words of Y", a: "A", b: "B" },
  words: { x: [], y: [], a: [], b: [] },
};
/** Each keeps its own edits, so choosing another loses nothing. */
const SETS: Record<string, WeatSet> = { ...WEAT_SETS, own: BLANK };

const LABELS: Record<WeatList, string> = { x: "Targets X", y: "Targets Y", a: "Attributes A", b: "Attributes B" };

/** In pixels. */
const ROW_HEIGHT = 20;
const FRAME_HEIGHT = 130;

class WeatPanel extends LightElement {
  static override properties = { records: { attribute: false, hasChanged: () => true } };

  /** The chosen set's key, and each list that was edited. */
  declare records: Records;
  readonly #job = new Job<WeatResult>(this, { clears: true });
  /** What the job was last started with. */
  #tested = "";

  constructor() {
    super();
    new ModelWatcher(this);
  }

  get #chosen(): string {
    const key = this.records.get<string>("chosen")?.value;
    return key !== undefined && Object.hasOwn(SETS, key) ? key : "maths";
  }

  get #set(): WeatSet {
    return SETS[this.#chosen] as WeatSet;
  }

  #text(list: WeatList): string {
    return this.records.get<string>(`${this.#chosen}/${list}`)?.value ?? this.#set.words[list].join(", ");
  }

  get #words(): Words {
    return Object.fromEntries(WEAT_LISTS.map((list) => [list, wordsIn(this.#text(list))])) as Words;
  }

  #store(name: string, value: string): void {
    this.records.set(name, value);
    this.requestUpdate();
  }

  #write(list: WeatList, text: string): void {
    this.#store(`${this.#chosen}/${list}`, text);
  }

  get #inputs(): string {
    return JSON.stringify([this.#words, modelFor("embed")?.name]);
  }

  /** A result is shown only beside the lists and the model that gave it, whichever tab changes them. */
  protected override willUpdate(): void {
    if (this.#tested === "" || this.#tested === this.#inputs) return;
    this.#tested = "";
    this.#job.forget();
  }

  #run(): void {
    const [model, words] = [modelFor("embed"), this.#words];
    if (!model || this.#job.running) return;
    this.#tested = this.#inputs;
    this.#job.start(async (signal, report) => {
      await startCore();
      return weat(model, {
        ...words,
        seed: core.defaultSeed(),
        signal,
        onProgress: ({ done, total }) => report(undefined, done / total),
      });
    });
  }

  #restore(): void {
    if (!confirm(`Replace your changes with the published lists of ${quoted(this.#set.title)}? This cannot be undone.`))
      return;
    for (const list of WEAT_LISTS) this.#write(list, this.#set.words[list].join(", "));
  }

  #box(list: WeatList): TemplateResult {
    const box = html`<textarea class="prose" rows="3" aria-label=${LABELS[list]} spellcheck="false" autocomplete="off"
      .value=${live(this.#text(list))} @input=${(event: Event) => this.#write(list, inputValue(event))}></textarea>`;
    return field(LABELS[list], box, counted(wordsIn(this.#text(list)).length, "word"));
  }

  #result(result: WeatResult): TemplateResult {
    const words = this.#words;
    const lists = { words, names: (isSame(words, this.#set.words) ? this.#set : BLANK).names };
    const associations = associationChart(result, lists);
    const height = FRAME_HEIGHT + ROW_HEIGHT * Math.max(10, associations.y.categories?.length ?? 0);
    return html`<p><b>${directionSentence(result, lists)}: d = ${fixed(result.effect)}.</b> ${evidenceSentence(result)}</p>
      <div class="fields wide" style="--plot-height: ${height}px">${plot(associations)} ${plot(weatNullChart(result))}</div>
      <p class="aside">${methodSentence(result)} The embeddings are from ${modelFor("embed")?.name}.</p>`;
  }

  override render(): TemplateResult {
    const { value, error, errorInfo, retry, running, share } = this.#job;
    const choose = ([key, { title }]: [string, WeatSet]): TemplateResult =>
      html`<button aria-pressed=${key === this.#chosen} @click=${() => this.#store("chosen", key)}>${title}</button>`;
    const isEdited = this.#set !== BLANK && !isSame(this.#words, this.#set.words);
    const nameOf = (option: string): string => quoted(LABELS[option as WeatList] ?? option);
    const message = error && formatMessage({ message: error, template: errorInfo?.template }, nameOf);
    const isLoaded = modelFor("embed") !== undefined;
    return html`
      <p>Do the words of X lean more towards A, and less towards B, than the words of Y do? Put commas between the words.
        The ready-made lists are from Caliskan, Bryson and Narayanan (2017).</p>
      <div class="row" role="group" aria-label="Word lists">${Object.entries(SETS).map(choose)}
        ${isEdited ? html`<button class="quiet" @click=${() => this.#restore()}>Restore the published lists</button>` : nothing}</div>
      <div class="fields wide">${this.#box("x")} ${this.#box("y")}</div>
      <div class="fields wide">${this.#box("a")} ${this.#box("b")}</div>
      ${modelLoader("embed")}
      <div class="row run">
        <button class="primary" aria-disabled=${!isLoaded || running} @click=${() => this.#run()}>Run WEAT</button>
        ${isLoaded ? nothing : html`<span class="aside">Load the model first.</span>`}
        ${running ? progressBar("Embedding the words", share, () => this.#job.cancel()) : nothing}
      </div>
      ${failureNote({ error: message, retry })}
      <div class="stack" role="status">${value ? this.#result(value) : nothing}</div>`;
  }
}

customElements.define("lab-weat", WeatPanel);

export const weatPanel = (records: Records): TemplateResult =>
  html`<lab-weat class="stack" role="group" aria-label="WEAT" .records=${records}></lab-weat>`;
