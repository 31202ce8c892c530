// An audit in sentences. None calls a model fair: each gives a gap, its interval, and what that leaves open.
import type { AdjustedGaps, Audit, ClassGaps, Estimate, Gap, GroupReport } from "../runtime/generated/types.js";
import { groupsWithoutRate } from "./criterion-notes.js";
import { amount, count, fixed, listed, points, quoted, range } from "./format-text.js";
import { fourFifthsSentences } from "./four-fifths.js";
import { CRITERIA, type Criterion, keysOf, RATES, type RateName } from "./metric-names.js";
import { studySentences } from "./study-design.js";

export interface Finding {
  topic: string;
  criterion?: Criterion;
  text: string;
}

/** A group with its gap to the reference. */
interface Contrast {
  group: GroupReport;
  gap: Gap;
}

const MAX_NAMED = 3;

const OPENINGS: Partial<Record<RateName, string>> = {
  baseRate: "The outcome is positive",
  selection: "People are selected",
  tpr: "People whose outcome is positive are selected",
  fpr: "People whose outcome is negative are selected",
  ppv: "A positive decision is right",
  npv: "A negative decision is right",
};

const CLASS_OPENINGS: Record<keyof ClassGaps, (label: string) => string> = {
  selection: (label) => `${label} is predicted`,
  tpr: (label) => `An outcome of ${label} is found`,
  ppv: (label) => `A prediction of ${label} is right`,
};

const strengthOfEvidence = (gap: Gap): number => Math.abs(gap.value) / (gap.high - gap.low || Number.MIN_VALUE);

/** Significant gaps first, then by strength of evidence, so that a tiny group's noise is not the headline. */
const strongestFirst = (a: Contrast, b: Contrast): number =>
  Number(b.gap.clear) - Number(a.gap.clear) || strengthOfEvidence(b.gap) - strengthOfEvidence(a.gap);

function contrasts(audit: Audit, gapOf: (group: GroupReport) => Gap | null | undefined): Contrast[] {
  return audit.groups
    .flatMap((group) => {
      const gap = gapOf(group);
      return gap && group.name !== audit.reference ? [{ group, gap }] : [];
    })
    .sort(strongestFirst);
}

const hasSignificantGap = (audit: Audit, rate: RateName): boolean => audit.groups.some(({ gaps }) => gaps[rate]?.clear);

const referenceOf = (audit: Audit): GroupReport =>
  audit.groups.find(({ name }) => name === audit.reference) as GroupReport;

/** The same gap, taken in the direction that makes it positive. */
const unsigned = (gap: Estimate): Estimate =>
  gap.value < 0 ? { value: -gap.value, low: -gap.high, high: -gap.low } : gap;

function verdict({ low, high, clear }: Gap): string {
  if (clear) return "";
  return `, which is not significant${low > 0 || high < 0 ? " after Holm’s correction" : ""}`;
}

function someOf(items: string[]): string {
  const more = items.length - MAX_NAMED;
  return listed(more > 0 ? [...items.slice(0, MAX_NAMED), `${count(more)} more`] : items);
}

/** The other significant gaps, largest first. */
function alsoSignificant(others: Contrast[], size: (gap: number) => string): string[] {
  const items = others
    .filter(({ gap }) => gap.clear)
    .sort((a, b) => Math.abs(b.gap.value) - Math.abs(a.gap.value))
    .map(({ group, gap }) => `${quoted(group.name)} (${size(Math.abs(gap.value))} ${direction(gap)})`);
  return items.length > 0 ? [`Also significant: ${someOf(items)}.`] : [];
}

const direction = (gap: Gap): string => (gap.value < 0 ? "lower" : "higher");

function comparison(
  audit: Audit,
  opening: string,
  { group, gap }: Contrast,
  rateOf: (group: GroupReport) => Estimate | null | undefined,
): string {
  const inHundred = (group: GroupReport, digits: number): string => fixed((rateOf(group)?.value ?? 0) * 100, digits);
  const reference = referenceOf(audit);
  // Whole numbers would hide which of two close rates is the higher.
  const digits = gap.value !== 0 && inHundred(group, 0) === inHundred(reference, 0) ? 1 : 0;
  const size = unsigned(gap);
  return (
    `${opening} ${inHundred(group, digits)} times in 100 in ${quoted(group.name)}, ` +
    `and ${inHundred(reference, digits)} in ${quoted(reference.name)}: ` +
    `a gap of ${points(size.value)} points (95% interval ${range(size, points)})${verdict(gap)}.`
  );
}

function gapSentences(audit: Audit, rate: RateName): string[] {
  const [strongest, ...others] = contrasts(audit, ({ gaps }) => gaps[rate]);
  if (!strongest) return [];
  return [
    comparison(audit, OPENINGS[rate] ?? "", strongest, ({ rates }) => rates[rate]),
    ...alsoSignificant(others, (size) => `${points(size)} points`),
  ];
}

/** One sentence on the rate's gap with the strongest evidence. */
export const rateSentence = (audit: Audit, rate: RateName): string | undefined => gapSentences(audit, rate)[0];

function leftOutSentences(audit: Audit, rate: RateName): string[] {
  const names = groupsWithoutRate(audit.groups, rate).map(({ name }) => name);
  if (names.length === 0) return [];
  const sentences = [
    `The ${RATES[rate].short} gap leaves out ${someOf(names.map(quoted))}, where ${RATES[rate].undefinedIf}.`,
  ];
  if (names.includes(audit.reference) && audit.groups.length - names.length > 1)
    sentences.push("To compare the others, choose another reference group.");
  return sentences;
}

const rateSentences = (audit: Audit, rate: RateName): string[] => [
  ...gapSentences(audit, rate),
  ...leftOutSentences(audit, rate),
];

/** The finding on equal opportunity already covers the TPR. */
function oddsSentences(audit: Audit): string[] {
  const [strongest] = contrasts(audit, ({ gaps }) => gaps.tpr);
  const state = strongest?.gap.clear ? "where the gap above is significant" : "where no gap is significant";
  return [
    ...rateSentences(audit, "fpr"),
    ...(strongest ? [`It also requires equal TPR, ${state}.`] : []),
    ...leftOutSentences(audit, "tpr"),
  ];
}

function criterionSentences(audit: Audit, criterion: Criterion): string[] {
  if (criterion === "odds") return oddsSentences(audit);
  return CRITERIA[criterion].rates.flatMap((rate) => rateSentences(audit, rate));
}

function residualSentences(audit: Audit): string[] {
  const [strongest, ...others] = contrasts(audit, ({ amounts }) => amounts?.residualGap);
  if (!strongest) return [];
  const { group, gap } = strongest;
  const size = unsigned(gap);
  return [
    `Relative to their outcomes, predictions for ${quoted(group.name)} are ${amount(size.value)} ${direction(gap)} ` +
      `than those for ${quoted(audit.reference)} (95% interval ${range(size, amount)})${verdict(gap)}.`,
    ...alsoSignificant(others, amount),
  ];
}

/** The criteria already cover the positive class. */
function classSentences(audit: Audit): string[] {
  const [strongest, ...others] = (referenceOf(audit).classes ?? [])
    .flatMap(({ label }, at) =>
      keysOf(CLASS_OPENINGS).flatMap((rate) =>
        contrasts(audit, ({ classes }) => classes?.[at]?.gaps[rate]).map((found) => ({ ...found, label, at, rate })),
      ),
    )
    .filter(({ label }) => label !== audit.positive)
    .sort(strongestFirst);
  if (!strongest) return [];
  const { label, at, rate } = strongest;
  const more = others.filter(({ gap }) => gap.clear).length;
  return [
    comparison(audit, CLASS_OPENINGS[rate](quoted(label)), strongest, ({ classes }) => classes?.[at]?.[rate]),
    ...(more > 0 ? [`The table of classes shows ${count(more)} more significant ${more === 1 ? "gap" : "gaps"}.`] : []),
  ];
}

const ADJUSTED_OPENINGS = {
  selection: "the selection rate",
  tpr: "the TPR",
  fpr: "the FPR",
  residual: "the mean residual",
} satisfies Record<keyof AdjustedGaps, string>;

function adjustedGapSentences(audit: Audit, measure: keyof AdjustedGaps): string[] {
  const [strongest, ...others] = contrasts(audit, ({ adjusted }) => adjusted?.[measure]);
  if (!strongest) return [];
  const { group, gap } = strongest;
  const isAmount = measure === "residual";
  const format = isAmount ? amount : points;
  const sized = (size: number): string => format(size) + (isAmount ? "" : " points");
  const raw = isAmount ? group.amounts?.residualGap : group.gaps[measure];
  const size = unsigned(gap);
  return [
    `In ${quoted(group.name)}, ${ADJUSTED_OPENINGS[measure]} is ${sized(size.value)} ${direction(gap)} ` +
      `than in ${quoted(audit.reference)} (95% interval ${range(size, format)})${verdict(gap)}` +
      (raw ? `; unadjusted, it is ${sized(Math.abs(raw.value))} ${direction(raw)}.` : "."),
    ...alsoSignificant(others, sized),
  ];
}

function adjustedSentences(audit: Audit): string[] {
  const controls = listed((audit.study?.controls ?? []).map(quoted));
  if (!controls) return [];
  const gaps = keysOf(ADJUSTED_OPENINGS).flatMap((measure) => adjustedGapSentences(audit, measure));
  if (gaps.length === 0) return [`After controlling for ${controls}, no gap can be estimated.`];
  return [
    `These gaps control for ${controls}; the other findings do not.`,
    ...gaps,
    "A control that the group itself affects can hide discrimination.",
  ];
}

function hgrSentences({ groups, hgr }: Audit): string[] {
  if (groups.length <= 2 || hgr === null) return [];
  return [
    `The maximal correlation (HGR) of group and decision is ${fixed(hgr, 3)}, ` +
      "where 0 is parity and 1 means that the group determines the decision. Sampling noise keeps it a little above 0.",
  ];
}

function baseRateSentences(audit: Audit): string[] {
  if (!hasSignificantGap(audit, "baseRate")) return [];
  return [
    ...gapSentences(audit, "baseRate"),
    "With unequal base rates no useful model meets all the criteria at once, so choose the one that fits.",
  ];
}

export function findings(audit: Audit): Finding[] {
  const finding = (topic: string, sentences: string[]): Finding => ({ topic, text: sentences.join(" ") });
  const ofCriterion = (criterion: Criterion): Finding[] => [
    { ...finding(CRITERIA[criterion].name, criterionSentences(audit, criterion)), criterion },
    ...(criterion === "parity" ? [finding("Four-fifths rule", fourFifthsSentences(audit))] : []),
  ];
  return [
    finding("Study design", studySentences(audit)),
    finding("Residuals", residualSentences(audit)),
    ...keysOf(CRITERIA).flatMap(ofCriterion),
    finding("Adjusted gaps", adjustedSentences(audit)),
    finding("Other classes", classSentences(audit)),
    finding("All groups at once", hgrSentences(audit)),
    finding("Base rates", baseRateSentences(audit)),
  ].filter(({ text }) => text);
}
