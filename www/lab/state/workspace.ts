// Holds the lab's state, sends every action to the reducer, and starts the work that the state needs. It has no DOM.

import { withDefaults } from "../../results/column-roles.js";
import { isSame } from "../../runtime/same-json.js";
import { type AnyJob, Job } from "../../ui/background-job.js";
import { AnalysisJobs } from "./analysis-jobs.js";
import { unseal } from "./encrypted-settings.js";
import { PreparationJob } from "./preparation-job.js";
import { blankProject, joinedBy, type Project } from "./project.js";
import { type Action, type LabState, openedState, reduce } from "./reducer.js";
import { type SettingConflict, settingsInEffect } from "./setting-conflicts.js";
import { controlsNamed } from "./setting-labels.js";
import { readingOf, type Settings } from "./settings.js";
import { type Joined, type LoadedTable, loadTable, type TableSource } from "./table-source.js";
import { TrainingJobs } from "./training-jobs.js";

/** Debounce for typed text, in milliseconds. */
const TYPING_PAUSE = 350;

let lastGesture = 0;

/** An id for changes that are undone together. */
export const newGesture = (): number => ++lastGesture;

export class Workspace {
  /** Set during a drag or a run of typing. */
  gesture: number | undefined;
  /** Second tables stay while the project is open, since Undo may need them. */
  joined: Joined = new Map();
  readonly loaded = new Job<LoadedTable>(this);
  readonly preparing = new PreparationJob(this);
  readonly analyses = new AnalysisJobs(this);
  readonly training = new TrainingJobs(this);
  readonly #onUpdate: () => void;
  #state = openedState({ project: blankProject(), source: undefined }, false);
  #isUpdateDue = false;

  constructor(onUpdate: () => void) {
    this.#onUpdate = onUpdate;
  }

  get state(): LabState {
    return this.#state;
  }

  get project(): Project {
    return this.#state.history.present.project;
  }

  get source(): TableSource | undefined {
    return this.#state.history.present.source;
  }

  /** The user's settings that apply to the table, with defaults for the rest. */
  get requested(): Settings {
    const preview = this.loaded.value?.preview;
    return preview ? withDefaults(settingsInEffect(this.project, preview).settings, preview) : this.project.chosen;
  }

  /** The same, with the thresholds that a rule gave. */
  get settings(): Settings {
    const requested = this.requested;
    return { ...requested, ...(requested.rule && this.analyses.audited.value?.ruleThresholds) };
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
      this.preparing.refresh();
      if (!this.preparing.isBehind) {
        this.analyses.refresh();
        this.training.refresh();
      }
      this.#onUpdate();
    });
  }

  dispatch(action: Action): void {
    const { project, source } = this;
    this.#state = reduce(this.#state, action);
    const isTravel = action.type === "undo" || action.type === "redo";
    const readingIn = ({ chosen }: Project): unknown => [readingOf(chosen), chosen.simulation];
    const isSameReading = isSame(readingIn(project), readingIn(this.project));
    // Its next result would bring back what was undone.
    if (isTravel && project.remedies?.results !== this.project.remedies?.results) this.training.remedies.forget();
    if (source !== this.source || !isSameReading) {
      this.#read(
        isTravel || action.type === "steps" || action.type === "update",
        action.type === "table" && action.isTyped,
      );
    } else if (project.chosen !== this.project.chosen && this.preparing.isBehind) {
      // The findings of other steps must not linger.
      for (const job of this.analyses.jobs) job.forget();
    }
    this.requestUpdate();
  }

  /** Replaces the open project, and starts a new history. */
  open(project: Project, source: TableSource | undefined, isModified: boolean): void {
    for (const job of this.training.jobs) job.forget();
    this.#state = openedState({ project, source }, isModified);
    const atHand = [...this.joined, ...(source?.joined ?? [])];
    this.joined = new Map(atHand.filter(([fingerprint]) => joinedBy(project).includes(fingerprint)));
    this.#read(true);
  }

  /** Keeps the project and replaces or removes its table. `isTyped` while the user may still be typing. */
  setTable(source: TableSource | undefined, isTyped = false): void {
    this.dispatch({ type: "table", source, isTyped, gesture: isTyped ? this.gesture : undefined });
  }

  change = (changes: Settings, label?: string): void =>
    this.dispatch({ type: "change", changes, preview: this.loaded.value?.preview, label, gesture: this.gesture });

  /** `label` follows “Undo”. */
  update(parts: Partial<Project>, label = "your writing", gesture = this.gesture): void {
    this.dispatch({ type: "update", parts, label, gesture });
  }

  /** Drops settings that turn out to be invalid for this table. */
  drop = (conflict: SettingConflict): void => this.dispatch({ type: "conflict", conflict });

  undo = (): void => this.dispatch({ type: "undo" });
  redo = (): void => this.dispatch({ type: "redo" });
  rejectInput = (message: string | undefined): void => this.dispatch({ type: "reject", message });
  dismissNotices = (): void => this.dispatch({ type: "dismiss" });

  /** Switches to the same file under the present steps. `isEdited` unless they came back by Undo or Redo. */
  showPrepared(next: LoadedTable, isEdited: boolean): void {
    this.loaded.value = next;
    if (isEdited) this.dispatch({ type: "prepared", preview: next.preview });
    this.#unseal(next);
  }

  #read(isReopened: boolean, isTyped = false): void {
    const { source } = this;
    this.loaded.value?.file.dispose();
    for (const job of [this.loaded, this.preparing.job, ...this.analyses.jobs]) job.forget();
    for (const job of this.training.jobs) if (job.running) job.forget();
    if (!source) return;
    this.loaded.start(async (signal) => {
      if (isTyped) await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
      signal.throwIfAborted();
      const loaded = await loadTable(source, this.project.chosen, this.joined, signal);
      signal.throwIfAborted();
      this.dispatch({ type: "read", table: loaded, isReopened });
      this.#unseal(loaded);
      return loaded;
    });
  }

  /** A report or a link without rows holds its exact settings encrypted. Only the table it was made from opens them. */
  #unseal(loaded: LoadedTable): void {
    const { sealed, withheld = [] } = this.project.chosen;
    if (sealed === undefined) return;
    const exact = unseal(this.project, loaded, this.joined);
    const lost = controlsNamed(withheld);
    if (exact) {
      // The exact settings may prepare the table differently, so this load is replaced by another.
      loaded.file.dispose();
      this.open(exact, loaded.source, this.#state.isModified);
    } else if (lost) {
      const notice = `Parts of ${lost} were withheld. They apply only to the table that they were set on.`;
      if (!this.#state.notices.includes(notice)) this.dispatch({ type: "amend", parts: {}, notice });
    }
  }
}
