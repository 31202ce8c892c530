// COMPAS, for the two groups that ProPublica compared.
import { DATA } from "../../data/datasets.js";
import type { Columns } from "../../runtime/generated/types.js";

export const COMPAS_GROUPS: [string, string] = ["African-American", "Caucasian"];

export const COMPAS_COLUMNS = {
  group: ["race"],
  outcome: "two_year_recid",
  prediction: "decile_score",
  count: "count",
} satisfies Columns;

export async function compasTable(): Promise<string> {
  const [header = "", ...rows] = new TextDecoder().decode(await DATA.compas.load()).split("\n");
  return [header, ...rows.filter((row) => COMPAS_GROUPS.some((group) => row.startsWith(`${group},`)))].join("\n");
}
