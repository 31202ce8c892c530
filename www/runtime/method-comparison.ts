// Comparisons of methods over several splits of a table.

import type { Performance, Spread, TrainingScore, Warning } from "./generated/types.js";
import { groupBy } from "./group-by.js";
import { networkOf, type Setting, type Trainer } from "./remote-trainer.js";
import { callCore } from "./worker-calls.js";
import { poolSize } from "./worker-pool.js";

/** Each worker trains on its own copy of the features, so few are used at once. */
const MAX_CONCURRENCY = 4;
/** A network takes about as long as so many linear models. */
const NETWORK_COST = 20;

/** One setting of one method, over all splits. */
export interface Compared {
  options: Setting;
  measures: Record<keyof Performance, Spread>;
  randomised: boolean;
  warnings: Warning[];
}

async function summarise(options: Setting, scores: TrainingScore[], signal: AbortSignal): Promise<Compared> {
  const measures = Object.keys(scores[0]?.performance ?? {}).map(async (key) => {
    const values = scores.flatMap(({ performance }) => performance[key as keyof Performance] ?? []);
    return [key, await callCore("spreadOf", [Float64Array.from(values)], signal)];
  });
  return {
    options,
    measures: Object.fromEntries(await Promise.all(measures)),
    randomised: scores.some(({ randomised }) => randomised),
    warnings: scores.flatMap(({ warnings }) => warnings),
  };
}

/** Settings that need the same network go together, so that it is trained once. */
function groupByNetwork(settings: Setting[]): Setting[][] {
  return [...groupBy(settings, (setting) => [JSON.stringify(networkOf(setting)) ?? setting]).values()];
}

/** Trains each setting on the same splits, whose seeds count from 1. Results keep their places as they arrive. */
export async function compare(
  trainer: Trainer,
  settings: Setting[],
  splits: number,
  signal: AbortSignal,
  report: (results: (Compared | undefined)[], share: number) => void,
): Promise<Compared[]> {
  const results = new Map<Setting, Compared>();
  const jobs = groupByNetwork(settings).flatMap((family) => {
    const bySplit = new Map<number, TrainingScore[]>();
    const cost = family.some(networkOf) ? NETWORK_COST : 1;
    return Array.from({ length: splits }, (_, split) => ({ family, bySplit, split, cost, share: 0 }));
  });
  const waiting = [...jobs];
  const total = jobs.reduce((sum, { cost }) => sum + cost, 0);
  const inOrder = (): (Compared | undefined)[] => settings.map((setting) => results.get(setting));
  const reportProgress = (): void =>
    report(inOrder(), jobs.reduce((sum, { cost, share }) => sum + cost * share, 0) / total);

  const run = async (job: (typeof jobs)[number]): Promise<void> => {
    const { family, bySplit, split } = job;
    const progress = (percent: number): void => {
      job.share = percent / 100;
      reportProgress();
    };
    bySplit.set(split, await trainer.score(family, split + 1, { signal, onPercent: progress }));
    for (const [at, setting] of bySplit.size === splits ? family.entries() : []) {
      const scores = Array.from({ length: splits }, (_, split) => bySplit.get(split)?.[at] as TrainingScore);
      results.set(setting, await summarise(setting, scores, signal));
    }
    progress(100);
  };
  const lane = async (): Promise<void> => {
    for (let next = waiting.shift(); next; next = waiting.shift()) await run(next);
  };
  reportProgress();
  // A failure empties the queue, and is passed on only once no lane can report any more.
  const lanes = Array.from({ length: Math.min(poolSize(), MAX_CONCURRENCY) }, () =>
    lane().finally(() => waiting.splice(0)),
  );
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
  return inOrder() as Compared[];
}
