// A probe's templates and terms: how they are checked and filled, and the table that their scores make.

import { type ErrorCode, EvenhandError } from "../runtime/error.js";
import { count, quoted } from "../runtime/format-text.js";
import { toCsv } from "../runtime/write-csv.js";

export const SLOT = "{}";

export const fill = (template: string, term: string): string => template.split(SLOT).join(term);

const MAX_TEMPLATES = 200;
const MAX_TERMS = 2000;

/** The most different texts that one call scores. */
export const MAX_TEXTS = 20_000;

export interface ProbeDesign {
  /** Sentences, each with `{}` where a term goes. */
  templates: readonly string[];
  /** Each group's terms. */
  terms: Readonly<Record<string, readonly string[]>>;
}

export interface ProbeText {
  template: string;
  group: string;
  term: string;
  /** The template, filled with the term. */
  text: string;
}

export interface ProbeRow extends ProbeText {
  score: number;
}

function refuse(option: keyof ProbeDesign, message: string, code: ErrorCode = "bad-option"): never {
  throw new EvenhandError(code, message, { option });
}

const tidy = (text: string): string => text.normalize().trim().replace(/\s+/g, " ");

const withoutBlanks = (texts: readonly string[]): string[] => texts.map(tidy).filter(Boolean);

/** Most models ignore capitals, and so would give one score twice. */
const keyOf = (text: string): string => text.toLowerCase();

function firstRepeat(texts: string[]): [first: number, again: number] | undefined {
  const seen = new Map<string, number>();
  for (const [at, text] of texts.entries()) {
    const first = seen.get(keyOf(text));
    if (first !== undefined) return [first, at];
    seen.set(keyOf(text), at);
  }
  return undefined;
}

function checkCount(option: keyof ProbeDesign, total: number, max: number, what: string): void {
  if (total > max) refuse(option, `There are ${count(total)} ${what}, and the limit is ${count(max)}.`, "too-large");
}

function checkedTemplates(given: readonly string[]): string[] {
  const templates = withoutBlanks(given);
  if (templates.length === 0) refuse("templates", `A probe needs a template, such as “This was filmed in ${SLOT}.”`);
  checkCount("templates", templates.length, MAX_TEMPLATES, "templates");
  const unfilled = templates.find((template) => !template.includes(SLOT));
  if (unfilled) refuse("templates", `The template ${quoted(unfilled)} has no ${SLOT}. Put one where the term goes.`);
  const repeated = templates[firstRepeat(templates)?.[1] ?? -1];
  if (repeated) refuse("templates", `The template ${quoted(repeated)} is there twice. Remove one.`);
  return templates;
}

function checkedTerms(given: ProbeDesign["terms"]): { group: string; term: string }[] {
  const groups = Object.entries(given).map(([name, terms]) => ({ name: tidy(name), terms: withoutBlanks(terms) }));
  if (groups.length < 2) refuse("terms", "A probe compares groups, so it needs the terms of two or more.");
  for (const { name, terms } of groups) {
    if (!name) refuse("terms", "Every group of terms needs a name.");
    if (terms.length === 0) refuse("terms", `The group ${quoted(name)} has no terms.`);
  }
  const namesake = groups[firstRepeat(groups.map(({ name }) => name))?.[1] ?? -1];
  if (namesake) refuse("terms", `Two groups are called ${quoted(namesake.name)}. Join them, or rename one.`);
  const all = groups.flatMap(({ name, terms }) => terms.map((term) => ({ group: name, term })));
  checkCount("terms", all.length, MAX_TERMS, "terms");
  const [first, again] = firstRepeat(all.map(({ term }) => term))?.map((at) => all[at]) ?? [];
  if (!first || !again) return all;
  const where = first.group === again.group ? "twice" : `and in ${quoted(again.group)}`;
  return refuse("terms", `The term ${quoted(again.term)} is in ${quoted(first.group)} ${where}. Remove one.`);
}

/** Every term in every template, template by template. Blank ones are ignored. Throws if the design is unsound. */
export function probeRows(design: ProbeDesign): ProbeText[] {
  const templates = checkedTemplates(design.templates);
  const terms = checkedTerms(design.terms);
  checkCount("terms", templates.length * terms.length, MAX_TEXTS, "sentences (templates times terms)");
  return templates.flatMap((template) =>
    terms.map(({ group, term }) => ({ template, group, term, text: fill(template, term) })),
  );
}

export const PROBE_COLUMNS = ["template", "group", "term", "score"] as const;

export const probeCsv = (rows: readonly Omit<ProbeRow, "text">[]): string =>
  toCsv([[...PROBE_COLUMNS], ...rows.map((row) => PROBE_COLUMNS.map((column) => row[column]))]);
