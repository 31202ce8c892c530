// Steps, joins and explanations with thousands of labels or columns, and the limits on what steps make.
import assert from "node:assert/strict";
import { test } from "node:test";
import { join, readTable, toCsv, train } from "evenhand";
import { generator } from "../support/random.js";
import { refuses } from "../support/reference.js";

const list = (length, item) => Array.from({ length }, (_, at) => item(at));
const named = (length, entry) => Object.fromEntries(list(length, entry));
const csvOf = (header, rows, line) => [header, ...list(rows, line)].join("\n");
const linesOf = (text) => text.trimEnd().split("\r\n").slice(1);

test("thousands of labels are kept, merged and ordered as a search for each would have it", async () => {
  const random = generator(3);
  const jobs = list(6000, () => Math.floor(3000 * random()));
  const csv = csvOf("job,pay", jobs.length, (row) => `${row % 2 ? "Job" : "job"} ${jobs[row]},${jobs[row] / 8}`);
  const pays = async (options) => linesOf(await toCsv(csv, options)).map((line) => 8 * line.split(",")[1]);
  const thirds = list(1000, (at) => `JOB ${3 * at}`);
  const keeping = (isKept) => jobs.filter(isKept);
  assert.deepEqual(
    await pays({ where: { job: thirds } }),
    keeping((job) => job % 3 === 0),
  );
  assert.deepEqual(
    await pays({ where: { job: { not: thirds } } }),
    keeping((job) => job % 3 !== 0),
  );
  const order = { job: list(3000, (at) => `job ${2999 - at}`) };
  assert.deepEqual(
    await pays({ order, where: { job: { above: "job 100" } } }),
    keeping((job) => job < 100),
  );
  const merge = {
    job: named(1500, (at) => [`pair ${at}`, [`job ${2 * at}`, `job ${2 * at + 1}`]]),
    pay: named(375, (at) => [at + 1000, { min: at, below: at + 1 }]),
  };
  const expected = jobs.map((job) => `pair ${job >> 1},${(job >> 3) + 1000}`);
  assert.deepEqual(linesOf(await toCsv(csv, { merge })), expected);
});

test("a name that the second table has many times gets the next free number each time", async () => {
  const right = csvOf(`id,${list(300, () => "answer")}`, 4, (row) => [row, ...list(300, (at) => at + row / 4)]);
  const { columns } = await join("id,answer_3,Answer\n0,a,x\n1,b,y\n2,a,x\n3,b,y", right, { on: "id" });
  const added = columns.slice(3).map(({ name }) => name);
  assert.deepEqual(added, ["answer_2", ...list(299, (at) => `answer_${at + 4}`)]);
});

test("the order of day and month comes from the columns that are there at each step", async () => {
  const csv = "open,shown\n01/02/2024,13/02/2024\n03/04/2024,14/02/2024";
  const month = (name) => ({ derive: { [name]: "month(open)" } });
  assert.match(await toCsv(csv, { prepare: [month("a")] }), /,2\r\n.*,4\r\n$/);
  await refuses(toCsv(csv, { prepare: [month("a"), { drop: "shown" }, month("b")] }), "bad-value", "Step 3");
});

test("steps cannot make too many columns or cells, or too long a chain of formulas", async () => {
  const ones = (count) => ({ derive: named(count, (at) => [`y${at}`, "1"]) });
  const small = "a,b\n1,2\n3,5";
  await refuses(toCsv(small, ones(19_999)), "too-large", "columns", "20,000");
  const wide = (prefix) =>
    csvOf(
      list(10_001, (at) => prefix + at),
      1,
      () => list(10_001, String),
    );
  await refuses(
    join(await readTable(wide("a"), { header: 1 }), await readTable(wide("b"), { header: 1 })),
    "too-large",
    "20,000",
  );
  await refuses(toCsv(`a,b\n${"1,2\n".repeat(10_001)}`, ones(10_000)), "too-large", "100,000,000");
  const derive = named(1001, (at) => [`y${at}`, at ? `y${at - 1}` : "a"]);
  await refuses(toCsv(small, { derive }), "too-large", "“y1000”", "1,000");
});

test("another table's rows are explained when a column of ids was left out of the model", async () => {
  const random = generator(4);
  const csv = csvOf("id,skill,hired", 200, (row) => [row, row % 20, Number(20 * random() < row % 20)]);
  const asked = { apply: csv, explainApplied: [3], changeable: ["skill"] };
  const { applied } = await train(csv, { outcome: "hired", seed: 1, ...asked });
  const [{ features, recourse }] = applied.explanations;
  assert.deepEqual([features, recourse.changes[0].from, recourse.score >= 0.5], [{ skill: "3" }, "3", true]);
});
