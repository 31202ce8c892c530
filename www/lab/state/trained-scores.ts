// Trained models' scores as columns of the table. Only the recipe is kept: the same seed makes the same scores again.
import { check } from "../../api/declaration.js";
import { TRAIN } from "../../api/options.js";
import type { TrainOptions } from "../../api/train.js";
import type { Table } from "../../api/types.js";
import { type Fitted, fitFolds } from "../../runtime/cross-validation.js";
import { withColumn, withTable } from "../../runtime/table.js";

export const SEED = 1;

/** The scores last made from each file, by their recipes. */
const made = new WeakMap<Table, Map<string, Float64Array>>();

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

export const fit = (
  table: Table,
  options: TrainOptions,
  signal: AbortSignal,
  onShare?: (share: number) => void,
): Promise<Fitted> =>
  withTable(table, (remote) => fitFolds(remote, check(TRAIN, { ...options, seed: SEED }), signal, onShare));

export function remember(file: Table, recipe: string, scores: Float64Array): void {
  made.set(file, (made.get(file) ?? new Map()).set(recipe, scores));
}

/** The file with a column for each recipe. It is the file itself if there are none. */
export async function withScores(file: Table, recipes: readonly string[], signal: AbortSignal): Promise<Table> {
  let table = file;
  for (const recipe of recipes) {
    const options = readRecipe(recipe);
    if (!options) throw new Error("A trained model’s settings are damaged.");
    let scores = made.get(file)?.get(recipe);
    if (!scores) {
      const fitted = await fit(table, options, signal);
      fitted.folds.release();
      scores = fitted.scores;
      remember(file, recipe, scores);
    }
    const values = scores;
    const longer = await withTable(table, (remote) => withColumn(remote, options.column ?? "", values, signal));
    if (table !== file) table.dispose();
    table = longer.table;
  }
  return table;
}
