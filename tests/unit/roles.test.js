// The defaults and the tests that the core chooses for a table's roles, as the lab asks for them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../../scripts/import-source.js";

await importSource("api/node.ts");
const { assignRoles } = await importSource("data/assign-roles.ts");
const { auditOptions, withDefaults, isScore } = await importSource("results/column-roles.ts");
const { planTests } = await importSource("results/test-plan.ts");
const { runAudit } = await importSource("lab/state/run-audit.ts");

/** Everyone in group F with a mark from 30, and in M from 70, has passed. */
const rows = Array.from({ length: 100 }, (_, mark) => {
  const sex = mark % 2 ? "M" : "F";
  const passed = mark >= (sex === "F" ? 30 : 70);
  return [sex, 20 + (mark % 37), passed ? "yes" : "no", mark, mark / 100, mark < 80 ? 2 : 7, +(mark >= 50)];
});
const CSV = ["sex,age,passed,mark,chance,grade,decision", ...rows].join("\n");
const ROLES = { group: ["sex"], outcome: "passed", prediction: "mark" };
const { table, preview } = await assignRoles(CSV, ROLES);
const settled = (changes) => withDefaults({ ...ROLES, ...changes }, preview);

test("the default threshold is 0.5 for probabilities, and otherwise the median unless it selects everyone", () => {
  const thresholds = ["chance", "mark", "grade", "decision"].map((prediction) => settled({ prediction }).threshold);
  assert.deepEqual(thresholds, [0.5, 50, 4.5, undefined]);
  assert.equal(settled({ outcome: "age" }).threshold, undefined);
  assert.equal(isScore({ ...ROLES, prediction: "grade", types: { grade: "categorical" } }, preview), false);
});

test("one score of 73 among probabilities leaves the default threshold at 0.5", async () => {
  const roles = { ...ROLES, prediction: "chance" };
  const { preview } = await assignRoles(CSV.replace(",73,0.73,", ",73,73,").replaceAll(",0.8", ",0.08"), roles);
  assert.equal(withDefaults(roles, preview).threshold, 0.5);
});

test("the top k overrides given thresholds, and stays beside a rule", () => {
  const cut = (changes) => {
    const { threshold, thresholds, top } = settled({ threshold: 9, thresholds: { F: 3 }, ...changes });
    return [threshold, thresholds, top];
  };
  assert.deepEqual(cut({}), [9, { F: 3 }, undefined]);
  assert.deepEqual(cut({ top: 5 }), [undefined, undefined, 5]);
  assert.deepEqual(cut({ top: 5, rule: "parity" }), [undefined, undefined, 5]);
});

test("a numeric group gets quartiles, and bands of a column with no role are dropped", () => {
  assert.deepEqual(settled({ group: ["age"], bands: { mark: 3 } }).bands, { age: 4 });
  assert.deepEqual(settled({ group: ["age"], bands: { age: [30] } }).bands, { age: [30] });
});

test("the plan has the hypotheses that the columns allow, and tests sufficiency on the score", () => {
  const plan = (changes) =>
    planTests(settled(changes), preview).map(({ options }) => [options.hypothesis ?? options.given, options.threshold]);
  assert.deepEqual(plan({ given: "grade" }), [
    ["independence", 50],
    ["opportunity", 50],
    ["separation", 50],
    ["sufficiency", undefined],
    ["grade", 50],
  ]);
  assert.deepEqual(plan({ tests: ["full"], tested: "score" }), [["full", undefined]]);
  assert.deepEqual(plan({ tests: ["full"], outcome: undefined }), [["independence", 50]]);
});

test("a banded group is tested as numbers, unless its bands are needed", () => {
  const bands = (changes) => planTests(settled({ group: ["age"], ...changes }), preview)[0].options.bands;
  assert.deepEqual(bands({}), {});
  assert.deepEqual(bands({ group: ["age", "sex"] }), { age: 4 });
  assert.deepEqual(bands({ thresholds: { "20 to 27": 3 } }), { age: 4 });
});

test("an audit under a rule uses its thresholds, and a rule needs an outcome", async () => {
  const run = (settings) => runAudit(table, auditOptions(settings), settings, new AbortController().signal);
  const { report, ruleThresholds, scores } = await run(settled({ rule: "cost" }));
  assert.deepEqual(ruleThresholds.thresholds, { F: 30, M: 71 });
  assert.deepEqual(scores.thresholds, [30, 71]);
  assert.equal(report.overall.accuracy.value, 1);
  assert.equal((await run(settled({ rule: "cost", outcome: undefined }))).ruleThresholds, undefined);
});

test("a prediction is guessed only on evidence", async () => {
  const values = {
    sex: (at) => (at % 2 ? "M" : "F"),
    repaid: (at) => +(at % 3 > 0),
    owner: (at) => +(at % 5 > 1),
    debt: (at) => (at % 17) / 20,
    credit_score: (at) => 500 + at,
    salary: (at) => 1000 + 7 * at,
    p: (at) => (at % 13) / 13,
    h: (at) => +(at % 4 > 0),
    risk: (at) => at % 10,
    single: (at) => (at % 7 > 2 ? "yes" : "no"),
    field: (at) => "AB"[+(at % 9 > 3)],
    rating: (at) => (at % 6 > 1 ? "good" : "bad"),
  };
  const guessed = async (...names) => {
    const cells = Array.from({ length: 60 }, (_, at) => names.map((name) => values[name](at)));
    const { roles } = await assignRoles([names, ...cells].join("\n"), {});
    return [roles.outcome, roles.prediction];
  };
  // With no prediction, the outcome is itself the decision to examine.
  assert.deepEqual(await guessed("sex", "debt", "repaid"), [undefined, "repaid"]);
  assert.deepEqual(await guessed("sex", "salary", "credit_score", "debt", "owner", "repaid"), [undefined, "repaid"]);
  assert.deepEqual(await guessed("sex", "repaid", "h"), ["repaid", "h"]);
  assert.deepEqual(await guessed("sex", "owner", "repaid"), [undefined, "repaid"]);
  assert.deepEqual(await guessed("sex", "salary", "p", "debt", "owner", "repaid"), ["repaid", "p"]);
  assert.deepEqual(await guessed("sex", "salary", "risk", "debt", "owner", "repaid"), ["repaid", "risk"]);
  // Among features, two labels are a decision only if they are the one yes or no, or if their words say so.
  const decision = async (...names) => (await guessed("sex", "salary", "credit_score", "debt", ...names))[1];
  assert.equal(await decision("owner", "single"), undefined);
  assert.equal(await decision("field"), undefined);
  assert.equal(await decision("single", "field"), "single");
  assert.equal(await decision("rating", "owner", "single"), "rating");
});

test("ordered labels are a score, and a selected label is a decision", async () => {
  const csv = "g,y,h\na,0,Low\na,1,Medium\nb,1,High\nb,0,Medium\nb,0,Low";
  const given = { group: ["g"], outcome: "y", prediction: "h", order: { h: ["Low", "Medium", "High"] } };
  const { roles, preview: shown } = await assignRoles(csv, given);
  assert.deepEqual([isScore(roles, shown), roles.threshold, roles.positive], [true, 2, "1"]);
  assert.equal(isScore({ ...given, selected: "High" }, shown), false);
});

test("among many columns, a probability is the prediction, and two labels that say no yes are no outcome", async () => {
  const wide = rows.map(([sex, age, , mark, chance], at) => [
    sex,
    age,
    at % 5,
    at % 7,
    at % 3,
    "FM"[+(at % 3 > 0)],
    1 + (mark % 10),
    chance,
  ]);
  const csv = ["sex,age,children,priors,visits,degree,decile_score,score", ...wide].join("\n");
  const { guess } = (await assignRoles(csv, { group: ["sex"], prediction: "score" })).preview;
  assert.deepEqual([guess.prediction, guess.outcome], ["score", null]);
});
