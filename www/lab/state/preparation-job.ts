// Keeps the table prepared as the list of steps says, and tries a step before it joins the list.

import { columnOf } from "../../results/column-roles.js";
import { textOf } from "../../runtime/decode-file.js";
import { EvenhandError } from "../../runtime/error.js";
import { quoted } from "../../runtime/format-text.js";
import { isSame } from "../../runtime/same-json.js";
import { hashFile } from "../../runtime/storage/encryption.js";
import { Job } from "../../ui/background-job.js";
import { applySteps, type Prepared } from "./steps/apply-steps.js";
import type { StepEdit } from "./steps/edit-steps.js";
import type { Step } from "./steps/step.js";
import { type ScoringRequest, scoreColumn, storedScores } from "./steps/text-scores.js";
import { bytesOf, type Content, preparationKey, prepareTable, type TableSource } from "./table-source.js";
import type { Workspace } from "./workspace.js";

type JoinRequest = { secondTable: TableSource; on: readonly string[] };

/** A table to join is not a step until it has been read, and nor is a column of text until it has been scored. */
export type StepRequest = Step | JoinRequest | { scoring: ScoringRequest };

export class PreparationJob {
  readonly job: Job<void>;
  readonly #workspace: Workspace;
  #isEdited = false;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.job = new Job(workspace);
  }

  get steps(): readonly Step[] {
    return this.#workspace.project.chosen.preparation ?? [];
  }

  /** Whether the loaded table is still that of earlier steps. */
  get isBehind(): boolean {
    const { loaded, project, joined } = this.#workspace;
    return loaded.value !== undefined && loaded.value.key !== preparationKey(loaded.value, project.chosen, joined);
  }

  get #fileColumns(): string[] {
    return this.#workspace.loaded.value?.file.columns.map(({ name }) => name) ?? [];
  }

  refresh(): void {
    const { loaded, project, joined } = this.#workspace;
    const last = loaded.value;
    if (!last || !this.isBehind) {
      if (this.job.running || this.job.cancelled || this.job.error) this.job.forget();
      return;
    }
    this.job.follow([last.key, preparationKey(last, project.chosen, joined)], async (signal) => {
      const next = await prepareTable(last, project.chosen, joined, signal);
      signal.throwIfAborted();
      const isEdited = this.#isEdited;
      this.#isEdited = false;
      this.#workspace.showPrepared(next, isEdited);
    });
  }

  /** The open file under other steps, such as those that a model was trained on. */
  async apply(steps: readonly Step[] = [], signal: AbortSignal): Promise<Prepared> {
    const { loaded, project, joined } = this.#workspace;
    if (!loaded.value) throw new Error("No table is open.");
    const { file, key } = loaded.value;
    if (key === preparationKey(loaded.value, { ...project.chosen, preparation: steps }, joined)) return loaded.value;
    return applySteps({ file, joined }, steps, project.chosen, signal);
  }

  edit(edit: StepEdit, source?: TableSource): void {
    this.#isEdited = true;
    this.#workspace.dispatch({ type: "steps", edit, fileColumns: this.#fileColumns, source });
  }

  /** Adds a step, or puts it in place of the one `at`. Throws, and changes nothing, if it does not fit there. */
  async attempt(request: StepRequest, at?: number, signal = new AbortController().signal): Promise<void> {
    const { steps } = this;
    const earlier = steps.slice(0, at);
    const [tried, source] = await this.#stepFor(request, at, signal);
    const { outcomes, preview } = await this.apply([...earlier, tried], signal);
    const { error } = outcomes.at(-1) ?? {};
    if (error) throw new EvenhandError(error.code ?? "bad-option", error.message, error);
    let step = tried;
    if ("joinFile" in tried) {
      const before = (await this.apply(earlier, signal)).preview.columns.length;
      const columns = preview.columns.slice(before).map(({ name }) => name);
      if (columns.length === 0) throw new Error("The second table has no new column to add.");
      step = { joinFile: { ...tried.joinFile, columns } };
    }
    signal.throwIfAborted();
    if (at !== undefined && this.steps[at] !== steps[at]) throw new Error("The steps have changed meanwhile.");
    if (at === undefined) this.edit({ kind: "add", step }, source);
    else if (!isSame(step, steps[at])) this.edit({ kind: "replace", at, step }, source);
    // The step is the same, but it may have got its file back.
    else this.#isEdited = true;
    this.#workspace.requestUpdate();
  }

  /** Also returns the table to use from now on, if the first is an example. */
  async #stepFor(
    request: StepRequest,
    at: number | undefined,
    signal: AbortSignal,
  ): Promise<[Step, (TableSource | undefined)?]> {
    if ("secondTable" in request) return this.#readSecond(request);
    if (!("scoring" in request || "textScores" in request)) return [request];
    const { steps } = this;
    const { source, joined } = this.#workspace;
    const { table, preview } = await this.apply(steps.slice(0, at), signal);
    const { name, column } = "scoring" in request ? request.scoring : request.textScores;
    if (columnOf(preview, name)) throw new Error(`There is a column ${quoted(name)} already. Choose another name.`);
    if ("textScores" in request) return [request];
    const edited = steps[at ?? steps.length];
    const last = edited && "textScores" in edited ? edited.textScores : undefined;
    const stored = last && storedScores(last, joined);
    const text = await scoreColumn(table, request.scoring, stored && { ...stored, model: last.model }, signal);
    if (this.#workspace.source !== source) throw new Error("The table has changed meanwhile.");
    const [fingerprint, own] = await this.keepSecond(text, text);
    return [{ textScores: { name, column, model: request.scoring.model.name, fingerprint } }, own];
  }

  async #readSecond({ secondTable, on }: JoinRequest): Promise<[Step, TableSource | undefined]> {
    const content = await secondTable.read();
    const [fingerprint, source] = await this.keepSecond(content, await textOf(content));
    return [{ joinFile: { name: secondTable.name, fingerprint, on, columns: [] } }, source];
  }

  /** Keeps a second table's text at hand. Returns its fingerprint, and the table to use if the first is an example. */
  async keepSecond(content: Content, text: string): Promise<[string, TableSource | undefined]> {
    const workspace = this.#workspace;
    const { fingerprint } = await hashFile(bytesOf(text));
    workspace.joined = new Map(workspace.joined).set(fingerprint, text);
    if (workspace.project.chosen.example === undefined || !workspace.source) return [fingerprint, undefined];
    // With the user's rows it is private work. Anyone can have an example, so its secret would protect nothing.
    return [fingerprint, { ...workspace.source, secret: (await hashFile(bytesOf(content))).secret }];
  }
}
