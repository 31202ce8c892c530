// One rejected applicant's Shapley values, as steps from the average applicant's log odds to their own.

import { html } from "lit";
import { type Chart, dots, label, type Mark, segments, verticalLine } from "../results/chart-types.js";
import { fixed } from "../runtime/format-text.js";
import type { ExplainedRow, LoanOptions } from "../runtime/generated/types.js";
import { plot } from "../ui/plot.js";
import { define, Figure, type View, waiting } from "./shared/base-figure.js";
import { bySign, oneDecimal, probabilityText } from "./shared/caption-phrases.js";
import { formula, formulaStyles, tex } from "./shared/live-formula.js";
import { APPLICANT, LoanFigure, MODEL, rejectedApplicant } from "./shared/loan-figure.js";
import type { StateOf } from "./shared/setting-fields.js";

const FIELDS = { applicant: APPLICANT, model: MODEL };
type State = StateOf<typeof FIELDS>;

function waterfall({ base, values, features }: ExplainedRow): Chart {
  let total = base;
  const steps = values.map(([name, value], at) => {
    const from = total;
    total += value;
    return { name, value, from, to: total, row: values.length - at, text: `${name}: ${features[at]?.[1]}` };
  });
  const point = (series: string, x: number, row: number): Mark[] => [
    dots([x], [row], { colour: "ink", size: 7, series }),
    label(fixed(x), x - 0.03, row, { colour: "ink", bold: true, side: [-1, 0] }),
  ];
  const step = ({ name, value, from, to, row }: (typeof steps)[number]): Mark[] => [
    segments([from], [row + 1], [from], [row], { colour: "neutral", size: 1 }),
    segments([from], [row], [to], [row], { colour: value < 0 ? "alert" : "good", size: 20, series: name }),
    label(bySign(value, 2, ["", "", "+"]) + fixed(value), Math.min(from, to), row, { colour: "ink", side: [-1, 0] }),
  ];
  const ends = [0, base, ...steps.map(({ to }) => to)];
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const width = Math.max(high - low, 1);
  return {
    title: "Shapley values (synthetic)",
    summary: steps.map(({ name, value }) => `${name} adds ${fixed(value)}.`).join(" "),
    x: { label: "Log odds (approved from 0)", min: low - 0.45 * width, max: high + 0.12 * width },
    y: { categories: ["This applicant", ...steps.map(({ text }) => text).reverse(), "Average applicant"] },
    marks: [
      verticalLine(0, { colour: "muted", size: 1.5, open: true }),
      segments([total], [1], [total], [0], { colour: "neutral", size: 1 }),
      ...steps.flatMap(step),
      ...point("Average applicant", base, steps.length + 1),
      ...point("This applicant", total, 0),
    ],
  };
}

class Shapley extends LoanFigure<typeof FIELDS> {
  static override styles = [Figure.styles, formulaStyles];
  override readonly fields = FIELDS;

  protected override bank({ model }: State): Partial<LoanOptions> {
    return { seesGroup: model === "aware" };
  }

  protected override view({ applicant }: State): View {
    const bar = this.choices("model");
    const panel = [
      this.sliders("applicant"),
      html`<p>A logistic regression has learnt from a bank’s past decisions. Income and debt are in thousands.</p>`,
    ];
    const loans = this.loans.value;
    if (!loans) return waiting({ bar, panel });
    const person = rejectedApplicant(loans, applicant);
    const [worst, value] = person.values.reduce((lowest, next) => (next[1] < lowest[1] ? next : lowest));
    const { weight, mean } = loans.debt;
    const [own, debt] = [new Map(person.features).get("debt") ?? "", new Map(person.values).get("debt")];
    return {
      bar,
      stage: [
        formula(
          tex`\varphi_{\text{debt}} = {w\,(x - \mathbb{E}[x])} = {${fixed(weight, 3)} \times (${own} - ${oneDecimal(mean)})} = ${fixed(debt)}`,
        ),
        plot(waterfall(person)),
      ],
      panel,
      caption: html`This ${person.group.name} applicant has a score of ${probabilityText(person.score)}, and is rejected.
        <b>The main reason is “${worst}”</b>, which lowers the log odds by ${fixed(-value)}.`,
    };
  }
}

define("evenhand-shapley", Shapley);
