// Tests, power, comparisons and paths for a file without rows. If no row is suppressed, the screen's results are reused.

import { compare } from "../../../api/index.js";
import { check, pick } from "../../../api/option-schema.js";
import { TEST as TEST_OPTIONS } from "../../../api/options.js";
import { auditOptions } from "../../../results/column-roles.js";
import { planTests } from "../../../results/test-plan.js";
import type { ModelComparison } from "../../../runtime/generated/types.js";
import { withTable } from "../../../runtime/remote-table.js";
import { isSame } from "../../../runtime/same-json.js";
import { computePower, fitPaths, type PathResult, type PowerResult } from "../../state/analysis-jobs.js";
import { parseGraph } from "../../state/causal-graph.js";
import { compareOptions } from "../../state/compare-options.js";
import { powerPlan } from "../../state/power-analysis-inputs.js";
import { runTests, type TestRun } from "../../state/run-permutation-tests.js";
import type { Settings } from "../../state/settings.js";
import type { Analysis } from "../collect-results.js";
import { allowed, COMPARISON, PATH_RESULT, POWER_RESULT, TEST } from "./allowed-fields.js";
import { boundIn, columnsOf, unlessInvalid } from "./allowed-settings.js";
import { recounted, type Suppressed } from "./suppression.js";

export const FAILED = "This could not be computed. The error may quote the table, so only the lab shows it.";

/** A run whose condition has only classes, as a mitigated model's has, needs no more than this. */
export async function listedRun(run: TestRun, signal: AbortSignal): Promise<TestRun> {
  const { result, ...listed } = await allowed(run, TEST, signal);
  if (!result) return run.isCancelled ? listed : { ...listed, error: FAILED };
  return { ...listed, result: { ...result, diagnostics: { ...result.diagnostics, fit: null } } };
}

export async function testsOf(
  { tests }: Analysis,
  { loaded, table, count, settings, audited, signal }: Suppressed,
): Promise<{ runs: TestRun[]; lacksBands: boolean }> {
  if (!audited) return { runs: [], lacksBands: false };
  const done = tests.filter(({ result }) => result);
  const planned = planTests(settings, loaded.preview).filter(({ title }) => done.some((run) => run.title === title));
  const areAsShown = count === 0 && planned.every(({ options }, at) => isSame(options, done[at]?.options));
  const again = areAsShown ? done : await runTests(table, planned, signal, () => {});
  const runs: TestRun[] = [];
  let lacksBands = false;
  for (const shown of tests) {
    const run = again.find(({ title }) => title === shown.title) ?? shown;
    // Holm's correction is of the whole family, so there is none if a test was cancelled.
    const listed = await listedRun({ ...run, adjusted: shown.adjusted && run.adjusted }, signal);
    if (listed.result && shown.result) listed.result = recounted(listed.result, shown.result);
    if (listed.result && listed.result.columns.condition !== null) {
      const request = [
        columnsOf(run.options as Settings),
        check(TEST_OPTIONS, pick(TEST_OPTIONS, run.options)),
      ] as const;
      const { fit, drivers } = await withTable(table, (remote) =>
        remote.call("pooledDiagnostics", [...request], signal),
      );
      lacksBands ||= drivers.length < listed.result.drivers.length;
      const diagnostics = { ...listed.result.diagnostics, fit: fit && { ...fit, isPooled: true } };
      listed.result = { ...listed.result, drivers, diagnostics };
    }
    runs.push(listed);
  }
  return { runs, lacksBands };
}

export async function powerOf(
  { planned }: Analysis,
  { audited, settings, signal }: Suppressed,
): Promise<PowerResult | undefined> {
  const plan = planned && audited && powerPlan(audited.report, settings);
  if (!plan) return undefined;
  return allowed(
    isSame(plan, planned.plan) ? planned : await unlessInvalid(computePower(plan), signal),
    POWER_RESULT,
    signal,
  );
}

export async function comparisonOf(analysis: Analysis, suppressed: Suppressed): Promise<ModelComparison | undefined> {
  const { loaded, table, count, settings, audited, context, signal } = suppressed;
  const options = compareOptions(settings, loaded.preview);
  if (!analysis.compared || !options || !audited) return undefined;
  const isAsShown = count === 0 && isSame(options, compareOptions(analysis.settings, loaded.preview));
  const exact = isAsShown ? analysis.compared : await unlessInvalid(compare(table, { ...options, signal }), signal);
  const comparison = await allowed(exact && recounted(exact, analysis.compared), COMPARISON, signal);
  for (const model of comparison?.models ?? []) {
    if (model.threshold === null) continue;
    const ofAudit = model.name === settings.prediction ? context.thresholds.get(model.threshold) : undefined;
    model.threshold =
      ofAudit ?? (await boundIn(context, settings, model.name, model.threshold, settings.direction)) ?? null;
    for (const group of model.attributes.flatMap(({ groups }) => groups)) group.threshold &&= model.threshold;
  }
  return comparison;
}

/** `json` is the causal graph with its withheld labels removed. */
export async function pathsOf(analysis: Analysis, suppressed: Suppressed, json = ""): Promise<PathResult | undefined> {
  const { table, settings, audited, count, signal } = suppressed;
  const { pathResult } = analysis;
  const [graph, options] = [parseGraph(json), auditOptions(settings)];
  if (!pathResult || !graph || !options || !audited) return undefined;
  const isAsShown = count === 0 && isSame(settings.bands, analysis.settings.bands);
  const exact = isAsShown ? pathResult : await unlessInvalid(fitPaths(table, options, graph, signal), signal);
  return allowed(exact && { graph, report: recounted(exact.report, pathResult.report) }, PATH_RESULT, signal);
}
