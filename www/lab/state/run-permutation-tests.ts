import { permutationTest } from "../../api/index.js";
import type { Audit, PermutationTestResult, Table, TestProgress } from "../../api/types.js";
import { disagreementSentence } from "../../results/disagreement.js";
import type { PlannedTest } from "../../results/test-plan.js";
import { callCore } from "../../runtime/worker-calls.js";
import { isTransient, type Report } from "../../ui/background-job.js";
import { type Asked, askedBy } from "./analysis-questions.js";
import { inLabTerms } from "./setting-labels.js";

/** In milliseconds. To draw the progress of a quicker test would take about as long as the test. */
const PROGRESS_DELAY = 250;

export interface TestRun extends PlannedTest {
  progress?: TestProgress;
  result?: PermutationTestResult;
  error?: string;
  /** The error in full, since it may be a question. */
  asked?: Asked | undefined;
  isCancelled?: boolean;
  /** p after Holm's correction, once several tests are done. */
  adjusted?: number | undefined;
}

export async function runTests(
  table: Table,
  planned: PlannedTest[],
  signal: AbortSignal,
  report: Report<TestRun[]>,
): Promise<TestRun[]> {
  let runs: TestRun[] = planned;
  report(runs, 0);
  for (const [at, test] of planned.entries()) {
    const update = (change: Partial<TestRun>, done: number): void => {
      runs = runs.with(at, { ...test, ...change });
      report(runs, (at + done) / planned.length);
    };
    const shownFrom = performance.now() + PROGRESS_DELAY;
    const onProgress = (progress: TestProgress): void => {
      const share = progress.done / progress.total;
      if (share < 1 && performance.now() >= shownFrom) update({ progress }, share);
    };
    try {
      update({ result: await permutationTest(table, { ...test.options, signal, onProgress }) }, 1);
    } catch (error) {
      signal.throwIfAborted();
      // Holm's correction would be wrong without this test, so the whole job fails and can be retried.
      if (isTransient(error)) throw error;
      const asked = askedBy({ error: (error as Error).message, errorInfo: Object(error) });
      update({ error: inLabTerms(error as Error), asked }, 1);
    }
  }
  const done = runs.filter((run) => run.result);
  if (done.length < 2) return runs;
  const adjusted = await callCore("holm", [Float64Array.from(done, (run) => run.result?.p ?? 1)], signal);
  return runs.map((run) => ({ ...run, adjusted: adjusted[done.indexOf(run)] }));
}

/** Marks the unfinished runs of a cancelled job. */
export const markCancelled = (runs: TestRun[], { cancelled }: { cancelled: boolean }): TestRun[] =>
  cancelled ? runs.map((run) => (run.result || run.error ? run : { ...run, isCancelled: true })) : runs;

/** Why a test's verdict differs from the audit's. With a condition of the user's own, it asks another question. */
export const disagreementOf = ({ options, result, adjusted }: TestRun, audit: Audit): string | undefined =>
  result && options.given === undefined ? disagreementSentence(audit, result, adjusted) : undefined;

/** The one to show first: the user's own question, or else the test of equalised odds. */
export const mainTest = (runs: TestRun[]): TestRun | undefined =>
  runs.find(({ options }) => options.given !== undefined) ??
  runs.find(({ options }) => options.hypothesis === "separation") ??
  runs[0];
