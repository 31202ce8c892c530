import type { DelayedImpact } from "../runtime/generated/types.js";
import { callCore } from "../runtime/worker-calls.js";
import { check, type Given } from "./option-schema.js";
import { DELAYED_IMPACT } from "./options.js";
import { reportWhenDone } from "./progress.js";

export type { DelayedImpact, GroupImpact } from "../runtime/generated/types.js";

export interface DelayedImpactOptions extends Given<typeof DELAYED_IMPACT> {}

/** What one round of lending under a policy does to each group's mean credit score, on the bundled credit tables. */
export async function delayedImpact(options?: DelayedImpactOptions): Promise<DelayedImpact> {
  const { signal, onProgress, ...terms } = check(DELAYED_IMPACT, options);
  return reportWhenDone(onProgress, callCore("delayedImpact", [terms], signal));
}
