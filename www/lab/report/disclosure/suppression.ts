// Removes the people in small groups, as the core chooses them, and audits the rest.
import { without } from "../../../api/option-schema.js";
import type { Table } from "../../../api/types.js";
import { auditOptions } from "../../../results/column-roles.js";
import type {
  Audit,
  Curves,
  PinnedBands,
  Preparation,
  RowCounts,
  ScopeOptions,
} from "../../../runtime/generated/types.js";
import { withColumn, withTable } from "../../../runtime/remote-table.js";
import { callCore } from "../../../runtime/worker-calls.js";
import { columnsOf as columnsOfGraph } from "../../state/causal-graph.js";
import { compareOptions } from "../../state/compare-options.js";
import type { TrainingBasis } from "../../state/project.js";
import { type AuditResult, runAudit } from "../../state/run-audit.js";
import type { Settings } from "../../state/settings.js";
import type { LoadedTable } from "../../state/table-source.js";
import type { Analysis } from "../collect-results.js";
import { columnsOf, type DisclosureContext, unlessInvalid } from "./allowed-settings.js";

/** What every result in a file without rows is computed from. */
export interface Suppressed {
  loaded: LoadedTable;
  signal: AbortSignal;
  /** How many rows are left out. */
  count: number;
  table: Table;
  /** The same options, with the filter that leaves those rows out. */
  filtered<O extends Pick<Settings, "where">>(options: O): O;
  /** The current settings, with the bands pinned and the groups renamed to match. */
  settings: Settings;
  /** Whether the bands' names are not those on screen. */
  areBandsRounded: boolean;
  /** With rounded thresholds. `undefined` if too few people are left. */
  audited: AuditResult | undefined;
  curves: Curves | undefined;
  context: DisclosureContext;
}

export const asSettings = ({ data }: TrainingBasis): Settings => data as Settings;

export async function pinnedBands(
  { table }: LoadedTable,
  settings: Settings,
  signal: AbortSignal,
): Promise<PinnedBands | undefined> {
  if (Object.keys(settings.bands ?? {}).length === 0) return undefined;
  return withTable(table, (remote) => remote.call("pinnedBands", [columnsOf(without(settings, "given"))], signal));
}

export const withBands = <S extends Pick<Settings, "bands">>(settings: S, pinned: PinnedBands | undefined): S =>
  pinned ? { ...settings, bands: { ...settings.bands, ...Object.fromEntries(pinned.cuts) } } : settings;

/** Does not count suppressed rows as left out by the user's filter. */
export const recounted = <R extends { rows: RowCounts }>(result: R, { rows: { leftOut } }: R): R => ({
  ...result,
  rows: { ...without(result.rows, "leftOut"), ...(leftOut !== undefined && { leftOut }) },
});

/** What each finished analysis of this table reads, the audit first. */
async function scopesOf(
  analysis: Analysis,
  settings: Settings,
  loaded: LoadedTable,
  signal: AbortSignal,
): Promise<ScopeOptions[]> {
  const { audited, tests, compared, pathResult, project } = analysis;
  const scope = (options: Settings, more = {}): ScopeOptions => {
    const columns = columnsOf(options);
    return { columns, steps: columns as Preparation, ...more };
  };
  const roles = without(settings, "given");
  const models = compared && compareOptions(settings, loaded.preview);
  const scopes = [
    audited && scope(roles),
    tests.some(({ options, result }) => result && options.given !== undefined) && scope(settings),
    models &&
      scope({ ...roles, group: [models.groups].flat(), controls: [] }, { predictions: [models.predictions].flat() }),
    pathResult && scope(roles, { graph: columnsOfGraph(pathResult.graph) }),
  ];
  for (const part of [analysis.model && project.model, project.proxies, project.remedies]) {
    if (part?.basis.tableKey !== loaded.fileKey) continue;
    const data = asSettings(part.basis);
    scopes.push(scope(withBands(data, await pinnedBands(loaded, data, signal))));
  }
  return scopes.filter((scope) => typeof scope === "object");
}

/** Renames the groups in the settings, and drops any that `nameOf` does not know. */
function withGroups(settings: Settings, nameOf: (name: string) => string | undefined): Settings {
  const { reference, planGroup, thresholds } = settings;
  const own = Object.entries(thresholds ?? {}).flatMap(([name, value]) =>
    nameOf(name) ? [[nameOf(name), value]] : [],
  );
  return {
    ...settings,
    reference: reference && nameOf(reference),
    planGroup: planGroup && nameOf(planGroup),
    thresholds: thresholds && Object.fromEntries(own),
  };
}

/** The table with a column that marks the rows to keep, and a filter on it. */
async function leavingOut(
  loaded: LoadedTable,
  rows: number[],
  signal: AbortSignal,
): Promise<Pick<Suppressed, "table" | "filtered">> {
  if (rows.length === 0) return { table: loaded.table, filtered: (options) => options };
  const isKept = new Float64Array(loaded.preview.rows).fill(1);
  for (const row of rows) isKept[row] = 0;
  const { table, column } = await withTable(loaded.table, (remote) => withColumn(remote, "disclosed", isKept, signal));
  return { table, filtered: (options) => ({ ...options, where: { ...options.where, [column]: { min: 1 } } }) };
}

async function groupsIn(table: Table, settings: Settings, signal: AbortSignal): Promise<string[]> {
  const options = columnsOf(without(settings, "given"));
  const found = await unlessInvalid(
    withTable(table, (remote) => remote.call("pinnedBands", [options], signal)),
    signal,
  );
  return found?.groups.map(([name]) => name) ?? [];
}

/** An audit with rounded thresholds, a map from exact to rounded thresholds, and its pooled curves. */
async function coarsened(
  { report, scores }: AuditResult,
  signal: AbortSignal,
): Promise<[Audit, Map<number, number>, Curves | undefined]> {
  if (!scores) return [report, new Map(), undefined];
  const { curves, thresholds } = await callCore(
    "pooledCurves",
    [scores.packed, Float64Array.from(scores.thresholds)],
    signal,
  );
  const groups = report.groups.map((group, at) => ({ ...group, threshold: thresholds[at] ?? null }));
  return [
    { ...report, groups },
    new Map(scores.thresholds.map((exact, at) => [exact, thresholds[at] as number])),
    curves,
  ];
}

/** The caller disposes of the table, if it is not the loaded one. */
export async function suppress(
  analysis: Analysis,
  requested: Settings,
  loaded: LoadedTable,
  signal: AbortSignal,
): Promise<Suppressed> {
  const shown = analysis.audited;
  const pinned = shown && (await pinnedBands(loaded, requested, signal));
  const banded = withBands(requested, pinned);
  const scopes = await scopesOf(analysis, banded, loaded, signal);
  const { rows, isAnyoneLeft } = await withTable(loaded.table, (remote) =>
    remote.call("suppression", [scopes], signal),
  );
  const { table, filtered } = await leavingOut(loaded, rows, signal);

  const renamed = new Map(pinned?.groups ?? shown?.report.groups.map(({ name }) => [name, name]));
  let left = isAnyoneLeft ? [...renamed.values()] : [];
  if (rows.length > 0 && left.length > 0) left = await groupsIn(table, filtered(banded), signal);
  const groups = new Map<string, string>();
  for (const [before, name] of renamed) {
    if (left.includes(name)) groups.set(before.toLowerCase(), name).set(name.toLowerCase(), name);
  }
  const settings = withGroups(banded, (name) => groups.get(name.toLowerCase()));

  let exact = shown;
  if (rows.length > 0 || pinned?.areRounded) {
    const options = left.length > 0 ? auditOptions(filtered(settings)) : undefined;
    exact = options && (await unlessInvalid(runAudit(table, options, settings, signal), signal));
  }
  const [report, thresholds = new Map(), curves] = exact ? await coarsened(exact, signal) : [];
  return {
    loaded,
    signal,
    count: rows.length,
    table,
    filtered,
    settings: { ...settings, ...exact?.ruleThresholds },
    areBandsRounded: pinned?.areRounded ?? false,
    audited: report && shown && { report: recounted(report, shown.report) },
    curves,
    context: { table: loaded.table, signal, groups, thresholds },
  };
}
