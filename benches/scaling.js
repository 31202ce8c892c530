// Ten times the usual size along each axis of a job, and a workbook against the same CSV.
// An argument narrows it to the lines that have that word.

import { execFileSync } from "node:child_process";
import { workbook } from "../tests/support/workbook.js";
import { BUILT, cpuMedians, PEAK_MEMORY, printTable, shown } from "./harness.js";
import { axesOf, list, noise } from "./scaling-axes.js";

/** @type {import("./scaling-axes.js").Api} */
const api = await import(BUILT);
const wanted = process.argv.slice(2).find((word) => !word.startsWith("--")) ?? "";

/** @type {Parameters<typeof printTable>[0]} */
const lines = [];

for (const [job, size, unit, make] of axesOf(api).filter(([job, , unit]) => `${job} ${unit}`.includes(wanted))) {
  const [large = 0, small = 0] = await cpuMedians(3, await make(10 * size), await make(size));
  lines.push([`${job}: ${shown(10 * size)} ${unit}`, large, shown(size), small, large / small]);
}

/** A third of its 30 columns are labels, a third whole numbers, and a third have two decimals. */
function sheet(rows = 0) {
  const cell = (share = 0, column = 0) =>
    [`label ${Math.floor(8 * share)}`, Math.floor(100 * share), Math.round(1e5 * share) / 100][column % 3] ?? "";
  const body = list(rows, (row) => list(30, (column) => cell(noise(row, column), column)));
  return [list(30, (column) => `column${column}`), ...body];
}

const bookOf = (rows = sheet()) => workbook({ Data: rows }, { sharesStrings: true });

/** @type {(bytes: Uint8Array) => () => Promise<void>} */
const reading = (bytes) => async () => (await api.readTable(bytes)).dispose();

/** The most megabytes that a new process holds while it reads a file. */
function peakMemory(bytes = new Uint8Array()) {
  const program = `import { readFileSync } from "node:fs"; import { readTable } from ${JSON.stringify(BUILT)};
    import { peakMegabytes } from ${JSON.stringify(PEAK_MEMORY)};
    await readTable(readFileSync(0));
    console.log(peakMegabytes());`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "--eval", program], { input: bytes }));
}

/** @type {string[]} */
const peaks = [];

if ("a workbook".includes(wanted)) {
  const rows = sheet(100_000);
  const [book, csv] = [bookOf(rows), new TextEncoder().encode(rows.join("\n"))];
  const [ofBook = 0, ofCsv = 0] = await cpuMedians(1, reading(book), reading(csv));
  lines.push(["a workbook of 100,000 × 30", ofBook, "the same CSV", ofCsv, ofBook / ofCsv]);
  peaks.push(`${shown(peakMemory(book))} MB for that workbook, and ${shown(peakMemory(csv))} MB for the CSV`);

  const few = rows.slice(0, 5001);
  const [plain, below, beside] = [
    bookOf(few),
    bookOf(Object.assign([...few], { 1048575: ["x"] })),
    bookOf(few.with(5, Object.assign([...(few[5] ?? [])], { 16383: "x" }))),
  ];
  const [ofPlain = 0, ofBelow = 0, ofBeside = 0] = await cpuMedians(3, ...[plain, below, beside].map(reading));
  lines.push(["5,000 × 30, and a cell in the sheet's last row", ofBelow, "without it", ofPlain, ofBelow / ofPlain]);
  lines.push(["the same, in its last column", ofBeside, "without it", ofPlain, ofBeside / ofPlain]);
  peaks.push(
    `${shown(peakMemory(below))} MB with the cell in the last row, and ${shown(peakMemory(plain))} MB without`,
  );
}

printTable(lines);
for (const peak of peaks) console.log(`\nA process peaks at ${peak}.`);
