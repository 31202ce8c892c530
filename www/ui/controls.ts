// Labelled controls, for figures and the lab.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Colour } from "../results/chart-types.js";
import type { AnyJob } from "./background-job.js";
import { deferSliderTouch } from "./pointer-drag.js";

export const inputValue = (event: Event): string => (event.target as HTMLInputElement).value;

interface Slider {
  label: string;
  value: number;
  min: number;
  max: number;
  step: number;
  shown: string;
  colour?: Colour | undefined;
  onInput(value: number): void;
  /** Called when the slider is released. */
  onChange?(): void;
}

export const slider = ({
  label,
  value,
  min,
  max,
  step,
  shown,
  colour,
  onInput,
  onChange,
}: Slider): TemplateResult => html`
  <label class="slider" style=${colour ? `--colour: var(--${colour})` : nothing}>
    <span>${label}</span><b aria-hidden="true">${shown}</b>
    <input type="range" min=${min} max=${max} step=${step} .value=${live(String(value))} aria-valuetext=${shown}
      @input=${(event: Event) => onInput(Number(inputValue(event)))} @change=${onChange} @pointerdown=${deferSliderTouch} />
  </label>
`;

export type Options<T extends string> = Iterable<readonly [value: T, text: string]>;

/** Options whose text is their value. */
export const asOptions = (names: string[]): [string, string][] => names.map((name) => [name, name]);

/**
 * A few options, all in view. The form never submits: without it, Chromium leaks a shadow root's radio buttons,
 * and the elements around them.
 */
export const choices = <T extends string>(
  label: string,
  options: Options<T>,
  chosen: T | undefined,
  onChange: (value: T) => void,
): TemplateResult => html`
  <div class="choices" role="radiogroup" aria-label=${label}><form method="dialog">
    ${Array.from(options, ([value, text]) => html`<label><input type="radio" name=${label} .checked=${live(value === chosen)} @change=${() => onChange(value)} />${text}</label>`)}
  </form></div>
`;

export const select = <T extends string>(
  label: string,
  options: Options<T>,
  chosen: T,
  onChange: (value: T) => void,
): TemplateResult => html`
  <select aria-label=${label} @change=${(event: Event) => onChange(inputValue(event) as T)}>
    ${Array.from(options, ([value, text]) => html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`)}
  </select>
`;

/** Boxes of which at least one stays ticked. */
export function ticks<T extends string>(
  options: Options<T>,
  chosen: readonly T[],
  onChange: (values: T[]) => void,
): TemplateResult[] {
  const values = Array.from(options, ([value]) => value);
  return Array.from(options, ([value, text]) => {
    const isOn = chosen.includes(value);
    const toggle = (): void => onChange(values.filter((other) => (other === value ? !isOn : chosen.includes(other))));
    return html`<label><input type="checkbox" .checked=${live(isOn)} ?disabled=${isOn && chosen.length === 1} @change=${toggle} /> ${text}</label>`;
  });
}

export const field = (label: string, control: TemplateResult, hint = ""): TemplateResult =>
  html`<label class="field"><span>${label}</span>${control}${hint ? html`<small>${hint}</small>` : nothing}</label>`;

export const selectField = <T extends string>(
  label: string,
  options: Options<T>,
  chosen: T,
  onChange: (value: T) => void,
  hint = "",
): TemplateResult => field(label, select(label, options, chosen, onChange), hint);

export function numberField(
  label: string,
  value: number | undefined,
  onChange: (value: number | undefined) => void,
  { placeholder = "", hint = "" } = {},
): TemplateResult {
  const current = String(value ?? "");
  const take = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    const typed = input.value;
    // The next rendering shows the new value, unless it is refused.
    input.value = current;
    onChange(typed === "" ? undefined : Number(typed));
  };
  const box = html`<input type="number" step="any" placeholder=${placeholder} .value=${current} @change=${take} />`;
  return field(label, box, hint);
}

export const errorNote = (message: string | undefined): TemplateResult | typeof nothing =>
  message ? html`<p class="note error" role="alert">${message}</p>` : nothing;

/** Why a job failed, with a way to run it again where that may help. */
export const failureNote = ({ error, retry }: Pick<AnyJob, "error" | "retry">): unknown => [
  errorNote(error),
  retry ? html`<div><button @click=${retry}>Try again</button></div>` : nothing,
];

export const progressBar = (label: string, share: number | undefined, cancel: () => void): TemplateResult => html`
  <span class="row"><progress aria-label=${label} value=${share ?? nothing}></progress> <button @click=${cancel}>Cancel</button></span>
`;
