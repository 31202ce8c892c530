// Joining a second file makes a new table, which is then kept and reported like any other.
import { join } from "../../api/index.js";
import type { Table } from "../../api/types.js";
import { withTable } from "../../runtime/table.js";
import { inLabTerms } from "./control-names.js";
import type { Join } from "./project.js";
import { bytesOf, heldSource, type Loaded, type Source } from "./table-source.js";

async function written(name: string, table: Table, spare: number, signal: AbortSignal): Promise<Source> {
  return heldSource(name, bytesOf(await withTable(table, (remote) => remote.call("csv", [{}, false, spare], signal))));
}

export async function joined(
  { file, source }: Loaded,
  partner: Source,
  on: string | undefined,
  signal: AbortSignal,
): Promise<[Source, Join]> {
  const table = await join(file, await partner.read(), { on, signal });
  try {
    const added = table.columns.length - file.columns.length;
    if (added === 0) throw new Error("The second table has no column that this one lacks.");
    const notes = table.warnings.filter(({ option }) => option !== "header").map(inLabTerms);
    const whole = await written(`${source.name} + ${partner.name}`, table, 0, signal);
    return [whole, { name: partner.name, on, added, notes, before: source.name }];
  } finally {
    table.dispose();
  }
}

export const unjoined = ({ file }: Loaded, { before, added }: Join, signal: AbortSignal): Promise<Source> =>
  written(before, file, added, signal);
