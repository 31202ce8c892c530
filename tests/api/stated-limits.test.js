// Each figure is read from docs/limits.md. Input just past it must be refused, with that figure in the message.
import assert from "node:assert/strict";
import { test } from "node:test";
import { audit, compare, explore, mitigate, permutationTest, readTable, toCsv, train } from "evenhand";
import { read } from "../support/sources.js";

const toNumber = (figure) => Number(figure.replaceAll(",", ""));

const STATED = new Map(
  Array.from(read("docs", "limits.md").matchAll(/^\| (.*?) \| (\d(?:[\d,]*\d)?)/gm), ([, what, most]) => [
    what,
    toNumber(most),
  ]),
);

const list = (length, item) => Array.from({ length }, (_, at) => item(at));
const names = (length) => list(length, (at) => `x${at}`);
/** A number from 0 to 1 that follows no other column. */
const noise = (row, column) => ((Math.sin(row * 12.9898 + column * 78.233) * 43_758.5453 + 1e5) % 1).toFixed(3);

/** Has a group `g`, an outcome `y`, a score `p`, and further columns `x0`, `x1` and so on. */
function table({ rows = 400, groups = 2, columns = 1, cell = noise } = {}) {
  const line = (row) => [
    `g${row % groups}`,
    Math.round(noise(row, -1)),
    noise(row, -2),
    ...list(columns, (column) => cell(row, column)),
  ];
  return [["g", "y", "p", ...names(columns)], ...list(rows, line)].join("\n");
}

const ROLES = { group: "g", outcome: "y", prediction: "p", cluster: false };
const LEARNING = { outcome: "y", features: ["x0"], cluster: false };
const rowsToExplain = (rows, options) =>
  train(table({ rows }), { ...LEARNING, explain: list(rows, Number), ...options });
const withCounts = (total) =>
  `g,y,p,x0,n\n${list(40, (at) => [at % 2, (at >> 1) % 2, at % 5 < 2, at, at ? 1 : total - 39]).join("\n")}`;

/** For a row of the manual: a call whose input has this amount of it. */
const CALLS = {
  "Size of a file, unpacked": (megabytes) => readTable(new Uint8Array(megabytes * 1e6)),
  Rows: (rows) => readTable(`g,p\n${"a,1\n".repeat(rows)}`),
  Columns: (columns) => readTable(table({ rows: 2, columns: columns - 3 })),
  "Groups, or labels in a column": (groups) => audit(table({ rows: 2 * groups, groups }), ROLES),
  "Total of a `count` column": (total) => audit(withCounts(total), { ...ROLES, count: "n" }),
  "Names, values and signs in a formula": (parts) => toCsv(table(), { derive: { z: "1+".repeat(parts / 2) + 1 } }),
  "Levels of nesting in a formula": (levels) =>
    toCsv(table(), { derive: { z: `${"p+(".repeat(levels)}p${")".repeat(levels)}` } }),
  "Columns that a formula uses, directly or through other formulas": (columns) => {
    const sums = list(columns, (at) => ({ derive: { [`x${at + 1}`]: `x${at} + 1` } }));
    return toCsv(table({ rows: 4 }), { prepare: sums });
  },
  "Columns after steps and joins": (columns) => toCsv(table({ rows: 2, columns: columns - 4 }), { derive: { z: "p" } }),
  "`bands` of a column": (bands) => audit(table(), { ...ROLES, group: "x0", bands: { x0: bands } }),
  "`permutations`": (permutations) => permutationTest(table(), { ...ROLES, permutations }),
  "`steps` of the swap sampler": (steps) => permutationTest(table(), { ...ROLES, steps }),
  "Groups in an audit with `controls`": (groups) => audit(table({ groups }), { ...ROLES, controls: "x0" }),
  "Numbers and labels among the `controls`, without the control that has the most labels": (labels) => {
    const cell = (row, column) => `label${column ? row % labels : Math.floor(row / 3)}`;
    return permutationTest(table({ rows: 6 * labels, columns: 2, cell }), { ...ROLES, controls: names(2) });
  },
  "People in a table of counts, for `controls`, a graph with several causes, or a test that must permute each person": (
    total,
  ) => audit(withCounts(total), { ...ROLES, count: "n", controls: "x0" }),
  "Groups with the model `gam` or `linear`": (groups) =>
    permutationTest(table({ groups }), { ...ROLES, given: "x0", model: "gam" }),
  "Groups in `explore`": (groups) => explore(table({ groups }), { x: "p", group: "g", cluster: false }),
  "`bins` in `explore`": (bins) => explore(table(), { x: "p", bins }),
  "`features`": (columns) => train(table({ columns }), { ...LEARNING, features: names(columns) }),
  "Columns after one-hot encoding": (width) => {
    const cell = (row, column) => (column < 10 ? `label${row % Math.floor(width / 10)}` : noise(row, column));
    const columns = 10 + (width % 10);
    return train(table({ rows: 1200, columns, cell }), { ...LEARNING, features: names(columns) });
  },
  "Groups to train for": (groups) => mitigate(table({ groups }), { ...LEARNING, group: "g", method: "plain" }),
  "`folds`": (folds) => train(table(), { ...LEARNING, folds }),
  "`leaves` of a tree": (leaves) => train(table(), { ...LEARNING, learner: "trees", parameters: { leaves } }),
  "`rounds` of trees": (rounds) => train(table(), { ...LEARNING, learner: "trees", parameters: { rounds } }),
  "`steps` of a network": (steps) =>
    mitigate(table(), { ...LEARNING, group: "g", method: "lfr", parameters: { steps } }),
  "Rows to `explain`": rowsToExplain,
  "Rows to `explain`, with `changeable`": (rows) => rowsToExplain(rows, { changeable: ["x0"] }),
  "`predictions` to compare": (columns) =>
    compare(table({ rows: 20, columns }), { outcome: "y", groups: ["g"], predictions: names(columns) }),
};

for (const [what, call] of Object.entries(CALLS)) {
  test(`the product has the manual's limit: ${what}`, async () => {
    const most = STATED.get(what);
    assert.ok(most, "docs/limits.md has no such row");
    await assert.rejects(call(most + 1), ({ message }) => {
      assert.ok(
        message
          .match(/\d+(,\d{3})*/g)
          ?.map(toNumber)
          .includes(most),
        message,
      );
      return true;
    });
  });
}
