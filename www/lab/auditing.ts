// The lab's audit: the API's, with the sorted scores beside it, and with the thresholds that a rule calls for.

import { check } from "../api/declaration.js";
import { audit } from "../api/index.js";
import { AUDIT, USUAL_MISS_COST } from "../api/options.js";
import type { Audit, AuditOptions, Table } from "../api/types.js";
import { withTable } from "../runtime/table.js";
import { asThresholds, type Scores, type Thresholds, withExplorer } from "./scores.js";
import type { Settings } from "./settings.js";

export interface Audited {
  report: Audit;
  /** Where there are thresholds to drag. */
  scores?: Scores;
  /** Where a rule set them. */
  ruled?: Thresholds;
}

/** The scores last sorted from each table, since a threshold is seldom moved only once. */
const lastSorted = new WeakMap<Table, { key: string; packed: Uint8Array }>();

async function sortedScores(table: Table, options: AuditOptions, signal: AbortSignal): Promise<Uint8Array> {
  const { reference, threshold: _one, thresholds: _each, top: _places, ...columns } = check(AUDIT, options);
  const key = JSON.stringify([columns, reference]);
  const known = lastSorted.get(table);
  if (known?.key === key) return known.packed;
  const packed = await withTable(table, (remote) => remote.call("scores", [columns, reference], signal));
  lastSorted.set(table, { key, packed });
  return packed;
}

export async function runAudit(
  table: Table,
  options: AuditOptions,
  { rule, missCost = USUAL_MISS_COST }: Settings,
  signal: AbortSignal,
): Promise<Audited> {
  const report = await audit(table, { ...options, signal });
  const given = report.groups.flatMap(({ threshold }) => threshold ?? []);
  if (given.length === 0) return { report };
  const packed = await sortedScores(table, options, signal);
  // A rule weighs errors, and so needs outcomes.
  if (!rule || !report.overall.accuracy) return { report, scores: { packed, thresholds: given } };
  const thresholds = withExplorer(packed, (explorer) => Array.from(explorer.thresholds(rule, missCost)));
  const ruled = asThresholds(report.groups, thresholds, options.threshold);
  return { report: await audit(table, { ...options, ...ruled, signal }), scores: { packed, thresholds }, ruled };
}
