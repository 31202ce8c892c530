// An audit in sentences. None calls a model fair: each gives a gap, its interval, and what that leaves open.
import type { AdjustedGaps, Audit, ClassGaps, Estimate, Gap, GroupReport } from "../runtime/generated/types.js";
import { lacking } from "./criterion-notes.js";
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

const MOST_NAMED = 3;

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

const certainty = (gap: Gap): number => Math.abs(gap.value) / (gap.high - gap.low || Number.MIN_VALUE);

/** Clear gaps come first, and then the surer, so that a tiny group's noise does not make the headline. */
const surestFirst = (a: Contrast, b: Contrast): number =>
  Number(b.gap.clear) - Number(a.gap.clear) || certainty(b.gap) - certainty(a.gap);

function contrasts(audit: Audit, gapOf: (group: GroupReport) => Gap | null | undefined): Contrast[] {
  return audit.groups
    .flatMap((group) => {
      const gap = gapOf(group);
      return gap && group.name !== audit.reference ? [{ group, gap }] : [];
    })
    .sort(surestFirst);
}

const hasClearGap = (audit: Audit, rate: RateName): boolean => audit.groups.some(({ gaps }) => gaps[rate]?.clear);

const referenceOf = (audit: Audit): GroupReport =>
  audit.groups.find(({ name }) => name === audit.reference) as GroupReport;

/** The same gap, taken in the direction that makes it positive. */
const unsigned = (gap: Estimate): Estimate =>
  gap.value < 0 ? { value: -gap.value, low: -gap.high, high: -gap.low } : gap;

function verdict({ low, high, clear }: Gap): string {
  if (clear) return "";
  return `, which chance alone could produce${low > 0 || high < 0 ? " among these comparisons" : ""}`;
}

function someOf(items: string[]): string {
  const more = items.length - MOST_NAMED;
  return listed(more > 0 ? [...items.slice(0, MOST_NAMED), `${count(more)} more`] : items);
}

/** The clear gaps that the headline passed over, the largest first. */
function alsoClear(others: Contrast[], size: (gap: number) => string): string[] {
  const items = others
    .filter(({ gap }) => gap.clear)
    .sort((a, b) => Math.abs(b.gap.value) - Math.abs(a.gap.value))
    .map(({ group, gap }) => `${quoted(group.name)} (${size(Math.abs(gap.value))} ${direction(gap)})`);
  return items.length > 0 ? [`Also clear: ${someOf(items)}.`] : [];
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
  const [surest, ...others] = contrasts(audit, ({ gaps }) => gaps[rate]);
  if (!surest) return [];
  return [
    comparison(audit, OPENINGS[rate] ?? "", surest, ({ rates }) => rates[rate]),
    ...alsoClear(others, (size) => `${points(size)} points`),
  ];
}

/** The one sentence on a rate's surest gap. */
export const rateSentence = (audit: Audit, rate: RateName): string | undefined => gapSentences(audit, rate)[0];

function leftOutSentences(audit: Audit, rate: RateName): string[] {
  const names = lacking(audit.groups, rate).map(({ name }) => name);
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

/** Equal opportunity has already spoken of the TPR. */
function oddsSentences(audit: Audit): string[] {
  const [surest] = contrasts(audit, ({ gaps }) => gaps.tpr);
  const state = surest?.gap.clear ? "where the gap above is clear" : "where no gap is clear";
  return [
    ...rateSentences(audit, "fpr"),
    ...(surest ? [`It asks for equal TPR too, ${state}.`] : []),
    ...leftOutSentences(audit, "tpr"),
  ];
}

function criterionSentences(audit: Audit, criterion: Criterion): string[] {
  if (criterion === "odds") return oddsSentences(audit);
  return CRITERIA[criterion].rates.flatMap((rate) => rateSentences(audit, rate));
}

function residualSentences(audit: Audit): string[] {
  const [surest, ...others] = contrasts(audit, ({ amounts }) => amounts?.residualGap);
  if (!surest) return [];
  const { group, gap } = surest;
  const size = unsigned(gap);
  return [
    `Set against their outcomes, predictions for ${quoted(group.name)} run ${amount(size.value)} ${direction(gap)} ` +
      `than those for ${quoted(audit.reference)} (95% interval ${range(size, amount)})${verdict(gap)}.`,
    ...alsoClear(others, amount),
  ];
}

/** The criteria have already spoken of the positive class. */
function classSentences(audit: Audit): string[] {
  const [surest, ...others] = (referenceOf(audit).classes ?? [])
    .flatMap(({ label }, at) =>
      keysOf(CLASS_OPENINGS).flatMap((rate) =>
        contrasts(audit, ({ classes }) => classes?.[at]?.gaps[rate]).map((found) => ({ ...found, label, at, rate })),
      ),
    )
    .filter(({ label }) => label !== audit.positive)
    .sort(surestFirst);
  if (!surest) return [];
  const { label, at, rate } = surest;
  const more = others.filter(({ gap }) => gap.clear).length;
  return [
    comparison(audit, CLASS_OPENINGS[rate](quoted(label)), surest, ({ classes }) => classes?.[at]?.[rate]),
    ...(more > 0 ? [`The table of classes shows ${count(more)} more clear ${more === 1 ? "gap" : "gaps"}.`] : []),
  ];
}

const ADJUSTED_OPENINGS = {
  selection: "the selection rate",
  tpr: "the TPR",
  fpr: "the FPR",
  residual: "the mean residual",
} satisfies Record<keyof AdjustedGaps, string>;

function adjustedGapSentences(audit: Audit, measure: keyof AdjustedGaps): string[] {
  const [surest, ...others] = contrasts(audit, ({ adjusted }) => adjusted?.[measure]);
  if (!surest) return [];
  const { group, gap } = surest;
  const isAmount = measure === "residual";
  const format = isAmount ? amount : points;
  const sized = (size: number): string => format(size) + (isAmount ? "" : " points");
  const raw = isAmount ? group.amounts?.residualGap : group.gaps[measure];
  const size = unsigned(gap);
  return [
    `In ${quoted(group.name)}, ${ADJUSTED_OPENINGS[measure]} is ${sized(size.value)} ${direction(gap)} ` +
      `than in ${quoted(audit.reference)} (95% interval ${range(size, format)})${verdict(gap)}` +
      (raw ? `; unadjusted, it is ${sized(Math.abs(raw.value))} ${direction(raw)}.` : "."),
    ...alsoClear(others, sized),
  ];
}

function adjustedSentences(audit: Audit): string[] {
  const controls = listed((audit.study?.controls ?? []).map(quoted));
  if (!controls) return [];
  const gaps = keysOf(ADJUSTED_OPENINGS).flatMap((measure) => adjustedGapSentences(audit, measure));
  if (gaps.length === 0) return [`With ${controls} held equal, no gap can be estimated.`];
  return [
    `These gaps hold ${controls} equal; no other finding does.`,
    ...gaps,
    "A control that the group itself affects can hide discrimination.",
  ];
}

function hgrSentences({ groups, hgr }: Audit): string[] {
  if (groups.length <= 2 || hgr === null) return [];
  return [
    `The maximal correlation (HGR) of group and decision is ${fixed(hgr, 3)}, ` +
      "where 0 is parity and 1 means that the group settles the decision. Chance alone lifts it a little above 0.",
  ];
}

function baseRateSentences(audit: Audit): string[] {
  if (!hasClearGap(audit, "baseRate")) return [];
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
    finding("The study", studySentences(audit)),
    finding("Residuals", residualSentences(audit)),
    ...keysOf(CRITERIA).flatMap(ofCriterion),
    finding("Adjusted gaps", adjustedSentences(audit)),
    finding("Other classes", classSentences(audit)),
    finding("All groups at once", hgrSentences(audit)),
    finding("Base rates", baseRateSentences(audit)),
  ].filter(({ text }) => text);
}
