// Workers that each do one call at a time. All that a worker holds can be built again, so any may be ended at any time.
import { EvenhandError } from "./error.js";
import { loadModule } from "./load-wasm.js";
import { platform, type Thread } from "./worker-platform.js";
import type { Payload, Reply, ResourceKind } from "./worker-protocol.js";

/** A cancelled call that has not returned after this many milliseconds has its worker terminated. */
const CANCEL_TIMEOUT = 150;
/** WebAssembly's memory never shrinks, so a worker that has grown past this is ended once it holds nothing. */
const MAX_IDLE_MEMORY = 256e6;
/** So that a long test never blocks an audit. */
const MIN_WORKERS = 2;

/** The script of some workers, and their module if they need one. Each build has workers of its own. */
export interface Build {
  moduleUrl?: string;
  source: string;
  /** Whether its workers serve one object only, and so end with it. */
  endsWhenEmpty?: boolean;
}

export interface Resource {
  id: number;
  kind: ResourceKind;
  payload: Payload;
  setup: unknown[];
  /** Whether a second worker may build its own copy rather than wait for the first. */
  shared: boolean;
}

interface Task {
  build: Build;
  module: WebAssembly.Module | undefined;
  method: string;
  parameters: unknown[];
  resource: Resource | undefined;
  onFraction: ((share: number) => void) | undefined;
  resolve(value: unknown): void;
  reject(error: EvenhandError): void;
}

interface PooledWorker {
  build: Build;
  thread: Thread;
  holds: Set<number>;
  memory: number;
  task?: Task | undefined;
}

const workers = new Set<PooledWorker>();
const waiting = new Set<Task>();

export const poolSize = (): number => Math.max(MIN_WORKERS, platform.cores());

const poolOf = (build: Build): PooledWorker[] => [...workers].filter((worker) => worker.build === build);

export const cancellation = (signal: AbortSignal): EvenhandError =>
  new EvenhandError("cancelled", "The work was cancelled.", { cause: signal.reason });

export async function submit(
  build: Build,
  method: string,
  parameters: unknown[],
  resource?: Resource,
  signal?: AbortSignal,
  onFraction?: (share: number) => void,
): Promise<unknown> {
  const module = build.moduleUrl === undefined ? undefined : await loadModule(build.moduleUrl);
  if (signal?.aborted) throw cancellation(signal);
  let cancel = (): void => {};
  return new Promise((resolve, reject) => {
    const task: Task = { build, module, method, parameters, resource, onFraction, resolve, reject };
    cancel = () => cancelTask(task, cancellation(signal as AbortSignal));
    signal?.addEventListener("abort", cancel);
    waiting.add(task);
    dispatch();
  }).finally(() => signal?.removeEventListener("abort", cancel));
}

/** Starts the first workers ahead of their first call. */
export async function startWorkers(build: Build & { moduleUrl: string }): Promise<void> {
  const module = await loadModule(build.moduleUrl);
  for (let started = poolOf(build).length; started < MIN_WORKERS; started++) start(build, module);
}

/** Frees a resource in every worker that holds it. */
export function release(id: number): void {
  for (const worker of workers) {
    if (worker.holds.delete(id)) worker.thread.send({ release: id });
    endIfSpent(worker);
  }
}

function cancelTask(task: Task, error: EvenhandError): void {
  task.reject(error);
  task.onFraction = undefined;
  if (waiting.delete(task)) return;
  setTimeout(() => {
    for (const worker of workers) if (worker.task === task) terminate(worker);
    dispatch();
  }, CANCEL_TIMEOUT);
}

function dispatch(): void {
  for (const task of waiting) {
    try {
      const worker = workerFor(task);
      if (!worker) continue;
      assign(worker, task);
    } catch (cause) {
      task.reject(new EvenhandError("unsupported", `A worker could not be given the job: ${cause}`, { cause }));
    }
    waiting.delete(task);
  }
}

function workerFor({ build, module, resource }: Task): PooledWorker | undefined {
  const pool = poolOf(build);
  const holders = pool.filter((worker) => resource && worker.holds.has(resource.id));
  const isIdle = (worker: PooledWorker): boolean => !worker.task;
  if (holders.length > 0 && !resource?.shared) return holders.find(isIdle);
  return holders.find(isIdle) ?? pool.find(isIdle) ?? (pool.length < poolSize() ? start(build, module) : undefined);
}

function assign(worker: PooledWorker, task: Task): void {
  const { method, parameters, resource } = task;
  const isNew = resource && !worker.holds.has(resource.id);
  const parts: [Payload, ...unknown[]] | undefined = isNew ? [resource.payload, ...resource.setup] : undefined;
  const named = resource && { resource: { id: resource.id, kind: resource.kind, parts } };
  worker.thread.send({ call: { method, parameters, ...named } });
  if (resource) worker.holds.add(resource.id);
  worker.task = task;
  worker.thread.setBusy(true);
}

function start(build: Build, module: WebAssembly.Module | undefined): PooledWorker {
  const worker: PooledWorker = {
    build,
    thread: platform.spawn(build.source, (reply) => receive(worker, reply)),
    holds: new Set(),
    memory: 0,
  };
  worker.thread.setBusy(false);
  if (module) worker.thread.send({ start: module });
  workers.add(worker);
  return worker;
}

function terminate(worker: PooledWorker): void {
  workers.delete(worker);
  worker.thread.terminate();
}

function endIfSpent(worker: PooledWorker): void {
  const isSpent = worker.build.endsWhenEmpty || worker.memory > MAX_IDLE_MEMORY;
  if (!worker.task && worker.holds.size === 0 && isSpent) terminate(worker);
}

function receive(worker: PooledWorker, reply: Reply): void {
  if (!workers.has(worker)) return;
  const { task } = worker;
  if ("share" in reply) {
    try {
      task?.onFraction?.(reply.share);
    } catch (error) {
      if (task) cancelTask(task, error as EvenhandError);
    }
    return;
  }
  worker.task = undefined;
  worker.thread.setBusy(false);
  if ("crash" in reply) {
    terminate(worker);
    const message = `The worker stopped (${reply.crash}), perhaps for lack of memory. Nothing is lost: try again, with fewer rows or columns if it recurs.`;
    task?.reject(new EvenhandError("worker-failed", message));
  } else {
    worker.memory = reply.memory;
    if ("value" in reply) {
      task?.resolve(reply.value);
    } else {
      if (task?.resource && !reply.held) worker.holds.delete(task.resource.id);
      task?.reject(new EvenhandError(reply.coreError.code, reply.coreError.message, reply.coreError));
    }
    endIfSpent(worker);
  }
  dispatch();
}
