// Trained models' scores as table columns. Only the options (the recipe) are stored: the seed reproduces the scores.
import { check } from "../../api/option-schema.js";
import { TRAIN } from "../../api/options.js";
import type { TrainOptions } from "../../api/train.js";
import type { Table } from "../../api/types.js";
import { type Fitted, fitFolds } from "../../runtime/cross-validation.js";
import { withColumn, withTable } from "../../runtime/remote-table.js";

export const SEED = 1;

/** Scores by file and recipe. */
const cachedScores = new WeakMap<Table, Map<string, Float64Array>>();

export const recipeOf = (options: TrainOptions): string => JSON.stringify(options);

export function readRecipe(recipe: string): TrainOptions | undefined {
  try {
    const options = JSON.parse(recipe);
    check(TRAIN, options);
    return options;
  } catch {
    return undefined;
  }
}

export const fitModel = (
  table: Table,
  options: TrainOptions,
  signal: AbortSignal,
  onShare?: (share: number) => void,
): Promise<Fitted> =>
  withTable(table, (remote) => fitFolds(remote, check(TRAIN, { ...options, seed: SEED }), signal, onShare));

export function cacheScores(file: Table, recipe: string, scores: Float64Array): void {
  cachedScores.set(file, (cachedScores.get(file) ?? new Map()).set(recipe, scores));
}

/** The file with a column for each recipe. It is the file itself if there are none. */
export async function withScores(file: Table, recipes: readonly string[], signal: AbortSignal): Promise<Table> {
  let table = file;
  for (const recipe of recipes) {
    const options = readRecipe(recipe);
    if (!options) throw new Error("A trained model’s settings are damaged.");
    let scores = cachedScores.get(file)?.get(recipe);
    if (!scores) {
      const fitted = await fitModel(table, options, signal);
      fitted.folds.release();
      scores = fitted.scores;
      cacheScores(file, recipe, scores);
    }
    const values = scores;
    const longer = await withTable(table, (remote) => withColumn(remote, options.column ?? "", values, signal));
    if (table !== file) table.dispose();
    table = longer.table;
  }
  return table;
}
