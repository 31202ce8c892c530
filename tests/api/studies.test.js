// The permutation test on real studies: controls, clusters, weights, and the warnings about them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { audit, mitigate, permutationTest, simulate } from "evenhand";
import { generator } from "../support/random.js";
import { bundled, near, refuses, sum } from "../support/reference.js";
import { csvOf } from "../support/tables.js";

const ROWS = 600;
const draws = await Promise.all(
  [1, 2].map((seed) => simulate({ rows: ROWS, outcomeToGroup: 0, outcomeToPrediction: 0, seed })),
);
const noises = draws.flatMap(({ outcome, group, prediction }) => [outcome, group, prediction]);
/** `person` gets six independent normals and the row's position. */
const people = (person) =>
  Array.from({ length: ROWS }, (_, at) =>
    person(
      noises.map((noise) => noise[at]),
      at,
    ),
  );
const run = (rows, options) =>
  permutationTest(typeof rows === "string" ? rows : csvOf(rows), {
    group: "c",
    prediction: "h",
    hypothesis: "independence",
    seed: 1,
    permutations: 199,
    ...options,
  });
const placed = ({ warnings }) => warnings.map(({ code, option, column }) => [code, option ?? null, column ?? null]);

const confounded = people(([z1, z2, e1, e2, e3], at) => ({
  id: at,
  z1,
  z2,
  c: z1 * z2 + e1 > 0 ? "b" : "a",
  h: 2 * z1 * z2 + e2,
  w: Math.exp(e3 / 2),
}));

test("a gap that an interaction of two controls makes vanishes under them", async () => {
  const raw = await run(confounded);
  const held = await run(confounded, { controls: ["z1", "z2"] });
  assert.ok(raw.p === 1 / 200 && raw.effect.gap.low > 1);
  assert.ok(held.effect.gap.low < 0 && held.effect.gap.high > 0 && held.effect.gap.high < 0.5);
  assert.deepEqual([held.sampler, held.columns.controls, held.warnings], ["swap", ["z1", "z2"], []]);
});

test("a gap that a curve in one control makes vanishes, even among so many that their products fill the fit", async () => {
  const controls = Array.from({ length: 40 }, (_, at) => `z${at}`);
  const random = generator(7919);
  const rows = Array.from({ length: 4000 }, () => {
    const values = Object.fromEntries(controls.map((name) => [name, 2 * random() - 1]));
    const chance = 0.1 + 0.8 * Math.abs(values.z7);
    return { ...values, c: random() < chance ? "b" : "a", h: +(random() < chance) };
  });
  assert.equal((await run(rows)).p, 1 / 200);
  const held = await run(rows, { controls });
  assert.deepEqual([held.p > 0.01, held.warnings], [true, []]);
});

test("well-filled cells are shuffled exactly, as one column of their combinations is", async () => {
  const rows = people(([a, b, e1, e2]) => {
    const [k1, k2] = [a > 0 ? "p" : "q", b > 0 ? "r" : "s"];
    return { k1, k2, both: k1 + k2, c: a * b + e1 > 0 ? "b" : "a", h: a * b + e2 };
  });
  const [two, one] = await Promise.all([["k1", "k2"], "both"].map((controls) => run(rows, { controls })));
  assert.equal(two.sampler, "exact");
  near(two.statistic, one.statistic);
  near(two.effect.gap.value, one.effect.gap.value);
});

test("the interval of two means is Welch's", async () => {
  const rows = people(([a, e]) => ({ c: a > 1 ? "b" : "a", h: a > 1 ? 3 * e : e }));
  const [first, second] = ["a", "b"].map((label) => {
    const values = rows.filter(({ c }) => c === label).map(({ h }) => h);
    const mean = sum(values) / values.length;
    return { mean, variance: sum(values.map((h) => (h - mean) ** 2)) / (values.length - 1) / values.length };
  });
  const { value, high } = (await run(rows)).effect.gap;
  near(value, second.mean - first.mean);
  near((high - value) / Math.sqrt(first.variance + second.variance), 1.99, 0.04);
});

test("weights give the weighted gap, whatever their unit, and add no people", async () => {
  const mean = (label) => {
    const own = confounded.filter(({ c }) => c === label);
    return sum(own.map(({ w, h }) => w * h)) / sum(own.map(({ w }) => w));
  };
  const result = await run(confounded, { weight: "w" });
  near(result.effect.gap.value, mean("b") - mean("a"));
  assert.deepEqual([result.sampler, result.n, result.r2.expected], ["signs", ROWS, null]);
  const larger = confounded.map((row) => ({ ...row, w: 1000 * row.w }));
  near((await run(larger, { weight: "w" })).statistic, result.statistic);
});

test("copies of a person's row add nothing once the cluster is named, and are warned of until then", async () => {
  const once = people(([a, e], id) => ({ id, c: a > 0 ? "b" : "a", h: e }));
  const visits = [1, 2, 3].flatMap((visit) => once.map((row) => ({ ...row, visit })));
  const [single, clustered] = await Promise.all([once, visits].map((rows) => run(rows, { cluster: "id" })));
  assert.deepEqual([clustered.p, clustered.clusters, clustered.warnings], [single.p, ROWS, []]);
  near(clustered.effect.gap.high, single.effect.gap.high, 1e-3);
  assert.deepEqual((await run(visits, { cluster: "id", threads: 2 })).null, clustered.null);
  assert.deepEqual(placed(await run(visits)), [["unnamed-cluster", "cluster", "id"]]);
  const [pasted] = (await run([...once, ...once])).warnings;
  assert.deepEqual([pasted.code, pasted.line], ["repeated-rows", ROWS + 2]);
  const audited = (rows, options) => audit(csvOf(rows), { group: "c", prediction: "h", threshold: 0, ...options });
  assert.deepEqual(placed(await audited(visits)), [["unnamed-cluster", "cluster", "id"]]);
  assert.deepEqual(placed(await audited(visits, { cluster: "id" })), []);
});

test("a bend in a numeric group is found, and said to be one", async () => {
  const result = await run(people(([z, e]) => ({ c: 45 + 10 * z, h: e - 0.3 * z * z })));
  assert.deepEqual([result.p, result.effect.curved], [1 / 200, true]);
});

test("each warning names its column and the way out", async () => {
  const banded = await run(confounded, { controls: "z1", bands: { z1: 4 } });
  assert.deepEqual(placed(banded), [["banded-condition", "asIs", "z1"]]);
  const schools = people(([, e1, e2], at) => {
    const own = noises[0][at % 150];
    return { x: at % 150, school: at % 150, tens: at % 10, c: own + e1 > 0 ? "b" : "a", h: own + e2 };
  });
  const separation = { hypothesis: "separation" };
  assert.deepEqual(placed(await run(schools, { ...separation, given: "x" })), [["read-as-labels", "types", "x"]]);
  assert.equal((await run(schools, { ...separation, given: "school" })).sampler, "exact");
  assert.deepEqual(placed(await run(schools, { cluster: "tens" })), [["few-clusters", "cluster", "tens"]]);
  const [wild] = (await run(confounded.with(7, { ...confounded[7], h: 9999 }))).warnings;
  assert.deepEqual([wild.code, wild.column, wild.line], ["wild-value", "h", 9]);
});

test("the bundled tables carry none of these warnings", async () => {
  for (const [file, options] of [
    ["adult_predictions.csv", { group: "sex", outcome: "income", prediction: "score", positive: ">50K" }],
    ["adult.csv", { group: "sex", prediction: "income", hypothesis: "independence" }],
    ["law.csv", { group: "sex", outcome: "zfya", prediction: "lsat" }],
    ["law_predictions.csv", { group: "sex", outcome: "zfya", prediction: "predicted" }],
    ["berkeley.csv", { group: "gender", prediction: "admit", given: "dept", count: "count" }],
  ]) {
    assert.deepEqual((await permutationTest(bundled(file), { ...options, permutations: 1 })).warnings, [], file);
  }
});

test("bad input is refused by the option's name", async () => {
  const rows = confounded.map((row) => ({ ...row, same: 1, twin: row.c === "a", name: `n${row.id}` }));
  await refuses(run(rows.with(3, { ...rows[3], w: -1 }), { weight: "w" }), "bad-value", "weight", "line 5");
  await refuses(run(rows, { cluster: "same" }), "cannot-compute", "cluster");
  await refuses(run(rows, { cluster: "twin" }), "cannot-compute", "cluster");
  for (const controls of ["c", "twin", "h"]) await refuses(run(rows, { controls }), "bad-option", "controls");
  await refuses(run(rows, { controls: ["z1", "name"] }), "cannot-compute", "controls", "terms");
  await refuses(run(rows, { controls: ["z1", "z2"], statistic: "r2" }), "bad-option", "statistic", "controls");
  await refuses(run(rows, { controls: ["z1", "z2"], model: "gam" }), "bad-option", "model");
  await refuses(run(rows, { weight: "w", sampler: "swap" }), "bad-option", "sampler", "weight");
  for (const option of ["controls", "weight"]) {
    const training = { group: "c", outcome: "twin", method: "hardt", [option]: "w" };
    await refuses(mitigate(csvOf(rows), training), "bad-option", option);
  }
});
