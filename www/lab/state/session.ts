// Which piece of work is open. Whatever makes way for another stays in the store, and one press brings it back.
import { without } from "../../api/declaration.js";
import { EXAMPLES } from "../../data/examples.js";
import { unlock, withoutRecovery } from "../../formats/recovery-file.js";
import { quoted } from "../../results/format-text.js";
import { auditOptions, NO_ROLES } from "../../results/roles.js";
import { heldSecrets, IS_STORAGE_SHARED } from "../../runtime/storage/keyring.js";
import { loadValue, saveValue } from "../../runtime/storage/web-storage.js";
import { messageOf } from "../../ui/job.js";
import { DAMAGED_LINK, notify } from "../../ui/notice.js";
import { startOf, Tasks } from "../homework/answer-store.js";
import { blankWork, readWork, type Tuning, type Work, writeWork } from "./project.js";
import { reopen } from "./project-file.js";
import { type Entry, keyOf, ProjectStore, randomId } from "./project-store.js";
import { fromLink, readingOf, type Settings, toLink } from "./settings.js";
import { fileSource, type Loaded, type Source } from "./table-source.js";
import { Workspace } from "./workspace.js";

function exampleSource({ example: key = "" }: Settings): Source | undefined {
  const example = EXAMPLES.get(key);
  return example && { name: example.name, credit: example.credit, read: example.load };
}

const lacksTable = (name: string): string =>
  `This page has no table ${quoted(name)}. If the link is from a course, open it in that course’s file.`;

/** Work on the table of a course that this page does not hold is like work on a user's own. */
function forThisPage(work: Work): Work {
  return exampleSource(work.chosen) ? work : { ...work, chosen: without(work.chosen, "example") };
}

export class Desk {
  /** Of the open work. Each entry in the browser's history carries one. */
  id = randomId();
  readonly workspace: Workspace;
  readonly store: ProjectStore;
  readonly tasks: Tasks;
  /** The work that has just made way for this one. */
  putAside: Entry | undefined;
  /** Whether the open work came back because its table was added again. */
  isRestored = false;
  /** Why the last report or kept work could not be opened. */
  failure: string | undefined;
  readonly #onUpdate: () => void;
  /** The open work as it was last kept. */
  #kept: { work: Work; entry: Entry; content: unknown } | undefined;
  #opening: symbol | undefined;
  #isNew = true;
  #isRestoring = false;
  #isStoreRead = false;

  constructor(onUpdate: () => void) {
    this.#onUpdate = onUpdate;
    this.store = new ProjectStore(onUpdate);
    this.tasks = new Tasks(onUpdate);
    this.workspace = new Workspace(() => {
      this.#keep();
      this.tasks.fingerprint = this.workspace.work.table?.fingerprint;
      onUpdate();
    });
    Promise.all([this.store.loaded, this.tasks.loaded]).finally(() => {
      this.#isStoreRead = true;
      onUpdate();
    });
  }

  get isBusy(): boolean {
    return this.isOpening || this.workspace.isBusy || !this.#isStoreRead;
  }

  get isOpening(): boolean {
    return this.#opening !== undefined;
  }

  /** An example or a link that nothing was done to can be had again from its link. */
  get isWorthKeeping(): boolean {
    const { work, isTouched } = this.workspace;
    return isTouched || (work.table !== undefined && work.chosen.example === undefined);
  }

  /** Other work in the store. Copies that two tabs hold are listed once. */
  get earlier(): Entry[] {
    const { error, cancelled } = this.workspace.loaded;
    // While a new table cannot be read, the work is still that of the last one, whose copy is the way back.
    const seen = new Set(error !== undefined || cancelled ? [] : [this.#kept?.entry.work]);
    return this.store.entries.filter(({ key, work }) => key !== keyOf(this.id) && !seen.has(work) && seen.add(work));
  }

  #keep(): void {
    const { work, loaded } = this.workspace;
    const content = loaded.value?.content;
    if (!this.isWorthKeeping || (work === this.#kept?.work && content === this.#kept.content)) return;
    if (loaded.value && this.#restoresWork(loaded.value)) return;
    const entry = this.#entryOf(work, this.id);
    this.#kept = { work, entry, content };
    this.store.save(entry, loaded.value, loaded.running);
  }

  /** After a restart, encrypted work comes back with its table, unless this tab has begun other work. */
  #restoresWork({ secret }: Loaded): boolean {
    const { work, isTouched } = this.workspace;
    if (!IS_STORAGE_SHARED || work.chosen.example !== undefined || heldSecrets().includes(secret))
      return this.#isRestoring;
    unlock(secret);
    const latest = this.store.entries.find((entry) => entry.secret === secret);
    const isBlank = !isTouched && Object.keys(work.chosen).length === 0;
    if (!isBlank || !latest || latest.work === this.#entryOf(work, this.id).work) return false;
    this.#isRestoring = true;
    this.resume(latest).then(() => {
      this.#isRestoring = false;
      this.isRestored = this.#opening === undefined && this.failure === undefined;
      this.workspace.requestUpdate();
    });
    return true;
  }

  startAfresh = (): void => {
    const { source, work } = this.workspace;
    this.#open({ ...blankWork(), joins: work.joins }, source);
  };

  #entryOf(work: Work, id: string): Entry {
    const fingerprint = work.chosen.example === undefined ? work.table?.fingerprint : undefined;
    const name = work.table?.name ?? "No table";
    return { key: keyOf(id), id, savedAt: Date.now(), name, fingerprint, work: JSON.stringify(writeWork(work)) };
  }

  #open(work: Work, source: Source | undefined, { id = randomId(), isTouched = false } = {}): void {
    // An example that makes way for another does not end the offer to go back.
    this.putAside = this.#kept?.entry ?? (this.putAside?.id === id ? undefined : this.putAside);
    this.#kept = undefined;
    this.#opening = undefined;
    this.failure = undefined;
    this.isRestored = false;
    this.id = id;
    saveValue("sessionStorage", "work", id);
    this.workspace.open(work, source, isTouched);
    this.#keep();
  }

  /** Runs a step that must wait for storage or for a file, and is void if anything else is opened meanwhile. */
  async #whileOpening(step: (isLatest: () => boolean) => Promise<void>): Promise<void> {
    const opening = Symbol();
    this.#opening = opening;
    this.failure = undefined;
    this.#onUpdate();
    await step(() => this.#opening === opening);
    if (this.#opening === opening) this.#opening = undefined;
    this.#onUpdate();
  }

  /** Follows a link. `id` is that of the work which wrote it, if it is a step of this tab's own history. */
  async follow(link: URLSearchParams, id: string | undefined): Promise<void> {
    this.#opening = undefined;
    if (id === this.id) return;
    const wanted = id ?? (this.#isNew ? loadValue<string>("sessionStorage", "work") : undefined);
    this.#isNew = false;
    await this.#whileOpening(async (isLatest) => {
      if (wanted !== undefined) await Promise.all([this.store.loaded, this.tasks.loaded]);
      const found = this.store.entries.filter((entry) => entry.id === wanted);
      const entry = found.find(({ key }) => key === keyOf(wanted ?? "")) ?? found[0];
      const resumed = entry && (await this.#fetch(entry));
      if (!isLatest()) return;
      if (resumed) this.#open(...resumed, { id: entry.id, isTouched: true });
      const asksNothingNew = link.size === 0 || String(link) === String(toLink(this.workspace.settings));
      if (id === undefined ? !asksNothingNew : !resumed) this.#followSettings(link, id);
    });
  }

  #followSettings(link: URLSearchParams, id: string | undefined): void {
    const settings = fromLink(link);
    const { work, source } = this.workspace;
    if (!settings) notify(DAMAGED_LINK);
    else if (settings.example !== undefined && !EXAMPLES.has(settings.example)) notify(lacksTable(settings.example));
    else if (link.size === 0) this.#open(blankWork(), undefined, { id });
    else if (settings.example !== undefined) this.takeExample(settings.example, settings, id);
    else {
      const chosen = auditOptions(settings) ? { ...NO_ROLES, ...settings } : settings;
      const isOwn = work.chosen.example === undefined && id === undefined;
      const base = isOwn ? work : blankWork();
      const linked: Work = { ...base, chosen, dropped: {}, scale: undefined, awaitedBy: "link" };
      this.#open(linked, isOwn ? source : undefined, { id, isTouched: isOwn && this.workspace.isTouched });
    }
  }

  takeExample(key: string, changes: Settings = {}, id?: string): void {
    // A link that names its columns is whole, and must not gain a setting that its maker had cleared.
    const usual = EXAMPLES.get(key)?.settings ?? {};
    const given = { ...(auditOptions(changes) ? readingOf(usual) : usual), ...changes };
    const chosen = { ...(auditOptions(given) && NO_ROLES), ...given, example: key };
    this.#open(blankWork(chosen), exampleSource(chosen), { id });
  }

  /** The work goes on with the new table, and a copy stays with the old one. Nothing means that the box was emptied. */
  takeOwn(source: Source | undefined, isTyped = false): void {
    const { work, loaded } = this.workspace;
    if (work.chosen.example !== undefined) this.#open(blankWork(), undefined);
    else if (loaded.value && !(isTyped && source && work.table?.isPasted)) {
      this.store.save(this.#entryOf(work, randomId()), loaded.value);
    }
    this.#opening = undefined;
    this.failure = undefined;
    this.isRestored = false;
    saveValue("sessionStorage", "work", this.id);
    this.workspace.takeTable(source, isTyped);
  }

  /** The work goes on with a later table, even from an example, since its thresholds are to be judged there. */
  takeLater(source: Source, tuning: Tuning): void {
    const { work } = this.workspace;
    if (work.chosen.example !== undefined)
      this.#open({ ...work, chosen: without(work.chosen, "example") }, undefined, { isTouched: true });
    this.workspace.update({ tuning });
    this.takeOwn(source);
  }

  /** A table, homework, a report, the lab's JSON or a recovery file. */
  async takeFile(file: File): Promise<void> {
    await this.#whileOpening(async (isLatest) => {
      try {
        await this.store.loaded;
        if ((await withoutRecovery([file])).length === 0) return;
        const reopened = (await this.tasks.take(file)) ?? (await reopen(file));
        const work = reopened && forThisPage(reopened.work);
        const source = work && (reopened.source ?? (await this.#tableOf(work)));
        if (!isLatest()) return;
        if (work) this.#open({ ...work, awaitedBy: source ? undefined : "report" }, source, { isTouched: true });
        else this.takeOwn(fileSource(file));
      } catch (error) {
        if (isLatest()) this.failure = `${quoted(file.name)} cannot be opened. ${messageOf(error)}`;
      }
    });
  }

  /** Puts back the settings that the homework's tasks speak of. */
  returnToTasks = (): void => {
    const { sheet } = this.tasks;
    if (!sheet) return;
    const cleared = Object.fromEntries(Object.keys(this.workspace.work.chosen).map((option) => [option, undefined]));
    this.workspace.reread({ ...cleared, ...startOf(sheet).work.chosen });
  };

  /** The table of some work, if it is an example or is kept on this device. */
  async #tableOf({ chosen, table }: Work): Promise<Source | undefined> {
    if (chosen.example !== undefined) return exampleSource(chosen);
    return table && this.store.sourceOf(table);
  }

  async #fetch(entry: Entry): Promise<[Work, Source | undefined] | undefined> {
    try {
      const work = forThisPage(readWork(JSON.parse(entry.work)));
      return [work, await this.#tableOf(work)];
    } catch {
      this.failure = `The work on ${quoted(entry.name)} is damaged, or from a later version of evenhand.`;
      return undefined;
    }
  }

  async resume(entry: Entry): Promise<void> {
    await this.#whileOpening(async (isLatest) => {
      const resumed = await this.#fetch(entry);
      if (!resumed || !isLatest()) return;
      // Another tab may still have it open, and this one may hold work of the same id.
      const id = entry.key === keyOf(entry.id) ? entry.id : randomId();
      const { work, source } = this.workspace;
      const [earlier, table] = resumed;
      if (work.awaitedBy === "link" && !source && table && earlier.chosen.example === undefined) {
        this.#open({ ...earlier, chosen: work.chosen, dropped: {}, scale: undefined, awaitedBy: "link" }, table);
      } else this.#open(earlier, table, { id, isTouched: true });
    });
  }

  dismissPutAside = (): void => {
    this.putAside = undefined;
    this.#onUpdate();
  };

  /** With any copies that other tabs hold. */
  async deleteEarlier({ name, work }: Entry): Promise<void> {
    if (!confirm(`Delete this earlier work on ${quoted(name)} from this browser? This cannot be undone.`)) return;
    if (this.putAside?.work === work) this.putAside = undefined;
    const copies = this.store.entries.filter((entry) => entry.work === work && entry.key !== keyOf(this.id));
    await Promise.all(copies.map((entry) => this.store.delete(entry)));
  }

  forget = async (): Promise<void> => {
    if (!confirm("Delete all of the lab’s work, tables and homework answers from this browser? This cannot be undone."))
      return;
    this.#open(blankWork(), undefined);
    this.putAside = undefined;
    await this.#whileOpening(async () => void (await Promise.all([this.store.clear(), this.tasks.clear()])));
    notify("The lab’s work and tables have been deleted from this browser.");
  };
}
