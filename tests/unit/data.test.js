// The bundled data sets are packed by the build, and unpacked by the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../../scripts/import-source.js";
import { byColumn } from "../../scripts/pack-columns.js";

const { fromColumns } = await importSource("data/unpack-columns.ts");
const { EXAMPLES } = await importSource("data/examples.ts");
const { readTable } = await importSource("api/node.ts");

test("any text survives being packed by column, or is refused", () => {
  const counting = (rows) => Array.from({ length: rows }, (_, row) => `${row}\n`).join("");
  for (const csv of ["", "a,b\r\n1,2\r\n", 'a,b\n"x,\ny",é😀,extra\n\n,\nlast', counting(2 ** 16)])
    assert.equal(Buffer.from(fromColumns(byColumn(csv))).toString(), csv);
  assert.throws(() => byColumn(counting(2 ** 16 + 1)), /too many distinct cells/);
});

test("the Berkeley example loads with its 24 rows: six departments, two genders and two decisions", async () => {
  const table = await readTable(await EXAMPLES.get("berkeley").load());
  assert.equal(table.rows, 24);
});
