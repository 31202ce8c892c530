// The module on the page's own thread, for drawing and for figures that must keep up with a slider.
import initialise, * as page from "./generated/page.js";
import moduleUrl from "./generated/page.wasm?url";
import { loadModule } from "./load-wasm.js";

let started: Promise<unknown> | undefined;

/** Nothing in `page` may be called until this has settled. */
export async function startPage(): Promise<void> {
  const module = await loadModule(moduleUrl);
  started ??= initialise({ module_or_path: module });
  await started;
}

export { page };
