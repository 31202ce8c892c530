// A plain model's folds in a worker.
import type { Columns, TrainOptions, TrainReport } from "./generated/types.js";
import type { RemoteTable } from "./table.js";
import { callCore, Remote } from "./worker-calls.js";

export interface Fitted {
  report: TrainReport;
  /** One for each data row. */
  scores: Float64Array;
  /** It answers what would be if a row were otherwise. The caller releases it. */
  folds: Remote<"Folds">;
}

export async function fitFolds(
  table: RemoteTable,
  options: Columns & TrainOptions & { features?: string[]; seed?: number },
  signal?: AbortSignal,
  onShare?: (share: number) => void,
): Promise<Fitted> {
  const packed = await table.call("foldExamples", [options, options.features], signal);
  const seed = options.seed ?? (await callCore("randomSeed", [], signal));
  const folds = new Remote("Folds", packed, { shared: false, setup: [options, seed] });
  try {
    const report = await folds.call("report", [], signal, onShare);
    return { report, scores: await folds.call("scores", [], signal), folds };
  } catch (error) {
    folds.release();
    throw error;
  }
}
