// The open project and its table, and every way to change them. It has no DOM.

import { without } from "../../api/option-schema.js";
import { READING } from "../../api/options.js";
import type { Table } from "../../api/types.js";
import { guessedRoles, withDefaults } from "../../results/column-roles.js";
import { listed, quoted } from "../../results/format-text.js";
import { keysOf } from "../../results/metric-names.js";
import type { Preview } from "../../runtime/generated/types.js";
import { type AnyJob, Job } from "../../ui/background-job.js";
import { AnalysisJobs } from "./analysis-jobs.js";
import { unseal } from "./encrypted-settings.js";
import { PreparationJob } from "./preparation-job.js";
import { blankProject, type Join, type Project } from "./project.js";
import { adaptSettings, hasColumnsOf, resolveConflict, type SettingConflict, scaleOf } from "./setting-conflicts.js";
import { controlsNamed, controlsOf, inLabTerms, listedQuoted } from "./setting-labels.js";
import { missingColumns, type Settings, STEPS, validationError } from "./settings.js";
import { type LoadedTable, loadTable, releaseTable, type TableSource } from "./table-source.js";
import { TrainingJobs } from "./training-jobs.js";

/** Debounce for typed text, in milliseconds. */
const TYPING_PAUSE = 350;

/** Parsing options are reset for each new file: the last file's could drop one of its rows. */
const PER_FILE_OPTIONS = [...keysOf(READING), "decimal" as const];

export class Workspace {
  /** Immutable: replaced on every change. */
  project: Project = blankProject();
  source: TableSource | undefined;
  /** Whether the project differs from the link that opened it. */
  isModified = false;
  /** What happened to the settings when this table was loaded. */
  notices: string[] = [];
  /** The settings that were chosen for the previous table. */
  carriedOver: (keyof Settings)[] = [];
  /** Why the last input was rejected. */
  inputError: string | undefined;
  readonly loaded = new Job<LoadedTable>(this);
  readonly preparing = new PreparationJob(this);
  readonly analyses = new AnalysisJobs(this);
  readonly training = new TrainingJobs(this);
  readonly #onUpdate: () => void;
  #isUpdateDue = false;

  constructor(onUpdate: () => void) {
    this.#onUpdate = onUpdate;
  }

  /** The user's settings, with the rest guessed from the table. */
  get requested(): Settings {
    const preview = this.loaded.value?.preview;
    return preview ? withDefaults({ ...guessedRoles(preview), ...this.project.chosen }, preview) : this.project.chosen;
  }

  /** The same, with the thresholds that a rule gave. */
  get settings(): Settings {
    const requested = this.requested;
    return { ...requested, ...(requested.rule && this.analyses.audited.value?.ruleThresholds) };
  }

  /** The table as it was read. */
  get file(): Table | undefined {
    return this.loaded.value?.file;
  }

  get jobs(): AnyJob[] {
    return [this.loaded, this.preparing.job, ...this.analyses.jobs, ...this.training.jobs];
  }

  get isBusy(): boolean {
    return this.#isUpdateDue || this.jobs.some((job) => job.running);
  }

  /** Starts any jobs that the project now needs, then notifies the views. */
  requestUpdate(): void {
    if (this.#isUpdateDue) return;
    this.#isUpdateDue = true;
    queueMicrotask(() => {
      this.#isUpdateDue = false;
      this.analyses.refresh();
      this.training.refresh();
      this.#onUpdate();
    });
  }

  /** Replaces the open project. */
  open(project: Project, source: TableSource | undefined, isModified: boolean): void {
    this.project = project;
    this.isModified = isModified;
    for (const job of this.training.jobs) job.forget();
    this.#read(source, "reopened");
  }

  /** Keeps the project and replaces or removes its table. `isTyped` while the user may still be typing. */
  setTable(source: TableSource | undefined, isTyped = false): void {
    const { chosen, awaitedBy } = this.project;
    const isNewFile = !awaitedBy && !(isTyped && this.source?.text !== undefined);
    const reset = isNewFile ? PER_FILE_OPTIONS.filter((option) => chosen[option] !== undefined) : [];
    const controls = controlsOf(Object.fromEntries(reset.map((option) => [option, chosen[option]])));
    this.project = {
      ...this.project,
      table: source && this.project.table,
      chosen: without(chosen, ...reset),
      joins: awaitedBy ? this.project.joins : [],
    };
    this.#read(source, isTyped ? "typed" : "new");
    if (reset.length > 0) this.notices = [`Reading options are reset for each file. Dropped: ${listed(controls)}.`];
  }

  /** Switches to the result of the `joins`. The core wrote it, so line 1 is its header. */
  setJoinedTable(source: TableSource, joins: Join[]): void {
    const chosen = { ...without(this.project.chosen, ...keysOf(READING), "example"), header: 1 };
    this.update({ chosen, joins });
    this.#read(source, "joined");
  }

  /** Switches to the same file with the preparation steps in `changes` applied. */
  setPreparedTable(next: LoadedTable, changes: Settings): void {
    if (this.loaded.value) releaseTable(this.loaded.value, next);
    this.loaded.value = next;
    this.change(changes);
    this.notices = [];
    this.#adaptToTable(next);
  }

  /** Parses the same file again with other options. */
  reread = (changes: Settings): void => {
    this.change(changes);
    this.#read(this.source, "new");
  };

  #read(source: TableSource | undefined, how: "new" | "typed" | "reopened" | "joined"): void {
    this.source = source;
    this.notices = [];
    this.carriedOver = [];
    this.inputError = undefined;
    if (this.loaded.value) releaseTable(this.loaded.value);
    for (const job of [this.loaded, ...(how === "joined" ? [] : [this.preparing.job]), ...this.analyses.jobs])
      job.forget();
    for (const job of this.training.jobs) if (job.running) job.cancel();
    if (!source) return;
    this.loaded.start(async (signal) => {
      if (how === "typed") await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
      signal.throwIfAborted();
      // Steps that did not fit the last table may fit this one.
      const waiting = Object.fromEntries(
        STEPS.flatMap((step) => (this.project.dropped[step] ? [[step, this.project.dropped[step]]] : [])),
      );
      const loaded = await loadTable(source, { ...waiting, ...this.project.chosen }, signal);
      this.project = {
        ...this.project,
        chosen: { ...waiting, ...this.project.chosen },
        dropped: without(this.project.dropped, ...STEPS),
      };
      if (loaded.stepError) this.drop({ options: [...STEPS], reason: inLabTerms(loaded.stepError) });
      const isUnchanged =
        how === "reopened" && loaded.fingerprint === this.project.table?.fingerprint && !this.project.awaitedBy;
      if (!isUnchanged || loaded.stepError) this.#adaptToTable(loaded);
      if (how === "joined") this.carriedOver = [];
      if (!signal.aborted) this.#unseal(loaded);
      return loaded;
    });
  }

  /** A report or a link without rows holds its exact settings encrypted. Only the table it was made from opens them. */
  #unseal(loaded: LoadedTable): void {
    const { sealed, withheld = [] } = this.project.chosen;
    if (sealed === undefined) return;
    const exact = unseal(this.project, loaded);
    const lost = controlsNamed(withheld);
    if (exact) {
      // The exact settings may prepare the table differently, so this load is replaced by another.
      releaseTable(loaded);
      this.open(exact, loaded.source, this.isModified);
    } else if (lost) {
      this.notices.push(`Parts of ${lost} were withheld. They apply only to the table that they were set on.`);
    }
  }

  /** Keeps the settings that apply to the new table, and adds a notice for the rest. */
  #adaptToTable({ source, fingerprint, preview }: LoadedTable): void {
    const before = this.project;
    const { notices, chosen, dropped } = adaptSettings(before, preview);
    const isAnother = before.table?.fingerprint !== fingerprint;
    const missing = [...new Set(missingColumns(dropped, preview))];
    const awaitedBy = missing.length > 0 ? before.awaitedBy : undefined;
    const hasThresholds = chosen.threshold !== undefined || chosen.thresholds !== undefined;
    this.project = {
      ...before,
      table: { name: source.name, fingerprint, rows: preview.rows, isPasted: source.text !== undefined },
      chosen,
      dropped,
      awaitedBy,
      scale: hasThresholds ? (before.scale ?? scaleOf(chosen, preview)) : before.scale,
    };
    this.carriedOver = isAnother && !before.awaitedBy && chosen.example === undefined ? keysOf(chosen) : [];
    this.notices = [...this.notices, ...notices];
    if (awaitedBy) {
      this.notices.push(`The ${awaitedBy}’s settings will apply when you add a table with ${listedQuoted(missing)}.`);
    } else {
      // Two courses may each have a table of one name.
      const origin = before.awaitedBy === "report" ? "the report" : chosen.example && "this work";
      if (isAnother && before.table && origin) {
        this.notices.push(
          `${quoted(source.name)} is not the table that ${origin} was made from: its fingerprint differs.`,
        );
      }
      this.#dropUnrelatedTraining(preview);
    }
  }

  /** Training results stay, marked as outdated, if the new table has their group and outcome. */
  #dropUnrelatedTraining(preview: Preview): void {
    const unrelated = (["model", "proxies", "remedies"] as const).filter((part) => {
      const basis = this.project[part]?.basis;
      return basis && !hasColumnsOf(basis, preview);
    });
    if (unrelated.length === 0) return;
    this.project = without(this.project, ...unrelated);
    this.notices.push("Models trained on the last table stay with the earlier work on that table.");
  }

  /** Drops settings that turn out to be invalid for this table. */
  drop(conflict: SettingConflict): void {
    const { notices, ...rest } = resolveConflict({ ...this.project, notices: this.notices }, conflict);
    this.project = { ...this.project, ...rest };
    this.notices = notices;
    this.requestUpdate();
  }

  rejectInput = (message: string): void => {
    this.inputError = message;
    this.requestUpdate();
  };

  change = (changes: Settings): void => {
    const error = validationError(changes);
    if (error) {
      this.rejectInput(inLabTerms(error));
      return;
    }
    const preview = this.loaded.value?.preview;
    const chosen = { ...this.project.chosen, ...changes };
    const setsThresholds = changes.threshold !== undefined || changes.thresholds !== undefined;
    if (setsThresholds || changes.rule) chosen.top = undefined;
    // Edits made on the wrong table must not lose the right table's settings.
    const isWrongTable = preview && missingColumns(this.project.dropped, preview).length > 0;
    this.inputError = undefined;
    this.carriedOver = this.carriedOver.filter((option) => !Object.hasOwn(changes, option));
    this.update({
      chosen,
      dropped: isWrongTable ? this.project.dropped : without(this.project.dropped, ...keysOf(changes)),
      scale: setsThresholds && preview ? scaleOf(chosen, preview) : this.project.scale,
    });
  };

  update(parts: Partial<Project>): void {
    this.project = { ...this.project, ...parts };
    this.isModified = true;
    this.requestUpdate();
  }

  dismissNotices = (): void => {
    this.notices = [];
    this.carriedOver = [];
    this.requestUpdate();
  };
}
