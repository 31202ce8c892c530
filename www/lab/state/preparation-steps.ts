// The steps that prepare a table, one by one and in words. They are the API's options, in the order that it applies them.
import { without } from "../../api/declaration.js";
import type { Condition, Formula, Label } from "../../api/types.js";
import { counted, listed, quoted } from "../../results/format-text.js";
import type { Preview } from "../../runtime/generated/types.js";
import type { Join } from "./project.js";
import type { Settings } from "./settings.js";

export interface Step {
  text: string;
  rowsLeft: number | undefined;
  /** The change of settings that takes it back. A join has none: it makes another table. */
  undoing?: Settings;
}

const anyOf = (labels: Label | readonly Label[]): string =>
  new Intl.ListFormat("en-GB", { type: "disjunction" }).format([labels].flat().map((label) => quoted(String(label))));

const isRange = (condition: Condition): condition is Exclude<Condition, Label | readonly Label[]> =>
  typeof condition === "object" && !Array.isArray(condition);

function conditionText(condition: Condition): string {
  if (!isRange(condition)) return anyOf(condition);
  const { not, min, max } = condition;
  return listed([rangeText(min, max), not === undefined ? [] : `not ${anyOf(not)}`].flat()) || "not missing";
}

function rangeText(min: number | undefined, max: number | undefined): string[] {
  if (min === undefined) return max === undefined ? [] : [`${max} or less`];
  return [max === undefined ? `${min} or more` : `from ${min} to ${max}`];
}

function formulaText(formula: Formula): string {
  const [first, second] = ("ratio" in formula ? formula.ratio : formula.difference).map(quoted);
  return `${first} ${"ratio" in formula ? "divided by" : "minus"} ${second}`;
}

/** Nothing in place of an empty object, so that the setting leaves the link. */
const less = <T>(all: Readonly<Record<string, T>>, name: string): Record<string, T> | undefined =>
  Object.keys(all).length > 1 ? without(all, name) : undefined;

const joinText = ({ name, on, notes }: Join): string =>
  [`Join ${quoted(name)}, ${on === undefined ? "row for row" : `by ${quoted(on)}`}.`, ...notes].join(" ");

/** Without a `preview`, the rows left are not known. */
export function stepsOf(settings: Settings, joins: Join[], preview: Preview | undefined): Step[] {
  const { missing = {}, derive = {}, where = {}, merge = {} } = settings;
  const all = preview?.rows;
  const last = preview?.left.at(-1) ?? all;
  return [
    ...joins.map((join) => ({ text: joinText(join), rowsLeft: all })),
    ...Object.entries(missing).map(([name, codes]) => ({
      text: `Mark ${quoted(name)} as missing where it is ${conditionText(codes)}.`,
      rowsLeft: all,
      undoing: { missing: less(missing, name) },
    })),
    ...Object.entries(derive).map(([name, formula]) => ({
      text: `Add ${quoted(name)}: ${formulaText(formula)}.`,
      rowsLeft: all,
      undoing: { derive: less(derive, name) },
    })),
    ...Object.entries(where).map(([name, condition], at) => ({
      text: `Keep the rows where ${quoted(name)} is ${conditionText(condition)}.`,
      rowsLeft: preview?.left[at],
      undoing: { where: less(where, name) },
    })),
    ...Object.entries(merge).flatMap(([name, labels]) =>
      Object.entries(labels).map(([label, condition]) => {
        const others = less(labels, label);
        return {
          text: `Relabel ${quoted(name)} as ${quoted(label)} where it is ${conditionText(condition)}.`,
          rowsLeft: last,
          undoing: { merge: others ? { ...merge, [name]: others } : less(merge, name) },
        };
      }),
    ),
  ];
}

export const rowsLeftText = ({ rowsLeft }: Step): string =>
  rowsLeft === undefined ? "" : `${counted(rowsLeft, "row")} left`;
