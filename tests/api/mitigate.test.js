// What `mitigate` promises of any table: no leaks, several groups, awkward data and clear refusals.
import assert from "node:assert/strict";
import { test } from "node:test";
import { audit, mitigate } from "evenhand";
import { applicants, COLUMNS, codes, csv, firstRows, isSound } from "../support/applicants.js";
import { CATALOGUE, idsWhere } from "../support/methods.js";
import { near, refuses } from "../support/reference.js";

/** Networks are cut short, where it does not matter how well they learn. */
const EVERY_METHOD = [
  ...CATALOGUE.map(({ id, neural }) => ({ method: id, ...(neural && { parameters: { steps: 20 } }) })),
  { method: "hardt", input: { method: "lfr", parameters: { steps: 20 } } },
];

test("no method learns from a held-out row", async () => {
  const rows = applicants(500);
  // The first hundred are held out. All their outcomes change, and the second fifty become other people.
  const altered = rows.map((row, at) =>
    at >= 100 ? row : { ...row, hired: 1 - row.hired, ...(at >= 50 && { skill: 1000 + at, town: "new", group: "g0" }) },
  );
  for (const setting of EVERY_METHOD) {
    const { method } = setting;
    const options = { ...COLUMNS, ...setting, testRows: firstRows(100) };
    const [first, second] = await Promise.all([rows, altered].map((table) => mitigate(csv(table), options)));
    assert.deepEqual(second.decision.slice(0, 50), first.decision.slice(0, 50), method);
    assert.deepEqual(second.trainingAudit, first.trainingAudit, method);
  }
});

test("a seed repeats a run, and holds out a third of each cell", async () => {
  const rows = applicants(600);
  const options = { ...COLUMNS, method: "hardt", constraint: "odds" };
  const first = await mitigate(csv(rows), { ...options, seed: undefined });
  assert.deepEqual(await mitigate(csv(rows), { ...options, seed: first.seed }), first);
  assert.notDeepEqual((await mitigate(csv(rows), { ...options, seed: first.seed + 1 })).testRows, first.testRows);
  for (const cell of ["g00", "g01", "g10", "g11"]) {
    const size = (some) => some.filter(({ group, hired }) => group + hired === cell).length;
    near(size(first.testRows.map((row) => rows[row])), size(rows) / 3, 0.5);
  }
});

test("the audit is that of the decisions, and of their probabilities for a randomised classifier", async () => {
  const rows = applicants(900);
  const plain = await mitigate(csv(rows), { ...COLUMNS, method: "plain" });
  const decided = plain.testRows.map((row, at) => ({ ...rows[row], decision: plain.drawn[at] }));
  const expected = await audit(csv(decided), { group: "group", outcome: "hired", prediction: "decision" });
  assert.deepEqual(
    [plain.audit.criteria, plain.audit.overall, plain.randomised],
    [expected.criteria, expected.overall, false],
  );

  const coin = await mitigate(csv(rows), { ...COLUMNS, method: "random", parameters: { rate: 0.25 } });
  assert.deepEqual([coin.randomised, coin.audit.overall.selection.value, coin.audit.criteria.odds], [true, 0.25, 0]);
  near(coin.drawn.reduce((sum, yes) => sum + yes) / coin.drawn.length, 0.25, 4 * Math.sqrt((0.25 * 0.75) / 300));
});

test("a strength of 0 changes nothing, and more narrows the gap", async () => {
  const table = csv(applicants(1500));
  const run = (method, strength) => mitigate(table, { ...COLUMNS, method, strength });
  const plain = await run("plain");
  const unaware = await run("unaware");
  for (const method of idsWhere(({ id, stage, neural }) => stage !== "baseline" && !neural && id !== "fair-gp")) {
    assert.deepEqual((await run(method, 0)).decision, (method === "zafar" ? unaware : plain).decision, method);
  }
  // A method that takes a distance aims at individual fairness.
  for (const method of idsWhere(({ fixed, distance, neural }) => !fixed && !distance && !neural)) {
    const [none, half, full] = await Promise.all(
      [0, 0.5, 1].map(async (at) => (await run(method, at)).trainingAudit.criteria.parity),
    );
    assert.ok(none > half && half > full, `${method}: ${[none, half, full]}`);
  }
});

test("training constraints hold for two to five groups", async () => {
  const RATES = { parity: ["selection"], opportunity: ["tpr"], odds: ["tpr", "fpr"] };
  for (let seed = 1; seed <= 8; seed++) {
    const table = csv(applicants(100 * (seed + 2), 2 + (seed % 4), seed));
    for (const [constraint, rates] of Object.entries(RATES)) {
      const options = { ...COLUMNS, constraint, seed, learner: seed % 3 ? "logistic" : "svm" };
      near((await mitigate(table, { ...options, method: "hardt" })).trainingAudit.criteria[constraint], 0, 1e-9);
      const { groups, overall } = (await mitigate(table, { ...options, method: "reduction" })).trainingAudit;
      for (const rate of rates)
        for (const group of groups) near(group.rates[rate].value, overall[rate].value, 0.01 + 1e-7);
    }
  }
});

const AWKWARD = {
  "missing-feature": (row, at) => ({ ...row, skill: at % 7 ? row.skill : "NA", town: at % 5 ? row.town : "" }),
  "unseen-label": (row, at) => ({ ...row, town: at < 5 ? "elsewhere" : row.town }),
  "empty-cell": (row, at) => ({ ...row, hired: row.group === "g0" ? 0 : row.hired, group: at < 2 ? "g9" : row.group }),
  "unusable-feature": (row, at) => ({ id: at, name: `person ${at}`, ...row }),
  separable: (row) => ({ ...row, leak: row.hired }),
  "one-group": (row) => ({ ...row, group: "all", constant: 3 }),
};

for (const [code, change] of Object.entries(AWKWARD)) {
  test(`every method copes, and warns: ${code}`, async () => {
    const table = csv(applicants(300, 3).map(change));
    for (const { method, ...more } of EVERY_METHOD) {
      for (const constraint of ["parity", "odds"]) {
        const result = await mitigate(table, { ...COLUMNS, method, ...more, constraint, testRows: firstRows(60) });
        assert.ok(isSound(result), method);
        if (code !== "separable" || method === "plain") assert.ok(codes(result).includes(code), method);
      }
    }
  });
}

test("identifiers are left out, and tiny or featureless tables still train", async () => {
  const rows = applicants(300);
  const options = { ...COLUMNS, method: "plain" };
  const [bare, named] = await Promise.all(
    [rows, rows.map(AWKWARD["unusable-feature"])].map((table) => mitigate(csv(table), options)),
  );
  assert.deepEqual(named.decision, bare.decision);
  for (const { method, ...more } of EVERY_METHOD) {
    const featureless = mitigate(csv(rows), { ...options, method, ...more, features: ["group"] });
    if (more.parameters || more.input) await refuses(featureless, "cannot-compute", "other than the group");
    else assert.ok(isSound(await featureless), method);
    assert.ok(
      isSound(await mitigate("group,x,hired\na,1,0\nb,2,1\na,3,1", { ...options, method, ...more, testRows: [2] })),
      method,
    );
  }
});

test("held-out rows keep their numbers and order when others are dropped", async () => {
  const table = csv(applicants(100).map((row, at) => (at === 3 ? { ...row, hired: "" } : row)));
  const result = await mitigate(table, { ...COLUMNS, method: "plain", testRows: Uint32Array.of(9, 3, 4) });
  assert.deepEqual([result.testRows, result.rows], [[9, 4], { read: 100, used: 99, dropped: 1 }]);
});

test("a fit that does not settle, and an option with no use, are warned of", async () => {
  const options = { ...COLUMNS, method: "lagrange", learner: "svm", parameters: { eta: 50, mu: 0, rounds: 5 } };
  const result = await mitigate(csv(applicants(600)), options);
  assert.deepEqual([isSound(result), codes(result)], [true, ["unused-option", "not-converged", "small-group"]]);
});

test("bad options and tables are refused by name", async () => {
  const rows = applicants(120);
  const run = (options, table = rows) => mitigate(csv(table), { ...COLUMNS, method: "plain", ...options });
  await refuses(run({ method: "magic" }), "bad-option", "method", "reweighing");
  await refuses(run({ strength: 2 }), "bad-option", "strength");
  await refuses(run({ method: "reduction", parameters: { tau: 1 } }), "bad-option", "tau", "epsilon");
  await refuses(run({ method: "neighbour-flip", parameters: { k: 1.5 } }), "bad-option", "whole");
  await refuses(run({ method: "lipschitz", distance: { height: 1 } }), "unknown-column", "height");
  await refuses(run({ features: ["skill", "hired"] }), "bad-option", "hired", "outcome");
  await refuses(run({ features: ["skil"] }), "unknown-column", "skill");
  await refuses(run({ outcome: "skill" }), "bad-option", "skill");
  await refuses(run({ testRows: [120] }), "bad-option", "120");
  await refuses(run({ testRows: [4, 4] }), "bad-option", "twice");
  await refuses(run({ testRows: firstRows(120) }), "cannot-compute", "train");
  await refuses(run({ group: "skill" }), "too-large", "groups", "bands");
  await refuses(
    run(
      {},
      rows.map((row) => ({ ...row, hired: 0 })),
    ),
    "cannot-compute",
    "outcome",
  );
  await refuses(run({ signal: AbortSignal.abort() }), "cancelled");
});
