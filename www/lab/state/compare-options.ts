// The options for comparing the models whose predictions are in the table.
import { pick } from "../../api/option-schema.js";
import { COMPARE } from "../../api/options.js";
import type { CompareOptions } from "../../api/types.js";
import { columnOf, isScore } from "../../results/column-roles.js";
import { core } from "../../runtime/core-main-thread.js";
import type { Preview } from "../../runtime/generated/types.js";
import type { Settings } from "./settings.js";

/** `undefined` until a model is ticked. */
export function compareOptions(settings: Settings, preview: Preview): CompareOptions | undefined {
  const { predictions = [], group = [], alsoBy = [], top, cuts } = settings;
  if (predictions.length === 0) return undefined;
  const defaultCut = (name: string): [string, number][] => {
    const column = columnOf(preview, name);
    if (top !== undefined || !column?.numbers || !isScore({ ...settings, prediction: name }, preview)) return [];
    const isAudited = column === columnOf(preview, settings.prediction);
    return [[name, (isAudited ? settings.threshold : undefined) ?? core.defaultThreshold(column.numbers)]];
  };
  const own = Object.entries(cuts ?? {}).filter(([name]) => predictions.includes(name));
  return {
    ...pick(COMPARE, settings),
    predictions,
    groups: [...new Set([...group, ...alsoBy])],
    threshold: undefined,
    cuts: Object.fromEntries([...predictions.flatMap(defaultCut), ...own]),
  };
}
