// Joining a second file makes a new table, which is then stored and reported like any other.
import { join } from "../../api/index.js";
import type { Table } from "../../api/types.js";
import { withTable } from "../../runtime/remote-table.js";
import type { Join } from "./project.js";
import { inLabTerms } from "./setting-labels.js";
import { bytesOf, type LoadedTable, memorySource, type TableSource } from "./table-source.js";

async function toSource(name: string, table: Table, droppedColumns: number, signal: AbortSignal): Promise<TableSource> {
  return memorySource(
    name,
    bytesOf(await withTable(table, (remote) => remote.call("csv", [{}, false, droppedColumns], signal))),
  );
}

export async function joinTables(
  { file, source }: LoadedTable,
  secondTable: TableSource,
  on: string | undefined,
  signal: AbortSignal,
): Promise<[TableSource, Join]> {
  const table = await join(file, await secondTable.read(), { on, signal });
  try {
    const added = table.columns.length - file.columns.length;
    if (added === 0) throw new Error("The second table has no new column to add.");
    const notes = table.warnings.filter(({ option }) => option !== "header").map(inLabTerms);
    const whole = await toSource(`${source.name} + ${secondTable.name}`, table, 0, signal);
    return [whole, { name: secondTable.name, on, added, notes, before: source.name }];
  } finally {
    table.dispose();
  }
}

export const undoJoin = ({ file }: LoadedTable, { before, added }: Join, signal: AbortSignal): Promise<TableSource> =>
  toSource(before, file, added, signal);
