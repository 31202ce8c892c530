// Applies the lab's steps to a file. One that does not fit is skipped, and says why.

import { check, pick } from "../../../api/option-schema.js";
import { type COLUMN_SETTINGS, PREPARATION } from "../../../api/options.js";
import type { TextMeasure } from "../../../api/text-measure.js";
import type { Step as ApiStep, Table } from "../../../api/types.js";
import type { ErrorCode, Message } from "../../../runtime/error.js";
import { quoted } from "../../../runtime/format-text.js";
import type { Notice, Preview, Warning } from "../../../runtime/generated/types.js";
import { withSteps, withTable } from "../../../runtime/remote-table.js";
import { isSame } from "../../../runtime/same-json.js";
import { isTransient } from "../../../ui/background-job.js";
import type { PreparedPreview, Settings } from "../settings.js";
import { fitModel } from "../trained-scores.js";
import { inOptions, renamingsIn } from "./follow-rename.js";
import { isApiStep, type Scores, type Step } from "./step.js";
import { scoresFor, storedScores } from "./text-scores.js";

/** Each holds a number for every row. */
const MAX_CACHED_SCORES = 16;

/** What steps are applied to. */
export interface Tables {
  file: Table;
  /** The text of each second table, by its fingerprint. */
  joined: ReadonlyMap<string, string>;
}

export interface StepOutcome {
  /** As the API takes it. `undefined` if it was skipped. */
  applied: ApiStep | undefined;
  rows: number;
  error: (Message & Partial<Notice<ErrorCode>>) | undefined;
  warnings: Warning[];
  /** What the scores of a column of text are. */
  measure?: TextMeasure | undefined;
}

export interface Prepared {
  steps: readonly Step[];
  outcomes: StepOutcome[];
  /** Every call that takes it applies the steps that fit, so no analysis needs to know of them. */
  table: Table;
  preview: PreparedPreview;
}

export const appliedSteps = (outcomes: StepOutcome[]): ApiStep[] => outcomes.flatMap(({ applied }) => applied ?? []);

export const tableAfter = (file: Table, outcomes: StepOutcome[], preview?: Preview): Table =>
  withSteps(file, check(PREPARATION, { prepare: appliedSteps(outcomes) }).prepare ?? [], preview);

const cachedScores = new WeakMap<Table, Map<string, Float64Array>>();

const scoresKey = ({ steps, outcomes }: Prepared, options: Scores["options"]): string =>
  JSON.stringify([steps.filter((_, at) => outcomes[at]?.applied), options]);

export function cacheScores(file: Table, trainedOn: Prepared, options: Scores["options"], scores: Float64Array): void {
  const latest = [...(cachedScores.get(file) ?? [])].slice(1 - MAX_CACHED_SCORES);
  cachedScores.set(file, new Map([...latest, [scoresKey(trainedOn, options), scores]]));
}

async function scoresOf(file: Table, trainedOn: Prepared, { options }: Scores, signal: AbortSignal) {
  const known = cachedScores.get(file)?.get(scoresKey(trainedOn, options));
  if (known) return known;
  const { folds, scores } = await fitModel(trainedOn.table, options, signal);
  folds.release();
  cacheScores(file, trainedOn, options, scores);
  return scores;
}

export type ColumnSettings = Pick<Settings, (typeof COLUMN_SETTINGS)[number]>;

/** How steps read a column. The settings name it as their own steps leave it, and these name it as `steps` do. */
export function stepOptions(settings: Settings, steps = settings.preparation ?? []): ColumnSettings {
  const { preparation: own = [] } = settings;
  const differing = steps.findIndex((step, at) => !isSame(step, own[at]));
  const shared = differing < 0 ? steps.length : differing;
  const undone = renamingsIn(own.slice(shared)).map(({ from, to }) => ({ from: to, to: from }));
  return [...undone.reverse(), ...renamingsIn(steps.slice(shared))].reduce(
    (options: ColumnSettings, renaming) => inOptions(PREPARATION, options, renaming),
    pick(PREPARATION, settings),
  );
}

export async function applySteps(
  tables: Tables,
  steps: readonly Step[],
  settings: Settings,
  signal: AbortSignal,
): Promise<Prepared> {
  const { file, joined } = tables;
  const resolved: (ApiStep | Error)[] = [];
  const measures: (TextMeasure | undefined)[] = [];

  async function soFar(): Promise<Prepared> {
    const prepare = resolved.filter((step) => !(step instanceof Error));
    const taken = steps.slice(0, resolved.length);
    const options = check(PREPARATION, { ...stepOptions(settings, taken), prepare });
    const read = await withTable(file, (remote) => remote.call("preview", [options, true], signal));
    const reports = [...read.steps];
    let rows = read.rows;
    const outcomes = resolved.map((step, at): StepOutcome => {
      if (step instanceof Error) return { applied: undefined, rows, error: step, warnings: [] };
      const { error, warnings = [], rows: left = rows } = reports.shift() ?? {};
      rows = left;
      return { applied: error ? undefined : step, rows, error: error ?? undefined, warnings, measure: measures[at] };
    });
    // The core finds a column's type under its last name, so it must not see a rename that fails.
    const failed = outcomes.findIndex(({ error }, at) => error && "rename" in (resolved[at] ?? {}));
    const refusal = outcomes[failed]?.error;
    if (refusal) {
      resolved[failed] = Object.assign(new Error(), refusal);
      return soFar();
    }
    const removed = appliedSteps(outcomes).flatMap((step) => ("drop" in step ? step.drop : []));
    const preview = { ...read, removed };
    return { steps: taken, outcomes, preview, table: tableAfter(file, outcomes, preview) };
  }

  async function resolve(step: Step): Promise<ApiStep> {
    if (isApiStep(step)) return step;
    if ("joinFile" in step) {
      const { name, fingerprint, on } = step.joinFile;
      const table = joined.get(fingerprint);
      if (table === undefined)
        throw new Error(`It needs the file ${quoted(name)}. Edit the step, and choose that file.`);
      return { join: { table, on } };
    }
    if ("textScores" in step) {
      const stored = storedScores(step.textScores, joined);
      measures[resolved.length] = stored?.measure;
      return {
        add: { [step.textScores.name]: await scoresFor((await soFar()).table, step.textScores, stored, signal) },
      };
    }
    const { name, trainedOn } = step.scores;
    const training = await (trainedOn ? applySteps(tables, trainedOn, settings, signal) : soFar());
    return { add: { [name]: await scoresOf(file, training, step.scores, signal) } };
  }

  for (const step of steps) {
    const outcome = resolve(step).catch((error: Error) => {
      if (signal.aborted || isTransient(error)) throw error;
      return error;
    });
    resolved.push(await outcome);
  }
  return { ...(await soFar()), steps };
}
