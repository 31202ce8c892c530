// For each group criterion: whom it counts, and its equation with their numbers.

import { html, type TemplateResult } from "lit";
import type { Confusion, ScoredGroup, ScoredPerson, ThresholdRule } from "../../runtime/generated/page.js";
import { COLOURS } from "./blue-green-groups.js";
import { wholePercent } from "./caption-phrases.js";
import { tex } from "./live-formula.js";

type Parts = [part: number, whole: number];

/** One side of a criterion's equation. */
export interface Term {
  probability(group: string, threshold: number): TemplateResult;
  parts(group: ScoredGroup): Parts;
}

interface CriterionEquation {
  terms: Term[];
  symbols: TemplateResult;
  counts(person: ScoredPerson, threshold: number): boolean;
  rule?: ThresholdRule;
}

const total = ({ tp, fn, fp, tn }: Confusion): number => tp + fn + fp + tn;

const SELECTION: Term = {
  probability: (group) => tex`{P(\hat Y = 1 \mid S = ${group})}`,
  parts: ({ table }) => [table.tp + table.fp, total(table)],
};
const TPR: Term = {
  probability: (group) => tex`{P(\hat Y = 1 \mid Y = 1, S = ${group})}`,
  parts: ({ table }) => [table.tp, table.tp + table.fn],
};
const FPR: Term = {
  probability: (group) => tex`{P(\hat Y = 1 \mid Y = 0, S = ${group})}`,
  parts: ({ table }) => [table.fp, table.fp + table.tn],
};
const PPV: Term = {
  probability: (group) => tex`{P(Y = 1 \mid \hat Y = 1, S = ${group})}`,
  parts: ({ table }) => [table.tp, table.tp + table.fp],
};
export const NEAR: Term = {
  probability: (group, threshold) => tex`{P(Y = 1 \mid R \approx ${threshold}, S = ${group})}`,
  parts: ({ near }) => [near.tp + near.fn, total(near)],
};

const SYMBOLS = html`${tex`\hat Y = 1`}: selected. ${tex`Y = 1`}: would succeed. ${tex`S`}: the group.`;

export const CRITERION_EQUATIONS: Record<
  "parity" | "opportunity" | "odds" | "predictive" | "calibration",
  CriterionEquation
> = {
  parity: {
    terms: [SELECTION],
    symbols: html`${tex`\hat Y = 1`}: selected. ${tex`S`}: the group.`,
    counts: () => true,
    rule: "parity",
  },
  opportunity: { terms: [TPR], symbols: SYMBOLS, counts: ({ outcome }) => outcome, rule: "opportunity" },
  odds: { terms: [TPR, FPR], symbols: SYMBOLS, counts: () => true, rule: "odds" },
  predictive: { terms: [PPV], symbols: SYMBOLS, counts: ({ score }, threshold) => score >= threshold },
  calibration: {
    terms: [NEAR],
    symbols: html`${tex`Y = 1`}: would succeed. ${tex`R`}: the score. ${tex`S`}: the group.`,
    counts: ({ near }) => near,
  },
};

export const rateOf = ([part, whole]: Parts): number | null => (whole > 0 ? part / whole : null);

/** The criterion's equation, with each group's numbers under its side. */
export function equation(term: Term, groups: ScoredGroup[], thresholds: [number, number]): TemplateResult {
  const [blue, green] = groups.map(term.parts) as [Parts, Parts];
  const side = (parts: Parts, at: 0 | 1): TemplateResult => {
    const rate = rateOf(parts);
    const value = rate === null ? "not defined" : wholePercent(rate);
    return html`<span class="side" style="--accent: var(--${COLOURS[at].style.colour})">
      ${term.probability(COLOURS[at].name, thresholds[at])} ${tex`{= ${parts[0]} / ${parts[1]} = \mathbf{${value}}}`}</span>`;
  };
  // Calibration compares each side with its own score, and not with the other side.
  const isComparable = term !== NEAR && blue[1] > 0 && green[1] > 0;
  const relation = rateOf(blue) === rateOf(green) ? tex`=` : tex`\ne`;
  return html`<span class="equation">${side(blue, 0)}<span class="relation">${isComparable ? relation : "and"}</span>${side(green, 1)}</span>`;
}
