// The lab's audit: the API's, with the sorted scores beside it, and with the thresholds that a rule calls for.

import { check } from "../../api/declaration.js";
import { audit } from "../../api/index.js";
import { AUDIT } from "../../api/options.js";
import type { Audit, AuditOptions, Table } from "../../api/types.js";
import { thresholdsOf } from "../../results/roles.js";
import type { ThresholdOptions } from "../../runtime/generated/types.js";
import { withTable } from "../../runtime/table.js";
import type { Settings } from "./settings.js";
import type { Scores, Thresholds } from "./thresholds.js";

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

async function auditWithRule(
  table: Table,
  options: AuditOptions,
  rule: ThresholdOptions,
  signal: AbortSignal,
): Promise<Audited> {
  const { reference, ...given } = check(AUDIT, options);
  const { report, columns } = await withTable(table, (remote) =>
    remote.call("auditWithRule", [given, reference, rule], signal),
  );
  return columns ? { report, ruled: thresholdsOf(columns) } : { report };
}

export async function runAudit(
  table: Table,
  options: AuditOptions,
  { rule, missCost }: Settings,
  signal: AbortSignal,
): Promise<Audited> {
  const audited = rule
    ? await auditWithRule(table, options, { rule, missCost }, signal)
    : { report: await audit(table, { ...options, signal }) };
  const thresholds = audited.report.groups.flatMap(({ threshold }) => threshold ?? []);
  if (thresholds.length === 0) return audited;
  return { ...audited, scores: { packed: await sortedScores(table, options, signal), thresholds } };
}
