// The base class of every figure: state from attributes and links, presets, layout and background jobs.
import { type CSSResultGroup, html, LitElement, nothing, type TemplateResult, unsafeCSS } from "lit";
import { startPage } from "../../runtime/page-module.js";
import { type AnyJob, Job, messageOf } from "../../ui/background-job.js";
import { choices, errorNote, failureNote, field, progressBar, select, slider } from "../../ui/controls.js";
import { theme } from "../../ui/theme-styles.js";
import layout from "./base-figure.css?inline";
import handout from "./handout-figure.css?inline";
import { type ChoiceField, type Fields, kebab, type RangeField, type StateOf } from "./setting-fields.js";
import { StaleResult } from "./stale-result.js";

export interface View {
  /** Controls above the stage. */
  bar?: unknown;
  /** Empty until there is a result. */
  stage: unknown;
  /** Controls beside it. */
  panel?: unknown;
  /** The figure's result, as a sentence. */
  caption: unknown;
}

/** A view that has no result yet. */
export const waiting = (controls: Partial<View>): View => ({ stage: "", caption: "", ...controls });

/** Two parts of a stage, the left one `ratio` times as wide as the right. On a narrow screen they are stacked. */
export const sideBySide = (left: unknown, right: unknown, ratio = 1): TemplateResult =>
  html`<div class="beside" style="--split: minmax(0, ${ratio}fr) minmax(0, 1fr)">${left}${right}</div>`;

/** By button text: the settings that a preset changes, or a function that computes them from the state. */
export type Presets<F extends Fields> = Record<
  string,
  Partial<StateOf<F>> | ((state: StateOf<F>) => Partial<StateOf<F>>)
>;

type KeysOf<F, Kind> = { [K in keyof F]: F[K] extends Kind ? K : never }[keyof F] & string;

export abstract class Figure<F extends Fields = Fields> extends LitElement {
  static override properties = { dormant: { type: Boolean } };
  static override styles: CSSResultGroup = [theme, unsafeCSS(layout), unsafeCSS(handout)];

  /** A dormant figure keeps its state, but shows and computes nothing. */
  declare dormant: boolean;
  /** The figure's settings. Each is also an attribute and a part of the link. */
  abstract readonly fields: F;
  protected readonly presets: Presets<F> = {};
  readonly #jobs: AnyJob[] = [];
  readonly #module = this.job<true>();
  readonly #staleResult = new StaleResult(this);
  readonly #attributes = new MutationObserver(() => this.requestUpdate());
  #changes: Partial<StateOf<F>> = {};
  #cancellable: AnyJob | undefined;

  protected abstract view(state: StateOf<F>): View;

  /** Starts the jobs that the state needs. */
  protected compute(_state: StateOf<F>): void {}

  protected job<T>(): Job<T> {
    const job = new Job<T>(this, { clears: true });
    this.#jobs.push(job);
    return job;
  }

  #initial(): StateOf<F> {
    const entries = Object.entries(this.fields).map(([name, { initial, parse }]) => {
      const attribute = this.getAttribute(kebab(name));
      return [name, (attribute === null ? undefined : parse(attribute)) ?? initial];
    });
    return Object.fromEntries(entries);
  }

  protected get state(): StateOf<F> {
    return { ...this.#initial(), ...this.#changes };
  }

  protected set(changes: Partial<StateOf<F>>, from = this.#changes): void {
    this.#changes = { ...from, ...changes };
    this.requestUpdate();
    this.dispatchEvent(new Event("evenhand-change", { bubbles: true, composed: true }));
  }

  /** What differs from the attributes, as it goes in a link. */
  save(): URLSearchParams {
    const initial = this.#initial();
    const changed = Object.entries(this.#changes).filter(([name, value]) => value !== initial[name]);
    return new URLSearchParams(changed.map(([name, value]) => [kebab(name), String(value)]));
  }

  /** Reads the state from a link. If any value is invalid, it uses none of them and returns false. */
  restore(saved: URLSearchParams): boolean {
    const entries = [...saved].map(([key, text]) => {
      const name = Object.keys(this.fields).find((name) => kebab(name) === key);
      return [name, name && this.fields[name]?.parse(text)];
    });
    const isWhole = entries.every(([, value]) => value !== undefined);
    this.#changes = isWhole ? Object.fromEntries(entries) : {};
    this.requestUpdate();
    return isWhole;
  }

  #setter(name: string): (value: unknown) => void {
    return (value) => this.set({ [name]: value } as Partial<StateOf<F>>);
  }

  protected sliders(...names: KeysOf<F, RangeField>[]): TemplateResult[] {
    return names.map((name) => {
      const spec = this.fields[name] as RangeField;
      const value = this.state[name] as number;
      return slider({ ...spec, value, shown: spec.format(value), onInput: this.#setter(name) });
    });
  }

  protected choices(name: KeysOf<F, ChoiceField>): TemplateResult {
    const { label, options } = this.fields[name] as ChoiceField;
    return choices(label, options, this.state[name] as string, this.#setter(name));
  }

  protected menu(name: KeysOf<F, ChoiceField>): TemplateResult {
    const { label, options } = this.fields[name] as ChoiceField;
    return field(label, select(label, options, this.state[name] as string, this.#setter(name)));
  }

  /** For a figure with a `seed` field: a button that goes to the next seed, and makes any other `changes`. */
  protected seedButton(text: string, changes: Partial<StateOf<F>> = {}): TemplateResult {
    return html`<button @click=${() => this.set({ ...changes, seed: Number(this.state.seed) + 1 })}>${text}</button>`;
  }

  /** Whether the reader has cancelled its work. Setting it acts like “Cancel” or “Run again”. */
  get cancelled(): boolean {
    return this.#cancellable?.cancelled ?? false;
  }

  set cancelled(isCancelled: boolean) {
    if (isCancelled) this.#cancellable?.cancel();
    else if (this.cancelled) this.#cancellable?.forget();
  }

  /** A job's progress with a way to cancel it, or a way to start it again. */
  protected progress(job: AnyJob, label: string): unknown {
    this.#cancellable = job;
    if (job.running) return progressBar(label, job.share, () => job.cancel());
    return job.cancelled ? html`<button @click=${() => job.forget()}>Run again</button>` : nothing;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#attributes.observe(this, { attributeFilter: Object.keys(this.fields).map(kebab) });
    this.setAttribute("aria-busy", "true");
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.requestUpdate();
  }

  override willUpdate(): void {
    if (this.dormant || !this.isConnected) {
      for (const job of this.#jobs) job.forget();
      this.#staleResult.remember(undefined);
      return;
    }
    this.#module.follow(true, () => startPage().then(() => true));
    if (this.#module.value) this.compute(this.state);
  }

  override render(): unknown {
    const failed = this.#jobs.find((job) => job.error);
    if (!this.#module.value) return errorNote(failed?.error);
    let view: View;
    try {
      view = this.view(this.state);
    } catch (thrown) {
      view = { stage: errorNote(messageOf(thrown)), caption: "" };
    }
    const { stage, caption, isOutdated } = this.#staleResult.fill(
      failed ? { stage: failureNote(failed), caption: "" } : view,
      this.#jobs.some((job) => job.cancelled),
    );
    const presets = Object.entries(this.presets).map(([name, preset]) => {
      const press = (): void => this.set(typeof preset === "function" ? preset(this.state) : preset);
      return html`<button @click=${press}>${name}</button>`;
    });
    return html`
      <div class="figure">
        ${view.bar ? html`<div class="bar row">${view.bar}</div>` : nothing}
        <div class="stage ${isOutdated ? "outdated" : ""}">${stage}</div>
        <div class="panel">
          ${view.panel}
          <div class="presets row" role="group" aria-label="Presets">
            ${presets} <button @click=${() => this.set({}, {})}>↺ Reset</button>
          </div>
        </div>
        <p class="caption" aria-live="polite">${caption}</p>
      </div>
    `;
  }

  override updated(): void {
    this.setAttribute("aria-busy", String(this.#jobs.some((job) => job.running)));
  }
}

/** A page may load the figures twice, as two embeds do. */
export function define(tag: `evenhand-${string}`, figure: CustomElementConstructor): void {
  if (!customElements.get(tag)) customElements.define(tag, figure);
}
