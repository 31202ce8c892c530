// The least that makes an .xlsx workbook.
import { strToU8, zipSync } from "fflate";

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** @typedef {(string | number)[][] & { merged?: string[] }} Rows Either list may have holes. */

/** @type {(column: number) => string} */
const letters = (column) =>
  (column < 26 ? "" : letters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

/** @type {(value: string | number, place: string, shared?: Map<string, number>) => string} */
function cellXml(value, place, shared) {
  if (typeof value === "number") return `<c r="${place}"><v>${value}</v></c>`;
  if (!shared) return `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`;
  if (!shared.has(value)) shared.set(value, shared.size);
  return `<c r="${place}" t="s"><v>${shared.get(value)}</v></c>`;
}

/** @type {(rows: Rows, shared?: Map<string, number>) => string} */
function sheetXml(rows, shared) {
  const merged = (rows.merged ?? []).map((area) => `<mergeCell ref="${area}"/>`).join("");
  const data = rows.map((values, row) => {
    const cells = values.map((value, column) => cellXml(value, `${letters(column)}${row + 1}`, shared));
    return cells.length > 0 ? `<row r="${row + 1}">${cells.join("")}</row>` : "";
  });
  return `<worksheet ${MAIN}><sheetData>${data.join("")}</sheetData><mergeCells>${merged}</mergeCells></worksheet>`;
}

/**
 * From each sheet's name and rows. The rows may have a list `merged`, of areas such as `A1:B1`. With `sharesStrings`,
 * each text is stored once, as Excel does it.
 * @param {Record<string, Rows>} sheets
 */
export function workbook(sheets, { sharesStrings = false } = {}) {
  const shared = sharesStrings ? new Map() : undefined;
  const names = Object.keys(sheets);
  const listing = names.map((name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="r${at}"/>`).join("");
  const targets = names.map(
    (_, at) => `<Relationship Id="r${at}" Type="${RELATIONS}/worksheet" Target="worksheets/sheet${at}.xml"/>`,
  );
  if (shared) targets.push(`<Relationship Id="strings" Type="${RELATIONS}/sharedStrings" Target="sharedStrings.xml"/>`);
  const main = `<Relationship Id="main" Type="${RELATIONS}/officeDocument" Target="xl/workbook.xml"/>`;
  const parts = [
    ["_rels/.rels", `<Relationships>${main}</Relationships>`],
    ["xl/workbook.xml", `<workbook ${MAIN} xmlns:r="${RELATIONS}"><sheets>${listing}</sheets></workbook>`],
    ["xl/_rels/workbook.xml.rels", `<Relationships>${targets.join("")}</Relationships>`],
    ...Object.values(sheets).map((rows, at) => [`xl/worksheets/sheet${at}.xml`, sheetXml(rows, shared)]),
  ];
  if (shared) {
    const items = [...shared.keys()].map((text) => `<si><t>${text}</t></si>`);
    parts.push(["xl/sharedStrings.xml", `<sst ${MAIN}>${items.join("")}</sst>`]);
  }
  return zipSync(Object.fromEntries(parts.map(([path, xml = ""]) => [path, strToU8(xml)])));
}
