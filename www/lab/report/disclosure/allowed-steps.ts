// The preparation steps that a file without rows, or a link, may hold. Each is checked on the table that it works on.
import type { Condition, Formula, Label } from "../../../api/types.js";
import { core } from "../../../runtime/core-main-thread.js";
import type { Direction } from "../../../runtime/generated/types.js";
import { isRange } from "../../state/preparation-steps.js";
import { partOf, type Step } from "../../state/steps/step.js";

/** The placeholder for a withheld label or value. */
export const WITHHELD = "[withheld]";

const DAY = 86_400_000;

/** What may be said of the table at one place in the list. */
export interface Stage {
  /** Each label, or the placeholder. */
  labels(column: string, labels: Label[]): Promise<Label[]>;
  /** A number that divides people in the same way. */
  bound(column: string, bound: number, side: Direction): Promise<number | undefined>;
}

/** Whether a value on the bound goes with those above it. */
const SIDES = { min: "higher", below: "higher", max: "lower", above: "lower" } as const;

/** The first or last day of a month. Any other may have been chosen as someone's birthday. */
export const isRoundDate = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && (text.endsWith("-01") || new Date(Date.parse(text) + DAY).getUTCDate() === 1);

async function boundAt(stage: Stage, column: string, bound: number | string, side: Direction): Promise<Label> {
  if (Number.isFinite(Number(bound))) return (await stage.bound(column, Number(bound), side)) ?? WITHHELD;
  return isRoundDate(String(bound)) ? bound : ((await stage.labels(column, [bound]))[0] ?? WITHHELD);
}

async function conditionAt(stage: Stage, column: string, condition: Condition): Promise<Condition> {
  const labels = async (given: Label | readonly Label[]): Promise<Label | Label[]> => {
    const shown = await stage.labels(column, [given].flat());
    return Array.isArray(given) ? shown : (shown[0] ?? WITHHELD);
  };
  if (!isRange(condition)) return labels(condition);
  const parts: [string, unknown][] = [];
  for (const [part, value] of Object.entries(condition)) {
    if (value === undefined) continue;
    const side = SIDES[part as keyof typeof SIDES];
    parts.push([part, await (side ? boundAt(stage, column, value as number | string, side) : labels(value))]);
  }
  return Object.fromEntries(parts);
}

/** A name, which is skipped; or a constant: a text within its quotes, or a number. */
const CONSTANTS =
  /\[(?:[^\]]|\]\])*\]|`[^`]*`|[\p{L}_][\p{L}\p{N}_.]*|"([^"]*)"|'([^']*)'|“([^”]*)”|‘([^’]*)’|([\d.]+(?:e[+-]?\d+)?)/giu;

const isRound = (text: string): boolean => Number(Number(text).toPrecision(2)) === Number(text);

/** A constant stays if it has two digits at most, or if enough people have it in a column that is used or made. */
async function formulaAt(before: Stage, after: Stage, name: string, formula: Formula): Promise<Formula> {
  if (typeof formula !== "string") {
    const [operation, pair] = partOf<readonly string[]>(formula);
    const shown = pair.map((one) => (Number.isNaN(Number(one)) || isRound(one) ? one : WITHHELD));
    return { [operation]: shown } as unknown as Formula;
  }
  const shown: Label[] = [];
  const constantOf = (groups: unknown[]): string | undefined => groups.slice(0, 5).find(Boolean) as string | undefined;
  const isPlain = (groups: unknown[]): boolean =>
    !constantOf(groups) || Boolean(groups[4] && isRound(groups[4] as string));
  // Each question has the core take every earlier step again, so none is asked without need.
  const doubtful = Array.from(formula.matchAll(CONSTANTS), (match) => match.slice(1)).filter(
    (groups) => !isPlain(groups),
  );
  const constants = doubtful.flatMap((groups) => constantOf(groups) ?? []);
  if (constants.length === 0) return formula;
  for (const column of core.formulaColumns(formula)) shown.push(...(await before.labels(column, constants)));
  shown.push(...(await after.labels(name, constants)));
  return formula.replace(CONSTANTS, (whole, ...groups) => {
    const isSafe = isPlain(groups) || shown.includes(constantOf(groups) as string);
    return isSafe ? whole : WITHHELD;
  });
}

/** `fits` is false if the step was skipped, or if there is no table. Scores are checked as settings are. */
export async function shownStep(step: Step, before: Stage, after: Stage, fits: boolean): Promise<Step> {
  if ("rename" in step || "drop" in step || "joinFile" in step || "textScores" in step) return step;
  if ("derive" in step) {
    const [name, formula] = partOf(step.derive);
    // Only in a formula that the core could read are the constants sure to be found.
    return { derive: { [name]: fits ? await formulaAt(before, after, name, formula) : WITHHELD } };
  }
  if ("merge" in step) {
    const [column, labels] = partOf(step.merge);
    const parts: [string, Condition][] = [];
    for (const [label, condition] of Object.entries(labels)) {
      const [shown] = await after.labels(column, [label]);
      parts.push([
        shown === label ? label : `${WITHHELD} ${parts.length + 1}`,
        await conditionAt(before, column, condition),
      ]);
    }
    return { merge: { [column]: Object.fromEntries(parts) } };
  }
  if ("where" in step || "missing" in step) {
    const [column, condition] = partOf("where" in step ? step.where : step.missing);
    const shown = { [column]: await conditionAt(before, column, condition) };
    return "where" in step ? { where: shown } : { missing: shown };
  }
  // The rest hold a table or a column themselves.
  return { add: { [WITHHELD]: [] } };
}
