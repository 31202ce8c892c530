// The core on the caller's own thread, for quick decisions that a page needs while it renders.
import initialise, * as core from "./generated/core.js";
import moduleUrl from "./generated/core.wasm?url";
import { loadModule } from "./load-wasm.js";

let started: Promise<unknown> | undefined;

/** Nothing in `core` may be called until this has settled. The module is the one that the workers use. */
export async function startCore(): Promise<void> {
  const module = await loadModule(moduleUrl);
  started ??= initialise({ module_or_path: module });
  await started;
}

export { core };
