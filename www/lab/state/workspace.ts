// The piece of work that is open: its state, its table, and the only ways to change them. It has no DOM.

import { without } from "../../api/declaration.js";
import { READING } from "../../api/options.js";
import type { Table } from "../../api/types.js";
import { listed, quoted } from "../../results/format-text.js";
import { keysOf } from "../../results/metric-names.js";
import { completed, guessed } from "../../results/roles.js";
import type { Preview } from "../../runtime/generated/types.js";
import { type AnyJob, Job } from "../../ui/job.js";
import { Study } from "./analysis-jobs.js";
import { controlsOf, inLabTerms, listedQuoted } from "./control-names.js";
import { Preparing } from "./preparation-job.js";
import { blankWork, type Join, type Work } from "./project.js";
import { fitted, isAbout, type Misfit, scaleOf, withoutMisfit } from "./setting-conflicts.js";
import { faultOf, missingColumns, type Settings, STEPS } from "./settings.js";
import { type Loaded, load, release, type Source } from "./table-source.js";
import { Training } from "./training-jobs.js";

/** Milliseconds without a key before typed text is read. */
const TYPING_PAUSE = 350;

/** How one file had to be read says nothing of the next, and could lose it a row. */
const OF_ONE_FILE = [...keysOf(READING), "decimal" as const];

export class Workspace {
  /** Replaced on every change, never altered. */
  work: Work = blankWork();
  source: Source | undefined;
  /** Whether the user has done anything that the link which opened the work does not say. */
  isTouched = false;
  /** What became of the choices when this table came. */
  remarks: string[] = [];
  /** The choices that were made for another table. */
  carried: (keyof Settings)[] = [];
  /** Why the last thing typed was not taken. */
  refusal: string | undefined;
  readonly loaded = new Job<Loaded>(this);
  readonly preparing = new Preparing(this);
  readonly study = new Study(this);
  readonly training = new Training(this);
  readonly #onUpdate: () => void;
  #isUpdateDue = false;

  constructor(onUpdate: () => void) {
    this.#onUpdate = onUpdate;
  }

  /** The choices, with the rest guessed from the table. */
  get asked(): Settings {
    const preview = this.loaded.value?.preview;
    return preview ? completed({ ...guessed(preview), ...this.work.chosen }, preview) : this.work.chosen;
  }

  /** The same, with the thresholds that a rule gave. */
  get settings(): Settings {
    const asked = this.asked;
    return { ...asked, ...(asked.rule && this.study.audited.value?.ruled) };
  }

  /** The table as it was read. */
  get file(): Table | undefined {
    return this.loaded.value?.file;
  }

  get jobs(): AnyJob[] {
    return [this.loaded, this.preparing.job, ...this.study.jobs, ...this.training.jobs];
  }

  get isBusy(): boolean {
    return this.#isUpdateDue || this.jobs.some((job) => job.running);
  }

  /** Starts whatever the work now calls for, and then tells its views. */
  requestUpdate(): void {
    if (this.#isUpdateDue) return;
    this.#isUpdateDue = true;
    queueMicrotask(() => {
      this.#isUpdateDue = false;
      this.study.refresh();
      this.training.refresh();
      this.#onUpdate();
    });
  }

  /** Leaves the work that was open for another. */
  open(work: Work, source: Source | undefined, isTouched: boolean): void {
    this.work = work;
    this.isTouched = isTouched;
    for (const job of this.training.jobs) job.forget();
    this.#read(source, "reopened");
  }

  /** Goes on with another table, or with none. `isTyped` while the user may still be typing. */
  takeTable(source: Source | undefined, isTyped = false): void {
    const { chosen, awaitedBy } = this.work;
    const isNewFile = !awaitedBy && !(isTyped && this.source?.text !== undefined);
    const reset = isNewFile ? OF_ONE_FILE.filter((option) => chosen[option] !== undefined) : [];
    const controls = controlsOf(Object.fromEntries(reset.map((option) => [option, chosen[option]])));
    this.work = {
      ...this.work,
      table: source && this.work.table,
      chosen: without(chosen, ...reset),
      joins: awaitedBy ? this.work.joins : [],
    };
    this.#read(source, isTyped ? "typed" : "new");
    if (reset.length > 0) this.remarks = [`Each file is read afresh. Dropped: ${listed(controls)}.`];
  }

  /** Goes on with the table that some `joins` make. It was written by the core, so it has a header and names. */
  takeJoined(source: Source, joins: Join[]): void {
    const chosen = { ...without(this.work.chosen, ...keysOf(READING), "example"), header: 1 };
    this.update({ chosen, joins });
    this.#read(source, "joined");
  }

  /** Goes on with the same file, as the `changes` have prepared it. */
  takePrepared(next: Loaded, changes: Settings): void {
    if (this.loaded.value) release(this.loaded.value, next);
    this.loaded.value = next;
    this.change(changes);
    this.remarks = [];
    this.#suit(next);
  }

  /** Reads the same table in another way. */
  reread = (changes: Settings): void => {
    this.change(changes);
    this.#read(this.source, "new");
  };

  #read(source: Source | undefined, how: "new" | "typed" | "reopened" | "joined"): void {
    this.source = source;
    this.remarks = [];
    this.carried = [];
    this.refusal = undefined;
    if (this.loaded.value) release(this.loaded.value);
    for (const job of [this.loaded, ...(how === "joined" ? [] : [this.preparing.job]), ...this.study.jobs])
      job.forget();
    for (const job of this.training.jobs) if (job.running) job.cancel();
    if (!source) return;
    this.loaded.start(async (signal) => {
      if (how === "typed") await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE));
      signal.throwIfAborted();
      // Steps that did not fit the last table may fit this one.
      const waiting = Object.fromEntries(
        STEPS.flatMap((step) => (this.work.dropped[step] ? [[step, this.work.dropped[step]]] : [])),
      );
      const loaded = await load(source, { ...waiting, ...this.work.chosen }, signal);
      this.work = {
        ...this.work,
        chosen: { ...waiting, ...this.work.chosen },
        dropped: without(this.work.dropped, ...STEPS),
      };
      if (loaded.fault) this.drop({ options: [...STEPS], reason: inLabTerms(loaded.fault) });
      const isAsLeft =
        how === "reopened" && loaded.fingerprint === this.work.table?.fingerprint && !this.work.awaitedBy;
      if (!isAsLeft || loaded.fault) this.#suit(loaded);
      if (how === "joined") this.carried = [];
      return loaded;
    });
  }

  /** Keeps the choices that fit the table just read, and says what became of the rest. */
  #suit({ source, fingerprint, preview }: Loaded): void {
    const before = this.work;
    const { remarks, chosen, dropped } = fitted(before, preview);
    const isAnother = before.table?.fingerprint !== fingerprint;
    const lacked = [...new Set(missingColumns(dropped, preview))];
    const awaitedBy = lacked.length > 0 ? before.awaitedBy : undefined;
    const hasThresholds = chosen.threshold !== undefined || chosen.thresholds !== undefined;
    this.work = {
      ...before,
      table: { name: source.name, fingerprint, rows: preview.rows, isPasted: source.text !== undefined },
      chosen,
      dropped,
      awaitedBy,
      scale: hasThresholds ? (before.scale ?? scaleOf(chosen, preview)) : before.scale,
    };
    this.carried = isAnother && !before.awaitedBy && chosen.example === undefined ? keysOf(chosen) : [];
    this.remarks = [...this.remarks, ...remarks];
    if (awaitedBy) {
      this.remarks.push(`The ${awaitedBy}’s settings will apply when you bring a table with ${listedQuoted(lacked)}.`);
    } else {
      // Two courses may each have a table of one name.
      const origin = before.awaitedBy === "report" ? "the report" : chosen.example && "this work";
      if (isAnother && before.table && origin) {
        this.remarks.push(
          `${quoted(source.name)} is not the table that ${origin} was made from: its fingerprint differs.`,
        );
      }
      this.#dropTrainingUnlessAbout(preview);
    }
  }

  /** What was trained on a table like this one stays, and is marked as outdated. */
  #dropTrainingUnlessAbout(preview: Preview): void {
    const strange = (["model", "proxies", "remedies"] as const).filter((part) => {
      const basis = this.work[part]?.basis;
      return basis && !isAbout(basis, preview);
    });
    if (strange.length === 0) return;
    this.work = without(this.work, ...strange);
    this.remarks.push("What was trained on the last table stays with the earlier work on it.");
  }

  /** Takes back choices that the table turns out not to allow. */
  drop(misfit: Misfit): void {
    const { remarks, ...rest } = withoutMisfit({ ...this.work, remarks: this.remarks }, misfit);
    this.work = { ...this.work, ...rest };
    this.remarks = remarks;
    this.requestUpdate();
  }

  refuse = (message: string): void => {
    this.refusal = message;
    this.requestUpdate();
  };

  change = (changes: Settings): void => {
    const fault = faultOf(changes);
    if (fault) {
      this.refuse(inLabTerms(fault));
      return;
    }
    const preview = this.loaded.value?.preview;
    const chosen = { ...this.work.chosen, ...changes };
    const setsThresholds = changes.threshold !== undefined || changes.thresholds !== undefined;
    if (setsThresholds || changes.rule) chosen.top = undefined;
    // What is done to a wrong table must not cost the right one its settings.
    const isWrongTable = preview && missingColumns(this.work.dropped, preview).length > 0;
    this.refusal = undefined;
    this.carried = this.carried.filter((option) => !Object.hasOwn(changes, option));
    this.update({
      chosen,
      dropped: isWrongTable ? this.work.dropped : without(this.work.dropped, ...keysOf(changes)),
      scale: setsThresholds && preview ? scaleOf(chosen, preview) : this.work.scale,
    });
  };

  update(parts: Partial<Work>): void {
    this.work = { ...this.work, ...parts };
    this.isTouched = true;
    this.requestUpdate();
  }

  dismissRemarks = (): void => {
    this.remarks = [];
    this.carried = [];
    this.requestUpdate();
  };
}
