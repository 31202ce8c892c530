// The limit on a file, packed or unpacked, and a worker's refusals of one. The core's limits are in src/limits.rs.
import type { ErrorCode, Notice } from "./generated/types.js";

export const MAX_BYTES = 250e6;

export const SIZE_ADVICE = "Remove the columns that you do not need, or take a sample of the rows.";

/** Thrown as the core throws its own. */
export const refusal = (code: ErrorCode, message: string): Notice<ErrorCode> => ({ code, message });

export function checkUnpacked(bytes: number): void {
  if (bytes <= MAX_BYTES) return;
  throw refusal("too-large", `Unpacked, the file has more than the limit of ${MAX_BYTES / 1e6} MB. ${SIZE_ADVICE}`);
}

/** A library's error means damage. A refusal of our own is passed on. */
export const asDamage = (error: unknown, message: string): unknown =>
  error instanceof Error ? refusal("unreadable-file", message) : error;
