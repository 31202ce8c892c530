// A language model as the source of the lab's table. What is typed for it belongs to no project, so none can lose it.
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { scoreProbe } from "../../api/probe.js";
import { PROBE_COLUMNS, probeCsv } from "../../api/probe-design.js";
import type { LanguageModel } from "../../runtime/language/types.js";
import { withTable } from "../../runtime/remote-table.js";
import { Collection, type Records } from "../../runtime/storage/record-collection.js";
import { loadValue, saveValue } from "../../runtime/storage/web-storage.js";
import { withoutApostrophe } from "../../runtime/write-csv.js";
import { Job } from "../../ui/background-job.js";
import {
  designOf,
  draftOf,
  isSameDraft,
  measureDraft,
  measureOptions,
  type ProbeDraft,
  READY_MADE,
} from "./probe-draft.js";
import type { Scorer } from "./project.js";
import { type LoadedTable, memorySource, type TableSource } from "./table-source.js";

const [FIRST] = READY_MADE.values();
const EARLIER = "earlier/";

export class ProbeSource {
  readonly job: Job<void>;
  readonly loaded: Promise<void>;
  /** WEAT's word lists, which are stored and forgotten with the probes. */
  readonly wordLists: Records;
  readonly #collection: Collection;
  readonly #records: Records;
  readonly #onUpdate: () => void;
  readonly #open: (source: TableSource) => void;
  #isShown = loadValue<boolean>("sessionStorage", "probe") ?? false;

  constructor(onUpdate: () => void, open: (source: TableSource) => void) {
    this.#onUpdate = onUpdate;
    this.#open = open;
    this.job = new Job({ requestUpdate: onUpdate });
    this.#collection = new Collection("probe", onUpdate);
    this.#records = this.#collection.under(undefined);
    this.wordLists = this.#collection.under(undefined, "weat/");
    this.loaded = this.#collection.loaded;
  }

  get isShown(): boolean {
    return this.#isShown;
  }

  show(isShown: boolean): void {
    this.#isShown = isShown;
    saveValue("sessionStorage", "probe", isShown);
    this.#onUpdate();
  }

  /** Each field is a record, so two tabs that edit different ones lose nothing. */
  get draft(): ProbeDraft {
    const fields = Object.entries(FIRST as ProbeDraft);
    return Object.fromEntries(
      fields.map(([name, first]) => [name, this.#records.get(name)?.value ?? first]),
    ) as ProbeDraft;
  }

  /** The user's drafts that others have replaced, by their keys. The latest first. */
  get earlier(): [key: string, draft: ProbeDraft][] {
    return this.#records.list<ProbeDraft>(EARLIER).map(({ name, value }) => [name, value]);
  }

  get hasStored(): boolean {
    return this.#records.list("").length > 0;
  }

  edit = (changes: Partial<ProbeDraft>): void => {
    // The first edit stores every field, since a later release may start from another set.
    const all = this.#records.get("task") ? changes : { ...this.draft, ...changes };
    for (const [name, value] of Object.entries(all)) this.#records.set(name, value);
    if (!this.job.running) this.job.forget();
    this.#onUpdate();
  };

  /** Replaces the draft, and keeps the old one if it holds the user's own words. */
  replace(next: ProbeDraft): void {
    const { draft, earlier } = this;
    const known = [next, ...READY_MADE.values(), ...earlier.map(([, one]) => one)];
    const isBlank = `${draft.templates}${draft.terms}`.trim() === "";
    if (!isBlank && !known.some((one) => isSameDraft(one, draft))) this.#records.set(EARLIER + Date.now(), draft);
    this.edit(next);
  }

  deleteEarlier(key: string): Promise<void> {
    return this.#records.delete(key);
  }

  clear(): Promise<void> {
    this.job.forget();
    return this.#collection.clear();
  }

  /** Fills the form with the templates and terms of a probe's table, which may have come in a report. */
  editTable({ file }: LoadedTable, { measure }: Scorer): void {
    this.show(true);
    this.job.start(async (signal) => {
      const read = (column: string) => withTable(file, (remote) => remote.call("texts", [{}, column], signal));
      const columns = await Promise.all(PROBE_COLUMNS.slice(0, 3).map(read));
      const [templates = [], groups = [], terms = []] = columns.map(({ texts }) => texts.map(withoutApostrophe));
      const termsOf = (group: string): string[] => [
        ...new Set(terms.filter((term, at) => term && groups[at] === group)),
      ];
      const design = {
        templates: [...new Set(templates)],
        terms: Object.fromEntries([...new Set(groups)].map((group) => [group, termsOf(group)])),
      };
      this.replace(draftOf(design, measureDraft(measure)));
    });
  }

  run(model: LanguageModel): Promise<void> {
    const { draft } = this;
    return this.job.start(async (signal, report) => {
      const { rows, measure } = await scoreProbe(model, {
        ...designOf(draft),
        ...measureOptions(draft, model),
        signal,
        onProgress: ({ done, total }) => report(undefined, done / total),
      });
      signal.throwIfAborted();
      const name = [...READY_MADE].find(([, one]) => isSameDraft(one, draft))?.[0] ?? "Your probe";
      // Whoever has typed on meanwhile still needs the form.
      if (isSameDraft(draft, this.draft)) this.show(false);
      this.#open({ ...memorySource(name, utf8ToBytes(probeCsv(rows))), scorer: { model: model.name, measure } });
    });
  }
}
