// Zafar's bound on the gap in the overall misclassification rate, and who pays for it.
import { html } from "lit";
import { type Chart, groupStyle, label, type Mark } from "../results/chart-types.js";
import { percent, points } from "../runtime/format-text.js";
import type { Mitigation } from "../runtime/generated/types.js";
import { define, Figure, type View, waiting } from "./shared/base-figure.js";
import { changePhrase } from "./shared/caption-phrases.js";
import { formula, formulaStyles, tex } from "./shared/live-formula.js";
import {
  accuracyChange,
  displayName,
  inDisplayOrder,
  strengthField,
  trainOnAdult,
  withRatesChart,
} from "./shared/mitigation-results.js";
import type { StateOf } from "./shared/setting-fields.js";

const FIELDS = { strength: strengthField() };
type State = StateOf<typeof FIELDS>;

/** Women's, then men's. */
const errorRates = ({ audit }: Mitigation): number[] =>
  inDisplayOrder(audit.groups).map(({ rates }) => 1 - (rates.accuracy?.value ?? 0));

function errorChart(before: Mitigation, after: Mitigation): Chart {
  const names = inDisplayOrder(after.audit.groups).map(({ name }) => displayName(name));
  const stages = [errorRates(before), errorRates(after)];
  const marks = names.flatMap((text, rank): Mark[] => {
    const heights = stages.map((rates) => rates[rank] ?? 0);
    const x = [0, 1].map((at) => at - 0.36 + 0.36 * rank);
    return [
      {
        kind: "bars",
        x,
        x2: x.map((left) => left + 0.36),
        y: [0, 0],
        y2: heights,
        colour: groupStyle(rank).colour,
        text,
      },
      ...heights.map((rate, at) => label(percent(rate), (x[at] ?? 0) + 0.18, rate, { colour: "ink", side: [0, 1] })),
    ];
  });
  return {
    title: "Wrong decisions, on held-out rows",
    summary: names
      .map((name, at) => `${name}: the share ${changePhrase(percent(stages[0]?.[at]), percent(stages[1]?.[at]))}.`)
      .join(" "),
    x: { categories: ["No constraint", "With the bound"] },
    y: { min: 0, max: 0.25, percent: true },
    marks,
  };
}

class Misclassification extends Figure<typeof FIELDS> {
  static override styles = [Figure.styles, formulaStyles];
  override readonly fields = FIELDS;
  protected override readonly presets = { "No constraint": { strength: 0 }, "Half strength": { strength: 0.5 } };
  readonly #free = this.job<Mitigation>();
  readonly #bounded = this.job<Mitigation>();

  protected override compute({ strength }: State): void {
    trainOnAdult(this.#free, { method: "zafar", constraint: "misclassification", strength: 0 });
    trainOnAdult(this.#bounded, { method: "zafar", constraint: "misclassification", strength });
  }

  protected override view(): View {
    const panel = [
      this.sliders("strength"),
      html`<p>At full strength the bound ε is 0, on the training rows.</p>`,
      html`<p>The model never reads sex. It finds the women by other columns.</p>`,
    ];
    const [before, after] = [this.#free.value, this.#bounded.value];
    if (!before || !after) return waiting({ panel });
    const [women, men] = [0, 1].map((at) =>
      changePhrase(percent(errorRates(before)[at]), percent(errorRates(after)[at])),
    );
    const [was, is] = [before, after].map(({ performance }) => points(performance.misclassification)) as [
      string,
      string,
    ];
    const gap = tex`\bigl|{P(\hat Y \ne Y \mid \text{men})} - {P(\hat Y \ne Y \mid \text{women})}\bigr| = ${is}\text{ points}`;
    return {
      stage: [formula(gap), withRatesChart(errorChart(before, after), after)],
      panel,
      caption: html`<b>The gap ${changePhrase(was, is)} points. Women’s error rate ${women}, and men’s ${men}.</b>
        Accuracy ${accuracyChange(before, after)}.`,
    };
  }
}

define("evenhand-misclassification", Misclassification);
