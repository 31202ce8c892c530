// A biased model whose explanation looks clean, beside the same Shapley values split by group.

import { html } from "lit";
import { type Chart, type Colour, label, type Mark, segments, verticalLine } from "../results/chart-types.js";
import { fixed } from "../runtime/format-text.js";
import type { GroupExplanation, LoanOptions } from "../runtime/generated/types.js";
import { plot } from "../ui/plot.js";
import { define, sideBySide, type View, waiting } from "./shared/base-figure.js";
import { wholePercent } from "./shared/caption-phrases.js";
import { BIAS, LoanFigure, MODEL } from "./shared/loan-figure.js";
import { range, type StateOf } from "./shared/setting-fields.js";

const FIELDS = {
  model: MODEL,
  bias: BIAS,
  proxy: range("Postcode matches group", 0.9, [0.5, 1, 0.05], wholePercent),
};
type State = StateOf<typeof FIELDS>;

/** From the bottom up. */
const FEATURES = ["group", "years in job", "postcode", "debt", "income"];

/** The axis stays the same as the values move, until one is over `usual`. */
function featureChart(title: string, axis: string, values: number[], usual: number, colour: Colour): Chart {
  const bar = (value: number, row: number): Mark[] => [
    segments([0], [row], [value], [row], { colour, size: 22 }),
    label(fixed(value), Math.max(0, value), row, { colour: "ink", side: [1, 0] }),
  ];
  const rows = FEATURES.map((name, at) => [name, fixed(values[at])]).reverse();
  return {
    title,
    summary: rows.map((row) => `${row.join(": ")}.`).join(" "),
    x: { label: axis, min: Math.min(0, ...values), max: 1.25 * Math.max(usual, ...values) },
    y: { categories: FEATURES },
    marks: [verticalLine(0, { colour: "muted", size: 1 }), ...values.flatMap(bar)],
    table: { caption: title, header: ["Feature", axis], rows },
  };
}

class Fairwashing extends LoanFigure<typeof FIELDS> {
  override readonly fields = FIELDS;
  protected override readonly presets = { "A perfect proxy": { proxy: 1 }, "No proxy": { proxy: 0.5 } };

  protected override bank({ model, bias, proxy }: State): Partial<LoanOptions> {
    return { bias, proxy, seesGroup: model === "aware" };
  }

  protected override view(_: State): View {
    const bar = this.choices("model");
    const panel = [
      this.sliders("bias", "proxy"),
      html`<p>Synthetic. Each Blue applicant has a Green twin with the same finances.</p>`,
    ];
    const loans = this.loans.value;
    if (!loans) return waiting({ bar, panel });
    const [blue, green] = loans.explained.shapleyByGroup as [GroupExplanation, GroupExplanation];
    // A feature that the model does not read has a Shapley value of 0.
    const of = (values: [string, number][], name: string): number => new Map(values).get(name) ?? 0;
    const sizes = FEATURES.map((name) => (of(blue.meanAbsolute, name) + of(green.meanAbsolute, name)) / 2);
    const gaps = FEATURES.map((name) => of(green.mean, name) - of(blue.mean, name));
    const [blueRate, greenRate] = loans.groups.map(({ approved }) => wholePercent(approved));
    return {
      bar,
      stage: sideBySide(
        plot(featureChart("The usual summary", "Mean size of the value", sizes, 1, "accent")),
        plot(featureChart("Split by group", "Green’s mean − Blue’s", gaps, 2, "alert")),
      ),
      panel,
      caption: html`The group’s Shapley values have a mean size of ${fixed(sizes[0])}.
        <b>With the same finances, the model approves ${blueRate} of Blue and ${greenRate} of Green.</b>
        The postcode adds ${fixed(gaps[FEATURES.indexOf("postcode")])} to the gap in their log odds.`,
    };
  }
}

define("evenhand-fairwashing", Fairwashing);
