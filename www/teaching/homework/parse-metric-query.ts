// What a task may ask to be worked out from a student's own table, such as “TPR of Female minus Male at 0.6”.
import { unknownNameMessage } from "../../formats/course/diagnostics.js";
import type { Unit } from "../../formats/course/numeric-answer.js";
import { exactNumber } from "../../formats/course/parse-slide.js";
import { RULES } from "../../lab/state/thresholds.js";
import { TESTS } from "../../results/column-roles.js";
import { quoted } from "../../results/format-text.js";
import { CRITERIA, type Criterion, keysOf, RATES, type RateName } from "../../results/metric-names.js";
import type { Test } from "../../results/test-plan.js";
import type { ThresholdRule } from "../../runtime/generated/types.js";
import { DEFAULT_METHODS, type MitigationMethod } from "../../runtime/mitigation-methods.js";

/** The settings under which a measure is computed. */
export interface Conditions {
  /** A column to control for. */
  given?: string;
  at?: number;
  under?: ThresholdRule;
  /** One of the methods that the lab offers first. Its held-out rows are audited. */
  after?: MitigationMethod;
}

export type Subject =
  | { kind: "rate"; rate: RateName; group: string | undefined }
  | { kind: "minus" | "over"; rate: RateName; group: string; other: string }
  | { kind: "criterion"; criterion: Criterion }
  | { kind: "threshold"; group: string }
  | { kind: "p"; hypothesis: Test };

export type Measure = Subject & Conditions;

export const UNIT_OF: Record<Subject["kind"], Unit> = {
  rate: "share",
  minus: "gap",
  over: "number",
  criterion: "size",
  threshold: "number",
  p: "p",
};

const KEYWORDS = ["of", "minus", "over", "given", "at", "under", "after"];
const RATE_NAMES = new Map<string, RateName>(keysOf(RATES).map((rate) => [RATES[rate].short, rate]));
const EXAMPLE = "Write a number such as “0.42 ± 0.01”, or a measure such as “TPR of Female minus Male”.";

/** In any letter case. */
function oneOf<T extends string>(kind: string, typed: string, names: readonly T[]): T {
  const name = names.find((other) => other.toLowerCase() === typed.toLowerCase());
  if (name === undefined) throw new Error(unknownNameMessage(kind, typed, names));
  return name;
}

/** The words after each keyword, and under "" those before the first. Quotes keep a label whole. */
function clausesOf(text: string): Map<string, string> {
  const clauses = new Map([["", ""]]);
  let keyword = "";
  for (const [word, straight, curly] of text.matchAll(/"((?:[^"]|"")*)"|“([^”]*)”|\S+/g)) {
    const lower = word.toLowerCase();
    const isKeyword = KEYWORDS.includes(lower) && !clauses.has(lower) && clauses.get(keyword) !== "";
    if (isKeyword) keyword = lower;
    clauses.set(
      keyword,
      isKeyword ? "" : `${clauses.get(keyword)} ${straight?.replaceAll('""', '"') ?? curly ?? word}`.trim(),
    );
  }
  return clauses;
}

/** A label as a measure writes it. */
export const inQuotes = (label: string): string => `"${label.replaceAll('"', '""')}"`;

function subjectOf(clauses: Map<string, string>, groups: string[]): Subject {
  const of = clauses.get("of");
  if (!of) throw new Error(EXAMPLE);
  const typed = (clauses.get("") ?? "").replace(/^(selection) rate$/i, "$1");
  const name = oneOf("measure", typed, [...RATE_NAMES.keys(), "gap", "threshold", "p"]);
  const group = (label: string): string => oneOf("group", label, groups);
  const rate = RATE_NAMES.get(name);
  const kind = (["minus", "over"] as const).find((word) => clauses.has(word));
  if (kind && (!rate || (clauses.has("minus") && clauses.has("over"))))
    throw new Error("Only two rates can be compared, by “minus” or by “over”.");
  if (name === "p") return { kind: "p", hypothesis: oneOf("hypothesis", of, TESTS) };
  if (name === "gap") return { kind: "criterion", criterion: oneOf("criterion", of, keysOf(CRITERIA)) };
  if (!rate) return { kind: "threshold", group: group(of) };
  if (kind) return { kind, rate, group: group(of), other: group(clauses.get(kind) ?? "") };
  return { kind: "rate", rate, group: of.toLowerCase() === "everyone" ? undefined : group(of) };
}

/** Throws if the text is no measure of a table with these groups and columns. */
export function readMeasure(text: string, groups: string[], columns: string[]): Measure {
  const clauses = clausesOf(text);
  const subject = subjectOf(clauses, groups);
  const [given, at, under, after] = ["given", "at", "under", "after"].map((keyword) => clauses.get(keyword));
  const threshold = at === undefined ? undefined : exactNumber(at)?.value;
  if (at !== undefined && threshold === undefined)
    throw new Error(`“at” takes a threshold, but is given ${quoted(at)}.`);
  if ([at, under, after].filter((clause) => clause !== undefined).length > 1)
    throw new Error("Give only one of “at”, “under” and “after”.");
  if (given !== undefined && subject.kind !== "minus" && subject.kind !== "p")
    throw new Error("“given” goes with a difference or a p-value.");
  if (after !== undefined && (given !== undefined || subject.kind === "p" || subject.kind === "threshold"))
    throw new Error("“after” goes with a rate or a gap alone.");
  if (subject.kind === "threshold" && under === undefined)
    throw new Error("A threshold needs its rule, as in “under opportunity”.");
  return {
    ...subject,
    ...(given !== undefined && { given: oneOf("column", given, columns) }),
    ...(threshold !== undefined && { at: threshold }),
    ...(under !== undefined && { under: oneOf("rule", under, keysOf(RULES)) }),
    ...(after !== undefined && { after: oneOf("mitigation method", after, DEFAULT_METHODS) }),
  };
}
