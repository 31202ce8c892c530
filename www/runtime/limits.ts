// The size limit on a file, compressed or not, and the errors about files. The core's limits are in src/limits.rs.
import type { ErrorCode, Notice } from "./generated/types.js";

export const MAX_BYTES = 250e6;

/** Of the filled rows and columns of a sheet, or of a Parquet file. Either may be small, and yet stand for a vast table. */
export const MAX_CELLS = 50e6;

/** The core's limit. A Parquet file states its rows, and so can be refused before it is read. */
export const MAX_ROWS = 2e6;

export const SIZE_ADVICE = "Remove the columns that you do not need, or take a sample of the rows.";

/** A plain object, like the core's errors: a worker treats a thrown `Error` as a crash. */
export const fileError = (code: ErrorCode, message: string): Notice<ErrorCode> => ({ code, message });

export function checkUnpacked(bytes: number): void {
  if (bytes <= MAX_BYTES) return;
  throw fileError("too-large", `Unpacked, the file has more than the limit of ${MAX_BYTES / 1e6} MB. ${SIZE_ADVICE}`);
}

/** A library's error means that the file is damaged. Our own errors pass through unchanged. */
export const asFileError = (error: unknown, message: string): unknown =>
  error instanceof Error ? fileError("unreadable-file", message) : error;
