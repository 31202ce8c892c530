// Plays a training run to any percent. Runs are deterministic, so results stay valid after their worker has ended.
import type { LossCurves } from "../../runtime/generated/nets.js";

/** In percent. An evaluation trains a probe, so it runs only at this interval and when training is paused. */
const EVALUATION_INTERVAL = 10;

/** A run in a worker. Each call first trains up to the given percent. */
export interface Run<Snapshot, Evaluation> {
  snapshot(percent: number): Promise<Snapshot>;
  evaluation(percent: number): Promise<Evaluation>;
  /** The evaluation without the network. */
  baseline(): Promise<Evaluation>;
  release(): void;
}

export type WithBaseline<Evaluation> = Evaluation & { baseline: Evaluation };

export interface Frame<Snapshot, Evaluation> {
  snapshot: Snapshot;
  /** The latest, and all so far with the batches at which they were made. There is none in the very first frame. */
  evaluation: WithBaseline<Evaluation> | undefined;
  history: [batch: number, evaluation: WithBaseline<Evaluation>][];
  /** What to say in place of a result, while the latest evaluation is of the untrained network. */
  untrainedMessage: string | undefined;
}

type Opener<Snapshot, Evaluation> = (signal: AbortSignal) => Promise<Run<Snapshot, Evaluation>>;

export class Playback<Snapshot extends { losses: LossCurves }, Evaluation extends object> {
  /** How far the worker has been told to go. */
  percent = 0;
  readonly #open: Opener<Snapshot, Evaluation>;
  readonly #evaluations = new Map<number, WithBaseline<Evaluation>>();
  #baseline: Evaluation | undefined;
  #shown: { percent: number; snapshot: Snapshot } | undefined;
  #worker: { run: Promise<Run<Snapshot, Evaluation>>; end: AbortController } | undefined;

  constructor(open: Opener<Snapshot, Evaluation>) {
    this.#open = open;
  }

  /** Frees the worker's network. The next `play` first trains a new one to the same point. */
  release(): void {
    this.#worker?.end.abort();
    this.#worker?.run.then(
      (run) => run.release(),
      () => {},
    );
    this.#worker = undefined;
  }

  rewind(percent: number): void {
    this.release();
    this.percent = percent;
  }

  #run(): Promise<Run<Snapshot, Evaluation>> {
    if (!this.#worker) {
      const end = new AbortController();
      this.#worker = { run: this.#open(end.signal), end };
    }
    return this.#worker.run;
  }

  #frameOf(snapshot: Snapshot): Frame<Snapshot, Evaluation> {
    const { done } = snapshot.losses;
    const history = [...this.#evaluations].filter(([batch]) => batch <= done).sort(([a], [b]) => a - b);
    const [batch, evaluation] = history.at(-1) ?? [];
    const untrainedMessage = done === 0 ? "The network is not trained yet. Press Train." : "Training…";
    return { snapshot, history, evaluation, untrainedMessage: batch ? undefined : untrainedMessage };
  }

  async play(
    until: number,
    signal: AbortSignal,
    report: (frame: Frame<Snapshot, Evaluation>) => void,
  ): Promise<Frame<Snapshot, Evaluation>> {
    if (this.percent > until) this.rewind(until);
    const callRun = async <T>(call: (run: Run<Snapshot, Evaluation>) => Promise<T>): Promise<T> => {
      const run = await this.#run();
      signal.throwIfAborted();
      const answer = await call(run);
      signal.throwIfAborted();
      return answer;
    };
    try {
      for (let percent = this.percent; ; percent++) {
        this.percent = percent;
        const snapshot =
          this.#shown?.percent === percent ? this.#shown.snapshot : await callRun((run) => run.snapshot(percent));
        this.#shown = { percent, snapshot };
        report(this.#frameOf(snapshot));
        const { done } = snapshot.losses;
        if ((percent === until || percent % EVALUATION_INTERVAL === 0) && !this.#evaluations.has(done)) {
          this.#baseline ??= await callRun((run) => run.baseline());
          this.#evaluations.set(done, {
            ...(await callRun((run) => run.evaluation(percent))),
            baseline: this.#baseline,
          });
        }
        if (percent === until) return this.#frameOf(snapshot);
      }
    } catch (error) {
      if (!signal.aborted) this.rewind(0);
      throw error;
    }
  }
}
