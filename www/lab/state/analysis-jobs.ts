// What follows from a table and its settings with no more asking: the audit, its tests, the power and the path effects.

import { check, without } from "../../api/declaration.js";
import { audit, compare, power } from "../../api/index.js";
import { AUDIT } from "../../api/options.js";
import type { Audit, AuditOptions, Table } from "../../api/types.js";
import { quoted } from "../../results/format-text.js";
import { auditOptions } from "../../results/roles.js";
import { planTests } from "../../results/test-plan.js";
import { EvenhandError } from "../../runtime/error.js";
import type { ModelComparison, PathReport, Power } from "../../runtime/generated/types.js";
import { withTable } from "../../runtime/table.js";
import { type AnyJob, Job } from "../../ui/job.js";
import { controlsNamed } from "../report/disclosure/allowed-settings.js";
import { compareOptions } from "../sections/mitigate/model-comparison.js";
import { type Drawing, questionOf, readDrawing } from "./causal-graph.js";
import { listedQuoted } from "./control-names.js";
import { gapRefusal, isPlanAsked, type PowerPlan, powerPlan } from "./power-plan.js";
import { type Audited, runAudit } from "./run-audit.js";
import { unsealed } from "./sealed-settings.js";
import type { Misfit } from "./setting-conflicts.js";
import type { Settings } from "./settings.js";
import type { Loaded } from "./table-source.js";
import { asLeft, runTests, type TestRun } from "./test-runs.js";
import type { Workspace } from "./workspace.js";

export interface Planned {
  plan: PowerPlan;
  result: Power;
}

export interface Traced {
  drawing: Drawing;
  report: PathReport;
}

export async function planPower(plan: PowerPlan): Promise<Planned> {
  try {
    return { plan, result: await power(plan.options) };
  } catch (error) {
    throw (error as EvenhandError).option === "gap" ? new Error(gapRefusal(plan)) : error;
  }
}

export async function tracePaths(
  table: Table,
  options: AuditOptions,
  drawing: Drawing,
  signal: AbortSignal,
): Promise<Traced> {
  const question = questionOf(drawing, options.reference?.toString());
  const columns = check(AUDIT, without(options, "threshold", "thresholds", "top"));
  return {
    drawing,
    report: await withTable(table, (remote) => remote.call("pathEffects", [columns, question], signal)),
  };
}

/** The setting that names a label which the table lacks, if that is why an audit failed. */
async function unknownLabel(
  error: unknown,
  table: Table,
  options: AuditOptions,
  signal: AbortSignal,
): Promise<Misfit | undefined> {
  if (!(error instanceof EvenhandError)) return undefined;
  if (error.option === "missCost") return { options: ["missCost"], reason: "The cost of a miss is out of range." };
  if (error.code !== "unknown-label") return undefined;
  const { positive, reference, thresholds = {} } = options;
  if (error.option === "positive")
    return { options: ["positive"], reason: `No row has the label ${quoted(`${positive}`)}.` };
  if (error.option === "reference")
    return { options: ["reference"], reason: `There is no group ${quoted(`${reference}`)}.` };
  if (error.option !== "thresholds") return undefined;
  const { groups } = await audit(table, { ...without(options, "reference", "thresholds"), signal });
  const names = new Set(groups.map(({ name }) => name.toLowerCase()));
  const strangers = Object.keys(thresholds).filter((name) => !names.has(name.toLowerCase()));
  if (strangers.length === 0) return undefined;
  return {
    options: ["thresholds"],
    rest: { thresholds: without(thresholds, ...strangers) },
    reason: `There is no group ${listedQuoted(strangers)}.`,
    lost: strangers.length === 1 ? "its threshold" : "their thresholds",
  };
}

/** Stops a job that is no longer called for. One that is at rest is left alone, since stopping it is itself a change. */
export function rest(job: AnyJob): void {
  if (job.running || job.cancelled || job.value !== undefined || job.error !== undefined) job.forget();
}

export class Study {
  readonly audited: Job<Audited>;
  readonly tests: Job<TestRun[]>;
  readonly power: Job<Planned>;
  readonly paths: Job<Traced>;
  readonly compared: Job<ModelComparison>;
  readonly #workspace: Workspace;
  #triedOnSeal: Table | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.audited = new Job(workspace);
    this.tests = new Job(workspace);
    this.power = new Job(workspace, { clears: true });
    this.paths = new Job(workspace);
    this.compared = new Job(workspace);
  }

  get jobs(): AnyJob[] {
    return [this.audited, this.tests, this.power, this.paths, this.compared];
  }

  /** A cancelled job still holds the result of earlier settings. */
  get current(): Audited | undefined {
    return this.audited.cancelled ? undefined : this.audited.value;
  }

  get testRuns(): TestRun[] {
    return asLeft(this.tests.value ?? [], this.tests);
  }

  /** A report or a link without rows holds its exact settings under seal, until the table that it was made from comes. */
  #unseal(): void {
    const workspace = this.#workspace;
    const { work, loaded, source, isTouched } = workspace;
    if (work.chosen.sealed === undefined || !loaded.value || loaded.value.file === this.#triedOnSeal) return;
    this.#triedOnSeal = loaded.value.file;
    const whole = unsealed(work, loaded.value);
    const lost = controlsNamed(work.chosen.withheld ?? []);
    if (whole) workspace.open(whole, source, isTouched);
    else if (lost)
      workspace.remarks.push(`Parts of ${lost} were withheld. They apply only to the table that they were set on.`);
  }

  refresh(): void {
    this.#unseal();
    const { loaded, asked } = this.#workspace;
    const options = auditOptions(asked);
    if (loaded.value && options) {
      const { key, table } = loaded.value;
      this.audited.follow([key, options, asked.rule, asked.missCost], (signal) =>
        this.#audit(table, options, asked, signal),
      );
    } else rest(this.audited);
    if (this.audited.running) return;
    // Whatever stops the audit would stop each of these too, and is said once.
    const report = this.current?.report;
    if (!loaded.value || !options || !report) {
      for (const job of [this.tests, this.power, this.paths, this.compared]) rest(job);
      return;
    }
    this.#followTests(loaded.value);
    this.#followPower(report);
    this.#followPaths(loaded.value, options);
    this.#followModels(loaded.value);
  }

  #followModels({ key, table, preview }: Loaded): void {
    const options = compareOptions(this.#workspace.settings, preview);
    if (options) this.compared.follow([key, options], (signal) => compare(table, { ...options, signal }));
    else rest(this.compared);
  }

  async #audit(table: Table, options: AuditOptions, asked: Settings, signal: AbortSignal): Promise<Audited> {
    try {
      const audited = await runAudit(table, options, asked, signal);
      signal.throwIfAborted();
      if (asked.rule && !audited.ruled) {
        this.#workspace.drop({ options: ["rule"], reason: "A rule for thresholds needs a score and an outcome." });
      }
      return audited;
    } catch (error) {
      const misfit = await unknownLabel(error, table, options, signal);
      if (misfit && !signal.aborted) this.#workspace.drop(misfit);
      throw error;
    }
  }

  #followTests({ key, table, preview }: Loaded): void {
    const planned = planTests(this.#workspace.settings, preview);
    this.tests.follow([key, planned], (signal, report) => runTests(table, planned, signal, report));
  }

  #followPower(report: Audit): void {
    const { settings } = this.#workspace;
    const plan = isPlanAsked(settings) ? powerPlan(report, settings) : undefined;
    if (plan) this.power.follow(plan, () => planPower(plan));
    else rest(this.power);
  }

  #followPaths({ key, table }: Loaded, options: AuditOptions): void {
    const { graph = "" } = this.#workspace.settings;
    const drawing = readDrawing(graph);
    if (!drawing) {
      rest(this.paths);
      return;
    }
    const used = without(options, "threshold", "thresholds", "top");
    this.paths.follow([key, used, graph], (signal) => tracePaths(table, options, drawing, signal));
  }
}
