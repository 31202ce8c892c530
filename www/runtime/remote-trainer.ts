// A table's features in the workers, and training on them in whichever module has the method.

import type { Columns, Mitigation, TrainingOptions, TrainingScore } from "./generated/types.js";
import { isNeural } from "./mitigation-methods.js";
import { type RemoteTable, withTable } from "./remote-table.js";
import type { Csv, Representation } from "./types.js";
import { Remote } from "./worker-calls.js";

const MAX_CACHED_BYTES = 20e6;

/** A network reports back every so many percent of its training. */
const PROGRESS_STEP = 2;

/** A method, and perhaps another whose representation it learns from. */
export interface Setting extends TrainingOptions {
  input?: TrainingOptions | undefined;
}

/** The network that a setting needs, if any, and the method that comes after it. */
export const networkOf = (setting: Setting): TrainingOptions | undefined =>
  setting.input ?? (isNeural(setting.method) ? setting : undefined);
const downstreamOf = (setting: Setting): TrainingOptions | undefined => (setting.input ? setting : undefined);

interface RunControls {
  signal?: AbortSignal | undefined;
  /** Receives the progress of training a network or trees. */
  onPercent?: (percent: number) => void;
}

export class Trainer extends Remote<"Trainer"> {
  readonly #packed: Uint8Array;

  constructor(packed: Uint8Array) {
    super("Trainer", packed, { shared: true });
    this.#packed = packed;
  }

  /** The caller releases it. */
  async openRun(options: TrainingOptions, seed: number | undefined): Promise<Remote<"TableRun">> {
    const { openRun, randomSeed } = await import("./nets-module.js");
    return openRun("TableRun", this.#packed, options, seed ?? (await randomSeed()));
  }

  async #withTrained<T>(
    options: TrainingOptions,
    settings: Setting[],
    seed: number | undefined,
    { signal, onPercent }: RunControls,
    use: (run: Remote<"TableRun">) => Promise<T>,
  ): Promise<T> {
    const run = await this.openRun(options, seed);
    try {
      for (const setting of settings) if (setting.input) await run.call("check", [setting], signal);
      for (let percent = 0; percent < 100; percent += PROGRESS_STEP) {
        onPercent?.(percent);
        await run.call("advance", [percent + PROGRESS_STEP], signal);
      }
      return await use(run);
    } finally {
      run.release();
    }
  }

  train(
    setting: Setting,
    seed: number | undefined,
    controls: RunControls,
  ): Promise<Mitigation & { representation?: Representation }> {
    const network = networkOf(setting);
    const { signal, onPercent } = controls;
    if (!network) return this.call("train", [setting, seed], signal, (share) => onPercent?.(Math.floor(100 * share)));
    return this.#withTrained({ ...network, testRows: setting.testRows }, [setting], seed, controls, async (run) => {
      const result = await run.call("result", [downstreamOf(setting)], signal);
      const columns = await run.call("columns", [], signal);
      if (columns.length === 0) return result;
      const values = await run.call("representation", [], signal);
      return { ...result, representation: { width: columns.length, columns, values } };
    });
  }

  /** Scores settings that need the same network, or none. It is trained once for them all. */
  async score(settings: Setting[], seed: number, controls: RunControls): Promise<TrainingScore[]> {
    const network = settings[0] && networkOf(settings[0]);
    const { signal } = controls;
    if (!network) return Promise.all(settings.map((setting) => this.call("score", [setting, seed], signal)));
    return this.#withTrained(network, settings, seed, controls, (run) =>
      Promise.all(settings.map((setting) => run.call("score", [downstreamOf(setting)], signal))),
    );
  }
}

/** The features last read from each table, since one method is seldom tried alone. */
const lastRead = new WeakMap<RemoteTable, { key: string; packed: Uint8Array }>();

/** `options` are those that choose the rows and features, and no others: they say when a reading can be used again. */
export async function openTrainer(
  csv: Csv,
  { features, ...columns }: Columns & { features?: string[] | undefined },
  signal?: AbortSignal,
): Promise<Trainer> {
  const request: [Columns, string[] | undefined] = [columns, features];
  const key = JSON.stringify(request);
  const packed = await withTable(csv, async (table) => {
    const known = lastRead.get(table);
    const packed = known?.key === key ? known.packed : await table.call("examples", request, signal);
    if (packed.length <= MAX_CACHED_BYTES) lastRead.set(table, { key, packed });
    return packed;
  });
  return new Trainer(packed);
}

export async function withTrainer<T>(opening: Promise<Trainer>, use: (trainer: Trainer) => Promise<T>): Promise<T> {
  const trainer = await opening;
  try {
    return await use(trainer);
  } finally {
    trainer.release();
  }
}
