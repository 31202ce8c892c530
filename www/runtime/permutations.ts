// Shares a test's batches among workers. Each batch has its own random stream, so the sharing changes no result.

import type { PackedTest, TestReport } from "../generated/core.js";
import { poolSize } from "./pool.js";
import { callCore, Remote } from "./remote.js";
import type { PermutationTestResult, TestProgress } from "./types.js";

/** A worker reports back about this often, in milliseconds. */
const SLICE = 40;
/** The least milliseconds between reports of progress. A page redraws at each, and cannot hand out work meanwhile. */
const PROGRESS_INTERVAL = 200;
/** Rows times batches that make a further worker worth starting. */
const WORK_PER_THREAD = 40_000;
/** Rows that all workers together may hold, since each has its own copy. */
const MOST_ROWS_HELD = 4e6;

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
  const lanes = Math.max(1, Math.min(threads ?? worthwhile, poolSize(), batches, Math.floor(MOST_ROWS_HELD / rows)));
  const copies = new Copies(permutations);
  let report: TestReport | undefined;
  let nextBatch = 0;
  let over = false;
  let announced = Number.NEGATIVE_INFINITY;

  const announce = (): void => {
    if (!report || over || signal?.aborted) return;
    announced = performance.now();
    onProgress?.({
      done: copies.done,
      total: permutations,
      statistic: report.statistic,
      null: copies.statistics.subarray(0, copies.done),
    });
  };
  const lane = async (index: number): Promise<void> => {
    if (index === 0) report = await test.call("report", [], signal);
    for (let size = 1; nextBatch < batches && !over; ) {
      // Slices shrink toward the end, so that the lanes finish together.
      const start = nextBatch;
      const share = Math.ceil((batches - nextBatch) / (2 * lanes - 1));
      nextBatch += Math.min(size, share);
      const end = nextBatch;
      const began = performance.now();
      copies.add(start * batchSize, await test.call("draw", [start, end], signal));
      size = Math.max(1, Math.floor(((end - start) * SLICE) / Math.max(performance.now() - began, 0.1)));
      if (copies.done < permutations && performance.now() - announced >= PROGRESS_INTERVAL) announce();
    }
  };

  try {
    await Promise.all(Array.from({ length: lanes }, (_, index) => lane(index)));
    announce();
    const { r2, ...described } = report as TestReport;
    const [significance, expected] = await callCore(
      "conclude",
      [described.cutoff, copies.statistics, copies.r2],
      signal,
    );
    return { ...described, ...significance, null: copies.statistics, r2: { ...r2, expected: expected ?? null } };
  } finally {
    over = true;
    test.release();
  }
}

/** The copies of a test, put in their places as slices arrive. */
class Copies {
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
