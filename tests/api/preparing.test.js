// Filtering, merging, deriving and joining; workbooks and gzip; direction and places.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { audit, findThresholds, join, mitigate, permutationTest, readTable, toCsv } from "evenhand";
import { applicants, codes, csv } from "../support/applicants.js";
import { testCases } from "../support/cases.js";
import { bundled, near, needsOutside, outside, reference, refuses } from "../support/reference.js";
import { workbook } from "../support/workbook.js";

const PEOPLE = applicants(400, 3).map((row, at) => ({ id: 1000 + at, ...row }));
const TABLE = csv(PEOPLE);
const ROLES = { group: "group", outcome: "hired", prediction: "skill", threshold: 2 };
const rowsOf = (text) => text.trimEnd().split("\r\n");

describe("reference cases", () => testCases(reference("preparing.json")));

describe("steps", () => {
  const where = { town: { not: ["T1"] }, years: { min: 0.5, max: 2.5 } };
  const kept = PEOPLE.filter(({ town, years }) => town !== "t1" && years >= 0.5 && years <= 2.5);

  test("a filter gives what a file of those rows gives, in every function", async () => {
    const filtered = await audit(TABLE, { ...ROLES, where });
    const used = kept.length;
    assert.deepEqual(filtered.rows, { read: 400, used, dropped: 0, leftOut: 400 - used });
    assert.deepEqual(filtered.groups, (await audit(csv(kept), ROLES)).groups);
    for (const [call, options, part] of [
      [permutationTest, { ...ROLES, seed: 1 }, "null"],
      [mitigate, { group: "group", outcome: "hired", features: ["skill"], method: "plain", seed: 1 }, "score"],
    ]) {
      assert.deepEqual((await call(TABLE, { ...options, where }))[part], (await call(csv(kept), options))[part]);
    }
  });

  test("a missing value fails every condition, and is not counted as dropped", async () => {
    const holed = csv(PEOPLE.map((row, at) => (at < 10 ? { ...row, town: "NA", years: "" } : row)));
    for (const condition of [{ town: { not: "t0" } }, { years: { min: -1 } }, { years: { not: [PEOPLE[20].years] } }]) {
      const { rows } = await audit(holed, { ...ROLES, where: condition });
      assert.ok(rows.leftOut >= 10 && rows.dropped === 0);
      assert.doesNotMatch(await toCsv(holed, { where: condition }), /^100\d,/m);
    }
  });

  test("what cannot be meant is named", async () => {
    const using = (options) => audit(TABLE, { ...ROLES, ...options });
    await refuses(using({ where: { town: ["t9"] } }), "empty-table", "where", "“town”", "“t0”");
    await refuses(using({ where: { years: { min: 9 } } }), "empty-table", "run from");
    await refuses(using({ where: { years: { min: 2, max: 1 } } }), "bad-option", "backwards");
    await refuses(using({ where: { town: { min: 1 } } }), "bad-value", "needs numbers");
    await refuses(using({ where: { twon: ["t0"] } }), "unknown-column", "“town”");
    await refuses(using({ where: { town: { least: 1 } } }), "bad-option", "“where”", "“min”");
    await refuses(using({ merge: { town: { a: ["t0"], b: ["t0", "t1"] } } }), "bad-option", "both");
    await refuses(using({ derive: { " ": { ratio: ["years", "skill"] } } }), "bad-option", "name");
    const { warnings } = await using({ merge: { group: { g0: ["g1", "gg2"] } } });
    assert.match(warnings.find(({ code }) => code === "unused-option").message, /“gg2”/);
  });

  test("codes go missing before a column is derived, and labels merge after rows are kept", async () => {
    const text = "a,b,kind\n0.3,0.1,x\n-1,2,y\n6,0,z\n9,8,x\n2.125,1,w";
    const options = {
      merge: { kind: { x: ["y", "z"] } },
      where: { kind: { not: ["w"] } },
      derive: { less: { difference: ["a", "b"] }, over: { ratio: ["less", "b"] } },
      missing: { a: [-1] },
    };
    const wanted = ["a,b,kind,less,over", "0.3,0.1,x,0.2,2", ",2,x,,", "6,0,x,6,", "9,8,x,1,0.1250"];
    assert.deepEqual(rowsOf(await toCsv(text, options)), wanted);
  });

  test("dates differ in days, and an open order of day and month is refused", async () => {
    const days = async (...rows) => {
      const text = await toCsv(["out,in", ...rows].join("\n"), { derive: { stay: { difference: ["out", "in"] } } });
      return rowsOf(text)
        .slice(1)
        .map((row) => row.split(",").at(-1));
    };
    assert.deepEqual(await days("2024-03-01 18:00:00,2024-02-28T06:00", "01.01.2025,31 Dec 2024", ",2024-01-01"), [
      "2.5",
      "1",
      "",
    ]);
    assert.deepEqual(await days("01/03/2024,01/02/2024", "13/01/2024,12/01/2024"), ["29", "1"]);
    assert.deepEqual(await days("01/03/2024,01/02/2024", "01/13/2024,01/12/2024"), ["1", "1"]);
    await refuses(days("01/03/2024,01/02/2024", "02/03/2024,01/02/2024"), "bad-value", "day first");
    await refuses(days("2024-01-03,2024-01-02", "2024-01-03,14/08/87"), "bad-value", "line 3", "whole year");
  });

  test("a written table reads as the first did, and holds no formula", async () => {
    const german = "g;y;s\n=cmd;1;1,234\nb;0;0,5\n=cmd;0;-2,5\nb;1;3";
    const text = await toCsv(german, { add: { s: [1.125, Number.NaN, 2, 3] } });
    assert.deepEqual(rowsOf(text).slice(0, 2), ["g;y;s;s_2", `'=cmd;1;"1,234";"1,1250"`]);
    const { groups } = await audit(text, { group: "g", outcome: "y", prediction: "s", threshold: 2 });
    assert.deepEqual(
      groups.map(({ rates }) => rates.selection.value),
      [0, 0.5],
    );
  });

  test("two names that differ only in case are two columns", async () => {
    const text = csv(PEOPLE.map((row) => ({ ...row, Skill: row.years })));
    const [lower, upper] = await Promise.all(
      ["skill", "Skill"].map((prediction) => audit(text, { ...ROLES, prediction })),
    );
    assert.deepEqual(lower.groups, (await audit(TABLE, ROLES)).groups);
    assert.deepEqual(upper.groups, (await audit(TABLE, { ...ROLES, prediction: "years" })).groups);
    await refuses(audit(text, { ...ROLES, prediction: "SKILL" }), "ambiguous-column", "“Skill”");
    assert.ok((await mitigate(text, { group: "group", outcome: "hired", method: "plain", seed: 1 })).auc > 0.7);
  });
});

describe("join", () => {
  const left = csv(PEOPLE.map(({ skill: _, ...row }) => row));
  const scores = PEOPLE.map(({ id, skill }) => ({ id, skill }));

  test("by a key in any order, or row for row with a single column, it gives the whole table's audit", async () => {
    const { groups } = await audit(TABLE, ROLES);
    const column = ["skill", ...PEOPLE.map(({ skill }) => skill)].join("\n");
    for (const [right, on] of [
      [csv(scores.toReversed()), "ID"],
      [await readTable(csv(scores)), "id"],
      [csv(scores)],
      [column],
      [gzipSync(column.replaceAll(".", ","))],
    ]) {
      const table = await join(left, right, { on });
      assert.deepEqual([table.warnings, table.columns.length], [[], 6]);
      assert.deepEqual((await audit(table, ROLES)).groups, groups);
    }
  });

  test("it counts the rows with no partner, and refuses to multiply or misalign rows", async () => {
    const table = await join(left, csv([...scores.slice(7), { id: 1, skill: 2 }]), { on: "id" });
    assert.match(table.warnings[0].message, /first table, 7 rows .*second table, 1 row /);
    assert.deepEqual((await audit(table, ROLES)).rows, { read: 400, used: 393, dropped: 7 });
    await refuses(join(left, csv([...scores, scores[3]]), { on: "id" }), "bad-value", "multiply", "“1003”");
    await refuses(join(left, csv(scores.slice(1))), "cannot-compute", "400", "399");
    await refuses(join(left, csv(scores), { on: "town" }), "unknown-column", "second table");
    await refuses(join(left, "id,x\n1,2\n2,3", { on: "id" }), "empty-table", "“id”", "“1000”");
    assert.match((await join(left, csv(scores.toReversed()))).warnings[0].message, /“id” as “id_2”.*another order/);
  });
});

describe("workbooks and gzip", () => {
  const cells = [
    Object.keys(PEOPLE[0]),
    ...PEOPLE.map((row) => Object.values(row).map((cell) => (Number.isNaN(Number(cell)) ? cell : Number(cell)))),
  ];
  const book = workbook({
    Notes: [
      ["Read me", "first"],
      ["a", "b"],
    ],
    Data: [["Applicants"], [], ...cells],
  });

  test("a sheet is chosen by name or place, and its rows keep their lines", async () => {
    const { groups } = await audit(TABLE, ROLES);
    for (const options of [{ sheet: "data" }, { sheet: 2, header: 3 }]) {
      assert.deepEqual((await audit(await readTable(book, options), ROLES)).groups, groups);
    }
    await refuses(readTable(book, { sheet: "Dta" }), "bad-option", "“Notes”, “Data”");
    await refuses(readTable(TABLE, { sheet: 1 }), "bad-option", "workbook");
  });

  test("a stray cell far outside the table adds no more than its row, and spoils no other sheet", async () => {
    const far = workbook({ Far: Object.assign([...cells], { 1048575: Object.assign([], { 60: 1 }) }), Data: cells });
    const { rows, warnings } = await audit(far, ROLES);
    assert.deepEqual([rows.used, rows.dropped], [400, 1]);
    assert.match(warnings.map(({ message }) => message).join(), /line 1048576/);
    assert.equal((await readTable(far, { sheet: "Data" })).rows, 400);
  });

  test("a large sheet is read", async () => {
    const table = await readTable(workbook({ Data: [cells[0], ...Array(50).fill(cells.slice(1)).flat()] }));
    assert.equal(table.rows, 20_000);
  });

  test("damage is named, and the limit is on what is unpacked", async () => {
    await refuses(readTable(book.slice(0, book.length / 2)), "unreadable-file", "workbook is damaged");
    const packed = gzipSync(TABLE);
    await refuses(readTable(packed.subarray(0, 900)), "unreadable-file", "gzip file is damaged");
    await refuses(readTable(packed.map((byte, at) => (at === 900 ? ~byte : byte))), "unreadable-file", "gzip");
    await refuses(readTable(gzipSync(Buffer.alloc(251e6, "1,2\n"), { level: 1 })), "too-large", "unpacked");
  });

  test(
    "German credit opens as it is shipped, and its columns can be named",
    needsOutside("shared/inputs/german.data"),
    async () => {
      const names = Array(21).fill("").with(8, "status").with(20, "credit");
      const table = await readTable(outside("shared/inputs/german.data"), { names });
      assert.deepEqual([table.rows, table.columns[8].name, table.columns[9].name], [1000, "status", "10"]);
      await refuses(readTable(outside("shared/inputs/german.data"), { names: ["a"] }), "bad-option", "21 columns");
    },
  );
});

describe("decisions", () => {
  const COMPAS = { group: "race", outcome: "two_year_recid", prediction: "decile_score", count: "count" };
  const compas = bundled("compas_counts.csv");
  const selected = ({ groups }) => groups.reduce((sum, { tp, fp }) => sum + tp + fp, 0);

  test("a lower score for yes is the mirror of a higher one", async () => {
    const mirrored = csv(PEOPLE.map((row) => ({ ...row, skill: -row.skill })));
    const lower = { ...ROLES, direction: "lower", threshold: -2 };
    const ratesOf = ({ groups }) => groups.map(({ rates, auc }) => [rates, auc]);
    assert.deepEqual(ratesOf(await audit(mirrored, lower)), ratesOf(await audit(TABLE, ROLES)));
    const ruled = { threshold: undefined, rule: "opportunity" };
    const thresholds = Object.values(await findThresholds(mirrored, { ...lower, ...ruled }));
    assert.deepEqual(
      thresholds.map((value) => -value),
      Object.values(await findThresholds(TABLE, { ...ROLES, ...ruled })),
    );
    assert.equal(
      (await permutationTest(mirrored, { ...lower, seed: 1 })).p,
      (await permutationTest(TABLE, { ...ROLES, seed: 1 })).p,
    );
    assert.ok(codes(await audit(mirrored, { ...ROLES, threshold: -2 })).includes("reversed-scores"));
  });

  test("the top are of people, and ties are told of", async () => {
    const { threshold: _, ...scored } = ROLES;
    assert.equal(selected(await audit(TABLE, { ...scored, top: 0.25 })), 100);
    // ProPublica's 1,403 in the three highest deciles, of whom 512 have an 8.
    const tied = await audit(compas, { ...COMPAS, top: 1000 });
    assert.equal(selected(tied), 1403);
    assert.match(
      tied.warnings.find(({ code }) => code === "tied-scores").message,
      /^512 people tie.*1,403 rather than 1,000/,
    );
    assert.ok(!codes(await audit(compas, { ...COMPAS, top: 1403 })).includes("tied-scores"));
    for (const options of [
      { top: 0 },
      { top: 2.5 },
      { top: 401 },
      { top: 5, threshold: 1 },
      { top: 5, prediction: "hired" },
    ])
      await refuses(audit(TABLE, { ...scored, ...options }), "bad-option", "“top”");
  });

  test("with no prediction, the base rates are audited", async () => {
    const { groups, criteria } = await audit(compas, { ...COMPAS, prediction: undefined, reference: "Caucasian" });
    const black = groups.find(({ name }) => name === "African-American");
    near(black.rates.baseRate.value, 1901 / 3696);
    assert.deepEqual(
      [black.gaps.baseRate.clear, black.rates.selection, black.tp, criteria.parity],
      [true, null, null, null],
    );
    await refuses(audit(TABLE, { group: "group" }), "bad-option", "prediction");
    await refuses(audit(TABLE, { group: "group", outcome: "hired", top: 3 }), "bad-option", "“top”");
  });

  test("thresholds that are set on one table judge another", async () => {
    const thresholds = await findThresholds(TABLE, { ...ROLES, threshold: undefined, rule: "parity" });
    const { threshold: _, ...scored } = ROLES;
    assert.ok((await audit(TABLE, { ...scored, thresholds })).criteria.parity < 0.02);
    const later = await audit(csv(applicants(400, 3, 9)), { ...scored, thresholds });
    assert.deepEqual(Object.fromEntries(later.groups.map(({ name, threshold }) => [name, threshold])), thresholds);
  });
});
