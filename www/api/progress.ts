import type { Progress } from "../runtime/types.js";

/** Work that has no stages still reports its end, so that every call can drive the same progress bar. */
export async function reportWhenDone<T>(
  onProgress: ((progress: Progress) => void) | undefined,
  work: Promise<T>,
): Promise<T> {
  const result = await work;
  onProgress?.({ done: 1, total: 1 });
  return result;
}
