// Typed calls to the core, run in the pool.
import type * as core from "./generated/core.js";
import moduleUrl from "./generated/core.wasm?url";
import source from "./worker.ts?script";
import { type Build, type Resource, release, startWorkers, submit } from "./worker-pool.js";
import type { Payload, ResourceKind, Resources } from "./worker-protocol.js";

type ParametersOf<F> = F extends (...parameters: infer P) => unknown ? P : never;
type ResultOf<F> = F extends (...parameters: never) => infer R ? R : never;
type Core = typeof core;

const CORE = { moduleUrl, source } satisfies Build;

export const startCoreWorkers = (): Promise<void> => startWorkers(CORE);

export function callCore<M extends keyof Core>(
  method: M,
  parameters: ParametersOf<Core[M]>,
  signal?: AbortSignal,
  onFraction?: (share: number) => void,
): Promise<ResultOf<Core[M]>> {
  return submit(CORE, method, parameters, undefined, signal, onFraction) as Promise<ResultOf<Core[M]>>;
}

const forgotten = new FinalizationRegistry(release);
let lastId = 0;

interface Placement extends Pick<Resource, "shared"> {
  build?: Build;
  /** What its constructor takes after the payload. */
  setup?: unknown[];
}

/** An object of a module that lives in workers. It keeps its payload, so it outlives any of them. */
export class Remote<K extends ResourceKind> {
  readonly #resource: Resource;
  readonly #build: Build;

  constructor(kind: K, payload: Payload, { shared, build = CORE, setup = [] }: Placement) {
    this.#resource = { id: ++lastId, kind, payload, setup, shared };
    this.#build = build;
    forgotten.register(this, this.#resource.id);
  }

  call<M extends keyof Resources[K] & string>(
    method: M,
    parameters: ParametersOf<Resources[K][M]>,
    signal?: AbortSignal,
    onFraction?: (share: number) => void,
  ): Promise<ResultOf<Resources[K][M]>> {
    const result = submit(this.#build, method, parameters, this.#resource, signal, onFraction);
    return result as Promise<ResultOf<Resources[K][M]>>;
  }

  /** Frees the workers' memory. A later call would build the object again. */
  release(): void {
    release(this.#resource.id);
  }
}
