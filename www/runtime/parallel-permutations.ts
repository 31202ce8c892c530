// Shares a test's batches among workers. Each batch has its own random stream, so the sharing changes no result.

import type { PackedTest } from "./generated/core.js";
import type { PermutationTestResult, TestProgress } from "./types.js";
import { Remote } from "./worker-calls.js";
import { poolSize } from "./worker-pool.js";

/** A worker reports back about this often, in milliseconds. */
const SLICE_MS = 40;
/** The minimum milliseconds between reports of progress. A page redraws at each, and cannot hand out work meanwhile. */
const PROGRESS_INTERVAL = 200;
/** Rows times batches that make a further worker worth starting. */
const WORK_PER_THREAD = 80_000;
/** Rows that all workers together may hold, since each has its own copy. */
const MAX_ROWS_HELD = 4e6;

interface RunOptions {
  threads?: number | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: TestProgress) => void) | undefined;
}

export async function runTest(
  { bytes, permutations, batchSize, rows }: PackedTest,
  { threads, signal, onProgress }: RunOptions,
): Promise<PermutationTestResult> {
  const test = new Remote("PreparedTest", bytes, { shared: true });
  const batches = Math.ceil(permutations / batchSize);
  const worthwhile = Math.ceil((rows * batches) / WORK_PER_THREAD);
  const lanes = Math.max(1, Math.min(threads ?? worthwhile, poolSize(), batches, Math.floor(MAX_ROWS_HELD / rows)));
  const draws = new Draws(permutations);
  let statistic: number | undefined;
  let nextBatch = 0;
  let isFinished = false;
  let reportedAt = Number.NEGATIVE_INFINITY;

  const reportProgress = (): void => {
    if (statistic === undefined || isFinished || signal?.aborted) return;
    reportedAt = performance.now();
    const { done, statistics } = draws;
    onProgress?.({ done, total: permutations, statistic, null: statistics.subarray(0, done) });
  };
  const lane = async (index: number): Promise<void> => {
    if (index === 0) statistic = await test.call("observe", [], signal);
    for (let size = 1; nextBatch < batches && !isFinished; ) {
      // Slices shrink toward the end, so that the lanes finish together.
      const start = nextBatch;
      const share = Math.ceil((batches - nextBatch) / (2 * lanes - 1));
      nextBatch += Math.min(size, share);
      const end = nextBatch;
      const began = performance.now();
      draws.add(start * batchSize, await test.call("draw", [start, end], signal));
      size = Math.max(1, Math.floor(((end - start) * SLICE_MS) / Math.max(performance.now() - began, 0.1)));
      if (draws.done < permutations && performance.now() - reportedAt >= PROGRESS_INTERVAL) reportProgress();
    }
  };

  try {
    // Slices would only add messages.
    if (worthwhile === 1 && lanes === 1 && !onProgress) {
      const [result, statistics] = await test.call("run", [batches], signal);
      return { ...result, null: statistics };
    }
    await Promise.all(Array.from({ length: lanes }, (_, index) => lane(index)));
    reportProgress();
    return { ...(await test.call("finish", [draws.statistics, draws.r2], signal)), null: draws.statistics };
  } finally {
    isFinished = true;
    test.release();
  }
}

/** The permutations of a test, put in their places as slices arrive. */
class Draws {
  readonly statistics: Float64Array;
  readonly r2: Float64Array;
  /** How many there are before the first that is still missing. */
  done = 0;

  constructor(total: number) {
    this.statistics = new Float64Array(total).fill(Number.NaN);
    this.r2 = new Float64Array(total);
  }

  add(first: number, [statistics, r2]: [Float64Array, Float64Array]): void {
    this.statistics.set(statistics, first);
    this.r2.set(r2, first);
    while (this.done < this.statistics.length && !Number.isNaN(this.statistics[this.done])) this.done++;
  }
}
