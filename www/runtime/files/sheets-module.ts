// The module that reads workbooks, in workers of its own. It is imported only when a workbook arrives.
import type { Choice, SheetText } from "../generated/sheets.js";
import moduleUrl from "../generated/sheets.wasm?url";
import { type Build, submit } from "../worker-pool.js";
import source from "./sheets-worker.ts?script";

// A worker ends with its workbook, so that its memory is free before the core reads the text.
const SHEETS: Build = { moduleUrl, source, endsWhenEmpty: true };

export const readSheet = (bytes: Uint8Array, choice: Choice | undefined, signal?: AbortSignal): Promise<SheetText> =>
  submit(SHEETS, "readSheet", [bytes, choice], undefined, signal) as Promise<SheetText>;
