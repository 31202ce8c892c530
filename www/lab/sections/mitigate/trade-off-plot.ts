// The comparison as a plot and as a table. Either opens a point.

import { html, nothing, type TemplateResult } from "lit";
import { counted, percent } from "../../../results/format-text.js";
import { RATES } from "../../../results/metric-names.js";
import { frontierChart, meritOf, type Outsider, placeOf } from "../../../results/mitigation-charts.js";
import { CONSTRAINTS, LEARNERS, termsOf, withSpread } from "../../../results/mitigation-names.js";
import type { Constraint, ModelComparison, Warning } from "../../../runtime/generated/types.js";
import type { Compared } from "../../../runtime/method-comparison.js";
import { RANDOM } from "../../../runtime/mitigation-methods.js";
import { type PlotPointer, plot } from "../../../ui/plot.js";
import { inLabTerms } from "../../state/control-names.js";
import type { Remedies } from "../../state/project.js";
import { falseAlarms } from "../../state/thresholds.js";
import { type Plan, readPlan, trials } from "../../state/training-plan.js";
import { basisSentence, titleOf } from "./model-details.js";

type Open = (result: Compared) => void;

/** Each split repeats most of the others'. */
export const warningsOnce = (warnings: Warning[]): Warning[] => [
  ...new Map(warnings.map(({ code, message, template }) => [message, { code, message, template }])).values(),
];

export const openedOf = ({ results, opened }: Remedies): Compared | undefined =>
  opened && results.find(({ options }) => titleOf(options) === titleOf(opened));

function aimSentences({ aim, missCost, top, postProcess }: Plan): string[] {
  const aims = {
    accuracy: [],
    balanced: ["The aim is balanced accuracy."],
    cost: [`A miss costs as much as ${falseAlarms(missCost)}.`],
    places: [
      top < 1
        ? `${percent(top)} of the rows are selected.`
        : `There are ${counted(top, "place")} among the held-out rows.`,
    ],
  };
  return [...aims[aim], ...(postProcess === "nothing" ? [] : [`Thresholds then aim at: ${CONSTRAINTS[postProcess]}.`])];
}

/** The table's own predictions, by the first attribute. */
export const outsidersOf = (comparison: ModelComparison | undefined): Outsider[] =>
  (comparison?.models ?? []).flatMap(({ name, accuracy, balancedAccuracy, attributes: [first] }) =>
    accuracy && balancedAccuracy && first
      ? { name, criteria: first.criteria, accuracy: accuracy.value, balancedAccuracy: balancedAccuracy.value }
      : [],
  );

export const SHARED_PLOT =
  "The models in your table are judged on all its rows, and the new ones on held-out thirds. If one of yours was trained on these rows, it looks better than it is.";

/** What was compared and how, and whether all of it was. */
export function comparisonSentences({ basis, plan: text, results }: Remedies): string[] {
  const plan = readPlan(text);
  const planned = trials(plan).length;
  const seeds = plan.splits === 1 ? "seed 1" : `seeds 1 to ${plan.splits}`;
  return [
    basisSentence(basis),
    `Learner: ${LEARNERS[plan.learner]}. Constraint: ${CONSTRAINTS[plan.constraint]}.`,
    ...aimSentences(plan),
    `${counted(plan.splits, "random split")}, from ${seeds}.`,
    ...(results.length < planned
      ? [`Training did not finish: these are ${results.length} of ${planned} settings.`]
      : []),
  ];
}

/** What the data cause is said once, though each split words it a little differently. A method's trouble names it. */
export function warningsOf(results: Compared[]): Warning[] {
  const trivial = results.filter(({ warnings }) => warnings.some(({ code }) => code === "trivial-classifier"));
  const found = new Map<string, Warning>();
  for (const { options, warnings } of results) {
    for (const warning of warnings) {
      const { code } = warning;
      const message = inLabTerms(warning);
      const isTrivial = code === "trivial-classifier";
      // The majority class is there to be trivial.
      if (isTrivial && termsOf(options).unscored && termsOf(options).stage === "baseline") continue;
      const text = code === "not-converged" || isTrivial ? `${titleOf(options)}: ${message}` : message;
      const key = isTrivial || code === "unseen-label" || code === "small-group" ? code : text;
      if (!found.has(key)) found.set(key, { code, message: text });
    }
  }
  const first = found.get("trivial-classifier");
  if (first && trivial.length > 1) first.message += ` In all, ${trivial.length} are trivial, and are marked ‡.`;
  return [...found.values()];
}

export function frontierPlot(
  results: Compared[],
  gap: Constraint,
  opened: Compared | undefined,
  open: Open | undefined,
  outsiders: Outsider[],
): TemplateResult {
  const drawn = results.filter(({ options }) => options.method !== RANDOM);
  const places = drawn.map((result) => placeOf(result, gap));
  const span = (axis: 0 | 1): number => {
    const values = places.flatMap((place) => place?.[axis] ?? []);
    return Math.max(...values) - Math.min(...values) || 1;
  };
  const pick = ({ phase, x, y }: PlotPointer): void => {
    const distances = places.map((place) =>
      place ? Math.hypot((place[0] - x) / span(0), (place[1] - y) / span(1)) : Infinity,
    );
    const nearest = drawn[distances.indexOf(Math.min(...distances))];
    if (phase === "end" && nearest) open?.(nearest);
  };
  return html`<div class="tall">${plot(frontierChart(results, gap, opened, outsiders), open && pick)}</div>`;
}

/** Without `open`, it has no buttons. */
export function frontierTable(results: Compared[], opened?: Compared, open?: Open): TemplateResult {
  const merits = [...new Set(["accuracy", meritOf(results[0]?.options)] as const)];
  const row = (result: Compared): TemplateResult => {
    const { parity, opportunity, odds, ratio } = result.measures;
    const isTrivial = result.warnings.some(({ code }) => code === "trivial-classifier");
    const title = titleOf(result.options);
    const button = html`<button aria-label="Open ${title}" aria-pressed=${result === opened} @click=${() => open?.(result)}>Open</button>`;
    return html`<tr>
      <th scope="row">${open ? button : nothing} ${title}${result.randomised ? " †" : ""}${isTrivial ? " ‡" : ""}</th>
      ${[...merits.map((merit) => result.measures[merit]), parity, opportunity, odds].map((spread) => html`<td>${withSpread(spread)}</td>`)}
      <td>${percent(ratio.mean, 0)}</td>
    </tr>`;
  };
  const header = [
    "Method",
    ...merits.map((merit) => RATES[merit].short),
    "Selection gap",
    "TPR gap",
    "Odds gap",
    "Selection ratio",
  ];
  return html`
    <div class="scroller" tabindex="0" role="group" aria-label="Methods compared">
      <table class="data compared">
        <caption>Held-out percentages: mean ± SD over the splits</caption>
        <thead><tr>${header.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
        <tbody>${results.map(row)}</tbody>
      </table>
    </div>
    <p class="aside">† Randomised. ‡ Trivial: it decides alike for nearly all. A gap is the largest between any two groups, so it grows again once a method overcorrects.
      The ratio is the lowest selection rate over the highest. The best of many settings looks a little better here than it would on new data.</p>
  `;
}
