// Tables as large as the stated limits promise.
import assert from "node:assert/strict";
import { test } from "node:test";
import { audit, permutationTest, readTable } from "evenhand";

test("a million rows, 200 MB and 1,000 groups are audited and tested", async () => {
  const padding = "x".repeat(185);
  const row = (_, at) => `g${at % 1000},${Math.floor(at / 1000) % 2},${((at * 7919) % 100_003) / 100_003},${padding}`;
  const csv = Buffer.from(`g,o,p,note\n${Array.from({ length: 1_000_000 }, row).join("\n")}`);
  assert.ok(csv.length > 200e6);
  const table = await readTable(csv);
  const columns = { group: "g", outcome: "o", prediction: "p" };
  const { groups, rows } = await audit(table, columns);
  assert.deepEqual(
    [rows.used, groups.length, groups[999].n, groups[999].rates.baseRate.value],
    [1_000_000, 1000, 1000, 0.5],
  );
  assert.equal((await permutationTest(table, { ...columns, permutations: 32, seed: 1 })).n, 1_000_000);
  const chain = await permutationTest(table, { group: "o", outcome: "p", prediction: "p", permutations: 16, seed: 1 });
  assert.equal(chain.sampler, "swap");
});
