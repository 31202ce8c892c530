// What is trained when the user asks: a plain model, the proxies, and the remedies. Results outlast their settings.
import { check, toText, without } from "../../api/declaration.js";
import { FEATURES, FOLD_FEATURES } from "../../api/options.js";
import type { TrainOptions } from "../../api/train.js";
import { quoted } from "../../results/format-text.js";
import { columnOf } from "../../results/roles.js";
import type { Fitted } from "../../runtime/cross-validation.js";
import type { Constraint, WhatIf } from "../../runtime/generated/types.js";
import { type Compared, compare } from "../../runtime/method-comparison.js";
import { openTrainer, type Setting, type Trainer, withTrainer } from "../../runtime/training.js";
import { type AnyJob, Job } from "../../ui/job.js";
import { openPoint, type Point } from "../sections/mitigate/model-details.js";
import { warningsOnce } from "../sections/mitigate/trade-off-plot.js";
import { rest } from "./analysis-jobs.js";
import type { Basis, Remedies, Supposed, Work } from "./project.js";
import { OF_PREDICTIONS } from "./settings.js";
import { fit, readRecipe, recipeOf, remember, SEED } from "./trained-scores.js";
import { dataOptions, type Plan, readPlan, trials, writePlan } from "./training-plan.js";
import type { Workspace } from "./workspace.js";

/** The same for the same options, in whatever order they were set. */
const dataKey = ({ data }: Basis): string => String(toText(FOLD_FEATURES, data).sort());

const planKey = (plan: Plan): string => JSON.stringify([trials(plan), plan.splits]);

const optionsOf = ({ basis, learner, folds }: NonNullable<Work["model"]>): TrainOptions => ({
  ...basis.data,
  learner,
  folds,
});

export class Training {
  readonly model: Job<Fitted>;
  readonly whatIf: Job<WhatIf>;
  /** The last that could be answered, so that its controls outlast a wrong entry. */
  lastWhatIf: WhatIf | undefined;
  readonly proxies: Job<void>;
  readonly remedies: Job<void>;
  /** The remedy whose audit is shown. */
  readonly opened: Job<Point>;
  readonly #workspace: Workspace;
  /** The model that a worker holds. */
  #held: Fitted | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.model = new Job(workspace, { clears: true });
    this.whatIf = new Job(workspace);
    this.proxies = new Job(workspace);
    this.remedies = new Job(workspace);
    this.opened = new Job(workspace, { clears: true });
  }

  get jobs(): AnyJob[] {
    return [this.model, this.whatIf, this.proxies, this.remedies, this.opened];
  }

  get plan(): Plan {
    return readPlan(this.#workspace.work.chosen.workbench);
  }

  changePlan = (changes: Partial<Plan>): void =>
    this.#workspace.change({ workbench: writePlan({ ...this.plan, ...changes }) });

  /** What anything would be trained on now. */
  get #basis(): Basis | undefined {
    const { loaded, settings } = this.#workspace;
    if (!loaded.value) return undefined;
    const { source, fileKey, preview } = loaded.value;
    return { table: source.name, tableKey: fileKey, data: dataOptions(settings, preview, this.plan) };
  }

  /** A plain model keeps a cluster's rows together, as the remedies cannot. */
  get #modelBasis(): Basis | undefined {
    const basis = this.#basis;
    const { cluster } = this.#workspace.settings;
    return basis && { ...basis, data: { ...basis.data, ...(cluster && { cluster }) } };
  }

  /** Whether the rows that it was trained on are at hand. */
  hasTableOf({ tableKey }: Basis): boolean {
    return tableKey === this.#workspace.loaded.value?.fileKey;
  }

  /** Why each result is not what training would give now, if it is not. */
  get outdated(): Record<"model" | "proxies" | "remedies", string | undefined> {
    const { model, proxies, remedies } = this.#workspace.work;
    const { learner, folds } = this.plan;
    const reason = (basis: Basis, isOtherPlan = false, now = this.#basis): string | undefined => {
      if (!now) return undefined;
      if (basis.tableKey !== now.tableKey) return `they come from an earlier table, ${quoted(basis.table)}`;
      if (dataKey(basis) !== dataKey(now)) return "the rows, the columns or the features have changed since";
      return isOtherPlan ? "the methods or their settings have changed since" : undefined;
    };
    return {
      model:
        model && reason(model.basis, model.learner !== learner || (model.folds ?? folds) !== folds, this.#modelBasis),
      proxies: proxies && reason(proxies.basis),
      remedies: remedies && reason(remedies.basis, planKey(readPlan(remedies.plan)) !== planKey(this.plan)),
    };
  }

  async #withTrainer<T>({ data }: Basis, signal: AbortSignal, use: (trainer: Trainer) => Promise<T>): Promise<T> {
    const table = this.#workspace.loaded.value?.table ?? "";
    return withTrainer(openTrainer(table, check(FEATURES, data), signal), use);
  }

  trainModel = (): void => {
    const basis = this.#modelBasis;
    if (!basis) return;
    this.model.forget();
    this.#workspace.update({ model: { basis, learner: this.plan.learner, folds: this.plan.folds } });
  };

  get supposed(): Supposed {
    return this.#workspace.work.model?.supposed ?? { changes: {} };
  }

  suppose(supposed: Supposed): void {
    const { model } = this.#workspace.work;
    if (model) this.#workspace.update({ model: { ...model, supposed } });
  }

  /** Makes the model's scores a column of the table, and the prediction. Says whether it did. */
  async auditScores(): Promise<boolean> {
    const { work, settings, loaded, preparing } = this.#workspace;
    const fitted = this.model.value;
    if (!work.model || !fitted || !loaded.value) return false;
    const { file, preview } = loaded.value;
    const options = optionsOf(work.model);
    const recipes = settings.trained ?? [];
    const same = recipes.map(readRecipe).find((one) => one && recipeOf(without(one, "column")) === recipeOf(options));
    let column = same?.column ?? `${work.model.learner}_score`;
    for (let number = 2; !same && columnOf(preview, column); number++) column = `${work.model.learner}_score_${number}`;
    const recipe = recipeOf({ ...options, column });
    remember(file, recipe, fitted.scores);
    const { threshold, positive } = fitted.report;
    const roles = { ...OF_PREDICTIONS, outcome: options.outcome, prediction: column, positive, threshold };
    // The prediction that makes way must not become a feature unasked.
    const { plan } = this;
    const former = [settings.prediction ?? []]
      .flat()
      .filter((name) => name !== options.outcome && !options.features?.includes(name));
    const workbench = writePlan({ ...plan, without: [...new Set([...plan.without, ...former])] });
    return preparing.attempt(() => ({ ...roles, workbench, trained: same ? recipes : [...recipes, recipe] }));
  }

  findProxies = (): void => {
    const basis = this.#basis;
    if (!basis) return;
    this.proxies.start(async (signal) => {
      const { auc, features, warnings } = await this.#withTrainer(basis, signal, (trainer) =>
        trainer.call("proxies", [undefined, SEED], signal),
      );
      signal.throwIfAborted();
      this.#workspace.update({ proxies: { basis, auc, features, warnings } });
    });
  };

  /** The earlier results stay until the first new one comes. */
  trainRemedies = (): void => {
    const basis = this.#basis;
    const plan = this.plan;
    if (!basis) return;
    let kept = 0;
    this.remedies.start(async (signal, report) => {
      const keep = (arrived: (Compared | undefined)[], share: number): void => {
        report(undefined, share);
        const done = arrived.filter((result) => result !== undefined);
        if (signal.aborted || done.length === kept) return;
        const results = done.map((result) => ({ ...result, warnings: warningsOnce(result.warnings) }));
        const shown = kept > 0 ? this.#workspace.work.remedies : { gap: plan.constraint };
        kept = done.length;
        this.#workspace.update({ remedies: { ...shown, basis, plan: writePlan(plan), results } as Remedies });
      };
      await this.#withTrainer(basis, signal, (trainer) => compare(trainer, trials(plan), plan.splits, signal, keep));
    });
  };

  #show(changes: Partial<Remedies>): void {
    const { remedies } = this.#workspace.work;
    if (remedies) this.#workspace.update({ remedies: { ...remedies, ...changes } });
  }

  showGap = (gap: Constraint): void => this.#show({ gap });

  open(options: Setting): void {
    this.opened.forget();
    this.#show({ opened: options as Remedies["opened"] });
  }

  /** One model's results hold its rows' scores, so they are not part of the work, and are made again from the seed. */
  refresh(): void {
    this.#followModel();
    this.#followWhatIf();
    const { basis, opened } = this.#workspace.work.remedies ?? {};
    if (!basis || !opened) rest(this.opened);
    else if (this.hasTableOf(basis)) {
      this.opened.follow([basis, opened], (signal, report) =>
        this.#withTrainer(basis, signal, (trainer) => openPoint(trainer, opened, signal, report)),
      );
    }
  }

  #followModel(): void {
    const { work, settings, loaded } = this.#workspace;
    if (this.#held !== this.model.value) {
      this.#held?.folds.release();
      this.#held = this.model.value;
    }
    const table = loaded.value?.table;
    if (!work.model) rest(this.model);
    else if (table && this.hasTableOf(work.model.basis)) {
      const options = optionsOf(work.model);
      const isLabel = ([feature, label]: [string, unknown]): boolean =>
        options.features?.includes(feature) === true &&
        loaded.value !== undefined &&
        columnOf(loaded.value.preview, feature)?.labels?.includes(String(label)) === true;
      const baselines = Object.entries(options.learner === "trees" ? {} : (settings.baselines ?? {})).filter(isLabel);
      const asked = { ...options, baselines: Object.fromEntries(baselines) };
      this.model.follow([work.model.basis.tableKey, asked], (signal, report) =>
        fit(table, asked, signal, (share) => report(undefined, share)),
      );
    }
  }

  #followWhatIf(): void {
    const fitted = this.model.value;
    if (!fitted) {
      this.lastWhatIf = undefined;
      rest(this.whatIf);
      return;
    }
    const { person, changes } = this.supposed;
    this.whatIf.follow([person, changes], async (signal) => {
      this.lastWhatIf = await fitted.folds.call("whatIf", [{ person, changes: Object.entries(changes) }], signal);
      return this.lastWhatIf;
    });
  }
}
