// The jobs that the user starts: a model, the two searches and the mitigation methods. Results outlast their settings.

import { check, toText } from "../../api/option-schema.js";
import { FEATURES, FOLD_FEATURES } from "../../api/options.js";
import { columnOf } from "../../results/column-roles.js";
import { core } from "../../runtime/core-main-thread.js";
import type { Fitted } from "../../runtime/cross-validation.js";
import { quoted } from "../../runtime/format-text.js";
import type { TrainingConstraint, Warning, WhatIf } from "../../runtime/generated/types.js";
import { type Compared, compare } from "../../runtime/method-comparison.js";
import { openTrainer, type Setting, type Trainer, withTrainer } from "../../runtime/remote-trainer.js";
import { isSame } from "../../runtime/same-json.js";
import { type AnyJob, Job } from "../../ui/background-job.js";
import { askedIn, searchAlternatives } from "./alternatives.js";
import { resetJob } from "./analysis-jobs.js";
import { ExplanationJobs } from "./explanation-jobs.js";
import { evaluateMethod, type MitigatedModel } from "./mitigated-model.js";
import { OtherFileJobs } from "./other-file-jobs.js";
import type { MitigationResults, Project, TRAINED_PARTS, TrainingBasis, WhatIfInput } from "./project.js";
import { cacheScores } from "./steps/apply-steps.js";
import { hasSteps } from "./steps/edit-steps.js";
import { scoreColumns } from "./steps/step.js";
import { fitModel, optionsOf } from "./trained-scores.js";
import {
  changedPlan,
  dataOptions,
  FIRST_SPLIT,
  type Learning,
  learningIn,
  learningOf,
  newSplitSeed,
  type Plan,
  placesOf,
  predictsAmount,
  readPlan,
  trials,
  writePlan,
} from "./training-settings.js";
import { newGesture, type Workspace } from "./workspace.js";

/** A key that does not depend on the order of the options. */
const dataKey = ({ data }: TrainingBasis): string => String(toText(FOLD_FEATURES, data).sort());

const planKey = (plan: Plan): string => JSON.stringify([trials(plan), plan.splits]);

/** The splits mostly give the same warnings. */
const uniqueWarnings = (warnings: Warning[]): Warning[] => [
  ...new Map(
    warnings.map(({ code, message, template, column }) => [message, { code, message, template, column }]),
  ).values(),
];

type Resumable = NonNullable<Project["cancelled"]>[number];

/** Training that a reload starts again. So the project records whether the user cancelled it. */
class ResumableJob<T> extends Job<T> {
  readonly #workspace: Workspace;
  readonly #name: Resumable;

  constructor(workspace: Workspace, name: Resumable) {
    super(workspace, { clears: true });
    this.#workspace = workspace;
    this.#name = name;
  }

  get #isStopped(): boolean {
    return this.#workspace.project.cancelled?.includes(this.#name) === true;
  }

  #setStopped(isStopped: boolean): void {
    const others = (this.#workspace.project.cancelled ?? []).filter((name) => name !== this.#name);
    this.#workspace.dispatch({ type: "amend", parts: { cancelled: isStopped ? [...others, this.#name] : others } });
  }

  override follow(...parameters: Parameters<Job<T>["follow"]>): void {
    if (this.#isStopped !== this.cancelled) super.forget();
    if (!this.#isStopped) super.follow(...parameters);
    else if (!this.cancelled) super.cancel();
  }

  override cancel(): void {
    super.cancel();
    this.#setStopped(true);
  }

  override forget(): void {
    if (this.cancelled) this.#setStopped(false);
    super.forget();
  }
}

export class TrainingJobs {
  readonly model: Job<Fitted>;
  readonly whatIf: Job<WhatIf>;
  /** The last valid result, so that its controls stay after an invalid entry. */
  lastWhatIf: WhatIf | undefined;
  readonly otherFile: OtherFileJobs;
  readonly explaining: ExplanationJobs;
  readonly proxies: Job<void>;
  readonly remedies: Job<void>;
  readonly alternatives: Job<void>;
  /** The mitigated model whose audit is shown. */
  readonly opened: Job<MitigatedModel>;
  readonly #workspace: Workspace;
  /** The model that a worker holds. */
  #modelInWorker: Fitted | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.model = new ResumableJob(workspace, "model");
    this.whatIf = new Job(workspace);
    this.otherFile = new OtherFileJobs(workspace);
    this.explaining = new ExplanationJobs(workspace);
    this.proxies = new Job(workspace);
    this.remedies = new Job(workspace);
    this.alternatives = new Job(workspace);
    this.opened = new ResumableJob(workspace, "opened");
  }

  get jobs(): AnyJob[] {
    return [
      this.model,
      this.whatIf,
      this.proxies,
      this.remedies,
      this.alternatives,
      this.opened,
      ...this.otherFile.jobs,
      ...this.explaining.jobs,
    ];
  }

  get plan(): Plan {
    const { project, settings, loaded } = this.#workspace;
    return readPlan(project.chosen.workbench, loaded.value && placesOf(settings, loaded.value.preview));
  }

  /** The column that the audit clustered by. It is not a feature. */
  get cluster(): string | null | undefined {
    return this.#workspace.analyses.audited.value?.report.study?.cluster;
  }

  changePlan = (changes: Partial<Plan>): void =>
    this.#workspace.change({ workbench: changedPlan(this.#workspace.project.chosen.workbench, changes) });

  /** The data that training would use now. */
  get #basis(): TrainingBasis | undefined {
    const { loaded, settings } = this.#workspace;
    if (!loaded.value) return undefined;
    const { source, fileKey, preview } = loaded.value;
    const steps = settings.preparation && { steps: settings.preparation };
    return {
      table: source.name,
      tableKey: fileKey,
      ...steps,
      data: dataOptions(settings, preview, this.plan, this.cluster),
    };
  }

  /** The same for a plain model, which can weigh its rows. */
  get #modelBasis(): TrainingBasis | undefined {
    const basis = this.#basis;
    const weight = this.#workspace.settings.trainingWeight;
    if (!basis || weight === undefined) return basis;
    return {
      ...basis,
      data: { ...basis.data, weight, features: basis.data.features.filter((name) => name !== weight) },
    };
  }

  /** How a plain model would be trained now. */
  get learning(): Learning {
    const { settings, loaded } = this.#workspace;
    return learningOf(this.plan, loaded.value !== undefined && predictsAmount(settings, loaded.value.preview));
  }

  /** Whether the table that it was trained on is open. */
  hasTableOf({ tableKey }: TrainingBasis): boolean {
    return tableKey === this.#workspace.loaded.value?.fileKey;
  }

  /** Why each result is outdated, or `undefined` if it is current. */
  get outdated(): Record<(typeof TRAINED_PARTS)[number], string | undefined> {
    const { model, proxies, remedies, alternatives } = this.#workspace.project;
    const { learning } = this;
    const reason = (basis: TrainingBasis, isOtherPlan = false, now = this.#basis): string | undefined => {
      if (!now) return undefined;
      if (basis.tableKey !== now.tableKey) return `they come from an earlier table, ${quoted(basis.table)}`;
      if (dataKey(basis) !== dataKey(now) || !hasSteps(basis, now.steps))
        return "the rows, the columns or the features have changed since";
      return isOtherPlan ? "the methods or their settings have changed since" : undefined;
    };
    return {
      model:
        model &&
        reason(
          model.basis,
          !isSame(learningIn({ ...model, folds: model.folds ?? learning.folds }), learning),
          this.#modelBasis,
        ),
      proxies: proxies && reason(proxies.basis),
      remedies: remedies && reason(remedies.basis, planKey(readPlan(remedies.plan)) !== planKey(this.plan)),
      alternatives: alternatives && reason(alternatives.basis, !isSame(alternatives.asked, askedIn(this.plan))),
    };
  }

  async #withTrainer<T>(
    { data, steps }: TrainingBasis,
    signal: AbortSignal,
    use: (trainer: Trainer) => Promise<T>,
  ): Promise<T> {
    const { table } = await this.#workspace.preparing.apply(steps, signal);
    return withTrainer(openTrainer(table, check(FEATURES, data), signal), use);
  }

  trainModel = (): void => {
    const basis = this.#modelBasis;
    const { applied } = this.#workspace.project.model ?? {};
    if (!basis) return;
    this.#workspace.update({ model: { basis, ...this.learning, ...(applied && { applied }) } }, "training a model");
    this.model.forget();
  };

  get supposed(): WhatIfInput {
    return this.#workspace.project.model?.supposed ?? { changes: {} };
  }

  setWhatIf(supposed: WhatIfInput): void {
    const { model } = this.#workspace.project;
    if (model) this.#workspace.update({ model: { ...model, supposed } }, "changing “What if”");
  }

  /** Adds the model's scores to the table as a step, and makes them the prediction. Returns whether it did. */
  async auditScores(): Promise<boolean> {
    const { project, settings, loaded, preparing } = this.#workspace;
    const fitted = this.model.value;
    if (!project.model || !fitted || !loaded.value || !this.hasTableOf(project.model.basis)) return false;
    const { file, preview } = loaded.value;
    const { basis, learner } = project.model;
    const { steps } = preparing;
    const options = optionsOf(project.model);
    // An outdated model still gives the scores that were shown.
    const trainedOn = hasSteps(basis, steps) ? undefined : (basis.steps ?? []);
    const last = steps.at(-1);
    const same =
      last && "scores" in last && isSame(last.scores, { name: last.scores.name, options, trainedOn }) && last;
    const taken = (name: string): boolean => Boolean(columnOf(preview, name)) || scoreColumns(steps).includes(name);
    const stem = `${learner}_${fitted.report.threshold === null ? "prediction" : "score"}`;
    let name = same ? same.scores.name : stem;
    for (let number = 2; !same && taken(name); number++) name = `${stem}_${number}`;
    if (!trainedOn) cacheScores(file, loaded.value, options, fitted.scores);

    const { threshold, positive } = fitted.report;
    // The replaced prediction must not silently become a feature.
    const { plan } = this;
    const former = [settings.prediction ?? []]
      .flat()
      .filter((name) => name !== options.outcome && !options.features?.includes(name));
    const workbench = changedPlan(settings.workbench, { without: [...new Set([...plan.without, ...former])] });
    const preparation = same ? steps : [...steps, { scores: { name, options, trainedOn } }];
    // Scores that were audited before have their own settings, which come back with them.
    const roles = {
      outcome: options.outcome,
      prediction: name,
      ...(!same && { positive: positive ?? undefined, threshold: threshold ?? undefined }),
    };
    this.#workspace.change({ ...roles, workbench, preparation }, "auditing the scores");
    return true;
  }

  findProxies = (): void => {
    const basis = this.#basis;
    if (!basis) return;
    this.proxies.start(async (signal) => {
      const { auc, features, warnings } = await this.#withTrainer(basis, signal, (trainer) =>
        trainer.call("proxies", [undefined, core.defaultSeed()], signal),
      );
      signal.throwIfAborted();
      this.#workspace.update({ proxies: { basis, auc, features, warnings } }, "finding proxies");
    });
  };

  findAlternatives = (): void => {
    const basis = this.#basis;
    const asked = askedIn(this.plan);
    if (!basis) return;
    this.alternatives.start(async (signal, report) => {
      const search = await this.#withTrainer(basis, signal, (trainer) =>
        searchAlternatives(trainer, basis.data, asked, signal, (share) => report(undefined, share)),
      );
      signal.throwIfAborted();
      const alternatives = { basis, asked, ...search, warnings: uniqueWarnings(search.warnings) };
      this.#workspace.update({ alternatives }, "searching for alternatives");
    });
  };

  /** The earlier results stay until the first new one comes. */
  trainMethods = (): void => {
    const basis = this.#basis;
    const plan = this.plan;
    if (!basis) return;
    let savedCount = 0;
    const gesture = newGesture();
    this.remedies.start(async (signal, report) => {
      const saveResults = (arrived: (Compared | undefined)[], share: number): void => {
        report(undefined, share);
        const done = arrived.filter((result) => result !== undefined);
        if (signal.aborted || done.length === savedCount) return;
        const results = done.map((result) => ({ ...result, warnings: uniqueWarnings(result.warnings) }));
        const shown = savedCount > 0 ? this.#workspace.project.remedies : { gap: plan.constraint };
        savedCount = done.length;
        const remedies = { ...shown, basis, plan: writePlan(plan), results, hasHeadlines: true } as MitigationResults;
        this.#workspace.update({ remedies }, "training the methods", gesture);
      };
      await this.#withTrainer(basis, signal, (trainer) =>
        compare(trainer, trials(plan), plan.splits, signal, saveResults),
      );
    });
  };

  #show(changes: Partial<MitigationResults>, label: string): void {
    const { remedies } = this.#workspace.project;
    if (remedies) this.#workspace.update({ remedies: { ...remedies, ...changes } }, label);
  }

  showGap = (gap: TrainingConstraint): void => this.#show({ gap }, "changing the plotted gap");

  /** The best of many settings was partly lucky in the splits that it was chosen on, so it is judged on a new one. */
  open(options: Setting, openedSeed = newSplitSeed(this.#workspace.project.remedies?.plan)): void {
    this.#show({ opened: options as MitigationResults["opened"], openedSeed }, "opening a method");
    this.opened.forget();
  }

  showSplit = (openedSeed: number): void => this.#show({ openedSeed }, "changing the split");

  /** A model's results hold per-row scores, so they are not stored. They are recomputed from the seed. */
  refresh(): void {
    this.#followModel();
    this.#followWhatIf();
    this.otherFile.refresh();
    this.explaining.refresh();
    const { basis, opened, openedSeed = FIRST_SPLIT } = this.#workspace.project.remedies ?? {};
    if (!basis || !opened) resetJob(this.opened);
    else if (this.hasTableOf(basis)) {
      this.opened.follow([basis, opened, openedSeed], (signal, report) =>
        this.#withTrainer(basis, signal, (trainer) =>
          evaluateMethod(trainer, basis, opened, openedSeed, signal, report),
        ),
      );
    }
  }

  #followModel(): void {
    const { project, settings, loaded, preparing } = this.#workspace;
    if (this.#modelInWorker !== this.model.value) {
      this.#modelInWorker?.folds.release();
      this.#modelInWorker = this.model.value;
    }
    if (!project.model) resetJob(this.model);
    else if (this.hasTableOf(project.model.basis)) {
      const options = optionsOf(project.model);
      const isLabel = ([feature, label]: [string, unknown]): boolean =>
        options.features?.includes(feature) === true &&
        loaded.value !== undefined &&
        columnOf(loaded.value.preview, feature)?.labels?.includes(String(label)) === true;
      const baselines = Object.entries(options.learner === "trees" ? {} : (settings.baselines ?? {})).filter(isLabel);
      const asked = { ...options, baselines: Object.fromEntries(baselines) };
      const { tableKey, steps } = project.model.basis;
      this.model.follow([tableKey, steps, asked], async (signal, report) =>
        fitModel((await preparing.apply(steps, signal)).table, asked, signal, (share) => report(undefined, share)),
      );
    }
  }

  #followWhatIf(): void {
    const fitted = this.model.value;
    if (!fitted) {
      this.lastWhatIf = undefined;
      resetJob(this.whatIf);
      return;
    }
    const { person, changes } = this.supposed;
    this.whatIf.follow([person, changes], async (signal) => {
      this.lastWhatIf = await fitted.folds.call("whatIf", [{ person, changes: Object.entries(changes) }], signal);
      return this.lastWhatIf;
    });
  }
}
