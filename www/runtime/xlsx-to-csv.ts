// A sheet of an .xlsx workbook as CSV text, in a worker.
import { strFromU8, unzipSync, zipSync } from "fflate";
import { readSheet } from "read-excel-file/universal";
import { optionError } from "./error.js";
import { asFileError, checkUnpacked, fileError } from "./limits.js";

/** The reader fills the whole rectangle up to the farthest cell, however empty it is. */
const MAX_CELLS = 50e6;
const FILLED_CELL = /<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!\/)>/g;

/** The workbook's XML. The reader would unpack it with no limit, in workers of its own. */
function partsOf(workbook: Uint8Array): Record<string, Uint8Array> {
  let size = 0;
  const parts = unzipSync(workbook, {
    filter({ name, originalSize }) {
      if (!/\.xml(\.rels)?$/.test(name)) return false;
      size += originalSize;
      checkUnpacked(size);
      return true;
    },
  });
  if (parts["xl/workbook.xml"]) return parts;
  const advice = "Unpack it, or save it as .xlsx or as “CSV UTF-8”.";
  throw fileError("unreadable-file", `This is a zipped file, but not an .xlsx workbook. ${advice}`);
}

/** The first cell that takes a sheet past the limit, if one does. */
function cellPastLimit(xml: Uint8Array): string | undefined {
  let rows = 0;
  let columns = 0;
  for (const [, letters = "", row] of strFromU8(xml).matchAll(FILLED_CELL)) {
    let column = 0;
    for (const letter of letters) column = 26 * column + Number.parseInt(letter, 36) - 9;
    rows = Math.max(rows, Number(row));
    columns = Math.max(columns, column);
    if (rows * columns > MAX_CELLS) return letters + row;
  }
  return undefined;
}

function cellText(cell: unknown): string {
  if (cell instanceof Date) return cell.toISOString().replace(/(T00:00:00)?(\.000)?Z$/, "");
  // Three decimals could pass for thousands.
  if (typeof cell === "number") return String(cell).replace(/\.\d{3}$/, "$&0");
  return cell === null ? "" : `"${String(cell).replaceAll('"', '""')}"`;
}

/** Each row of the sheet is the line of that number. */
export async function sheetText(workbook: Uint8Array, sheet: string | number = 1): Promise<string> {
  let far: string | undefined;
  try {
    const parts = partsOf(workbook);
    // A sheet that is too large is taken out, so that the others can still be read.
    for (const [name, xml] of Object.entries(parts).filter(([name]) => name.startsWith("xl/worksheets/"))) {
      const cell = cellPastLimit(xml);
      if (cell) delete parts[name];
      far ??= cell;
    }
    const rows = await readSheet(zipSync(parts, { level: 0 }).buffer as ArrayBuffer, sheet);
    return rows.map((row) => row.map(cellText).join()).join("\n");
  } catch (error) {
    const names = (error as { sheets?: string[] }).sheets;
    const alike = names?.find((name) => name !== sheet && name.toLowerCase() === String(sheet).toLowerCase());
    if (alike !== undefined) return sheetText(workbook, alike);
    if (names) {
      const listing = names.map((name) => `“${name}”`).join(", ");
      throw optionError("sheet", `names “${sheet}”, but the sheets are ${listing}.`);
    }
    if (far) {
      const limit = `${MAX_CELLS / 1e6} million cells`;
      throw fileError(
        "too-large",
        `The sheet reaches to ${far}, past the limit of ${limit}. Delete what lies outside the table.`,
      );
    }
    throw asFileError(error, "This .xlsx workbook is damaged or cut short. Open it, and save it again.");
  }
}
