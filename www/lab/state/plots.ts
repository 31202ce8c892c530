// The lab's exploratory plots. Each is a short text in the settings, so that links, files and Undo carry it.
import { explore } from "../../api/index.js";
import * as kind from "../../api/option-kinds.js";
import { check, fromText, type Given, option, pick, toText } from "../../api/option-schema.js";
import { EXPLORE, PLOT as PLOT_OPTIONS } from "../../api/options.js";
import type { Audit, Exploration, ExploreOptions, Table } from "../../api/types.js";
import { columnOf } from "../../results/column-roles.js";
import type { Preview } from "../../runtime/generated/types.js";
import { isTransient, messageOf } from "../../ui/background-job.js";
import { inLabTerms } from "./setting-labels.js";
import type { Settings } from "./settings.js";

/** With more labels, a group that was only guessed would make a poor first plot. */
const MAX_DEFAULT_GROUPS = 12;
const MAX_KEPT_RESULTS = 20;

export const PLOT = {
  ...PLOT_OPTIONS,
  label: option(kind.text, PLOT_OPTIONS.label.help),
  group: option(kind.listOf(kind.column), EXPLORE.group.help),
};

export interface PlotChoice extends Given<typeof PLOT> {}

export interface PinnedPlot {
  /** As the settings hold it. */
  text: string;
  result?: Exploration | undefined;
  error?: string | undefined;
}

/** `undefined` if the text is damaged. */
export function readPlot(text: string | undefined): PlotChoice | undefined {
  try {
    const given = fromText(PLOT, new URLSearchParams(text));
    check(PLOT, given);
    return given as unknown as PlotChoice;
  } catch {
    return undefined;
  }
}

/** The same plot always has the same text. */
export const plotText = ({ x, y, group, plot, scale, bins, label }: PlotChoice): string =>
  String(new URLSearchParams(toText(PLOT, { x, y, group, plot, scale, bins, label })));

/** The chosen plot if the table has its columns, or else a first one. */
export function currentPlot(settings: Settings, preview: Preview): PlotChoice {
  const chosen = readPlot(settings.explore);
  const named = chosen && [chosen.x, chosen.y ?? [], chosen.group ?? []].flat();
  if (chosen && named?.every((name) => columnOf(preview, name))) return chosen;
  const { group = [], prediction, outcome } = settings;
  const isFew = (name: string): boolean => (columnOf(preview, name)?.labels?.length ?? Infinity) <= MAX_DEFAULT_GROUPS;
  const shown = group.every(isFew) ? group : [];
  const others = preview.columns.filter(({ name, type }) => type !== "id" && !shown.includes(name));
  const x =
    prediction ?? outcome ?? (others.find(({ labels }) => labels) ?? others[0] ?? preview.columns[0])?.name ?? "";
  return { x, group: shown.filter((name) => name !== x) };
}

/** A plot follows the study's design, and any cluster that the audit found. */
export const exploreOptions = (choice: PlotChoice, settings: Settings, audit: Audit | undefined): ExploreOptions => ({
  ...pick(EXPLORE, settings),
  cluster: settings.cluster ?? audit?.study?.cluster ?? undefined,
  group: undefined,
  ...choice,
});

/** The latest results for each table, since a plot is pinned or returned to just after it was drawn. */
const kept = new WeakMap<Table, Map<string, Exploration>>();

/** Those of the pinned plots besides, however many they are. */
const keptPinned = new WeakMap<Table, Map<string, Exploration>>();

const keyOf = (options: ExploreOptions): string => JSON.stringify(toText(EXPLORE, options).sort());

export async function runPlot(table: Table, options: ExploreOptions, signal: AbortSignal): Promise<Exploration> {
  const key = keyOf(options);
  const known = kept.get(table)?.get(key) ?? keptPinned.get(table)?.get(key);
  const result = known ?? (await explore(table, { ...options, signal }));
  kept.set(table, new Map([...(kept.get(table) ?? []), [key, result] as const].slice(-MAX_KEPT_RESULTS)));
  return result;
}

/** A plot that fails does not stop the others. */
export async function runPinned(
  table: Table,
  plots: [text: string, options: ExploreOptions][],
  signal: AbortSignal,
): Promise<PinnedPlot[]> {
  const wanted = new Set(plots.map(([, options]) => keyOf(options)));
  const results = new Map([...(keptPinned.get(table) ?? [])].filter(([key]) => wanted.has(key)));
  keptPinned.set(table, results);
  const run = async ([text, options]: [string, ExploreOptions]): Promise<PinnedPlot> => {
    try {
      const key = keyOf(options);
      const result = results.get(key) ?? (await runPlot(table, options, signal));
      results.set(key, result);
      return { text, result };
    } catch (error) {
      if (signal.aborted || isTransient(error)) throw error;
      return { text, error: inLabTerms({ message: messageOf(error), template: Object(error).template }) };
    }
  };
  return Promise.all(plots.map(run));
}

export const pinnedOptions = (settings: Settings, audit: Audit | undefined): [string, ExploreOptions][] =>
  (settings.pinned ?? []).flatMap((text) => {
    const choice = readPlot(text);
    return choice ? [[text, exploreOptions(choice, settings, audit)] as [string, ExploreOptions]] : [];
  });
