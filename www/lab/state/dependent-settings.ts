// Some settings have a meaning only for certain columns, as a threshold has for its score. When those columns change,
// the setting is shelved, and it comes back when they do.

import { without } from "../../api/option-schema.js";
import { columnOf, isNumeric, withDefaults } from "../../results/column-roles.js";
import { keysOf } from "../../results/metric-names.js";
import type { Preview } from "../../runtime/generated/types.js";
import { isSame } from "../../runtime/same-json.js";
import type { Project, Shelved } from "./project.js";
import { settingsInEffect } from "./setting-conflicts.js";
import { missingColumns, type Settings } from "./settings.js";

type Context = Omit<Shelved, "settings">;

const context = (columns: readonly (string | undefined)[], ...details: unknown[]): Context => ({
  columns: columns.flatMap((name) => name ?? []),
  details: JSON.stringify(details),
});

/** What each dependent setting is for. */
function contextsOf(project: Project, preview: Preview): Partial<Record<keyof Settings, Context>> {
  const settings = { ...project.guessed, ...project.chosen };
  const { group = [], outcome, prediction, types, order } = settings;
  const { bands } = withDefaults(settingsInEffect(project, preview).settings, preview);
  const cuts = group.map((name) => bands?.[name]);
  const isRegression = isNumeric(settings, columnOf(preview, outcome));
  const scoreKind = [types?.[prediction ?? ""] ?? "numeric", Boolean(order?.[prediction ?? ""]), isRegression];
  const groups = context(group, cuts);
  const score = context([prediction], scoreKind);
  return {
    reference: groups,
    hidden: groups,
    population: groups,
    planGroup: groups,
    positive: context([outcome ?? prediction], isRegression),
    selected: score,
    threshold: score,
    direction: score,
    top: score,
    thresholds: context([prediction, ...group], scoreKind, cuts),
    rule: context([prediction], scoreKind, outcome === undefined),
    tests: context([], outcome === undefined, prediction === undefined, isRegression),
  };
}

const isSameContext = (first: Context | undefined, second: Context | undefined): boolean =>
  isSame([first?.columns, first?.details], [second?.columns, second?.details]);

/** `after` with each dependent setting swapped for the one of its new columns, unless `changes` gives it. */
export function swapDependents(
  before: Project,
  after: Project,
  changes: Settings,
  preview: Preview,
): { project: Project; setAside: Settings } {
  const [olds, news] = [contextsOf(before, preview), contextsOf(after, preview)];
  let { chosen, shelved, dropped } = after;
  // What was dropped for lack of a label was chosen for these columns too.
  const isOwnTable = missingColumns(before.dropped, preview).length === 0;
  const given = { ...before.chosen, ...(isOwnTable && before.dropped) };
  let setAside: Settings = {};
  for (const option of keysOf(olds)) {
    const [old, now] = [olds[option], news[option]];
    if (!old || isSameContext(old, now)) continue;
    const found = shelved.find((one) => Object.hasOwn(one.settings, option) && isSameContext(one, now));
    shelved = shelved.filter((one) => one !== found);
    const own = given[option] === undefined ? undefined : { [option]: given[option] };
    if (isOwnTable) dropped = without(dropped, option);
    if (own) shelved = [...shelved, { ...old, settings: own }];
    setAside = { ...setAside, ...own };
    if (!Object.hasOwn(changes, option)) chosen = { ...without(chosen, option), ...found?.settings };
  }
  return { project: { ...after, chosen, shelved, dropped }, setAside };
}
