// The networks' module. It is large, so whatever else can do without it imports this file only when it is needed.
import type * as nets from "./generated/nets.js";
import moduleUrl from "./generated/nets.wasm?url";
import source from "./nets-worker.ts?script";
import { Remote } from "./worker-calls.js";
import { type Build, submit } from "./worker-pool.js";
import type { Payload, ResourceKind } from "./worker-protocol.js";

const NETS: Build = { moduleUrl, source };

type RunKind = ResourceKind & keyof typeof nets;
type SetupOf<K extends RunKind> = ConstructorParameters<(typeof nets)[K]> extends [unknown, ...infer Rest] ? Rest : [];

/** A training run. It stays in one worker, and should that be lost, another trains to the same point. */
export const openRun = <K extends RunKind>(kind: K, payload: Payload, ...setup: SetupOf<K>): Remote<K> =>
  new Remote(kind, payload, { shared: false, build: NETS, setup });

export const randomSeed = (): Promise<number> => submit(NETS, "randomSeed", []) as Promise<number>;
