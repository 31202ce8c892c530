// Mitigation for a rare outcome, or top k selection; with trees; and after another method.
import assert from "node:assert/strict";
import { test } from "node:test";
import { mitigate, readTable } from "evenhand";
import { applicants, COLUMNS, codes, csv } from "../support/applicants.js";
import { CATALOGUE } from "../support/methods.js";
import { bundled, near, reference, refuses, sum } from "../support/reference.js";

const { readmissions: EXPECTED } = reference("course.json");
const stays = await readTable(bundled("readmissions.csv"));
const READMITTED = {
  group: "race",
  outcome: "readmitted",
  features: stays.columns.map(({ name }) => name).filter((name) => !["patient", "readmitted"].includes(name)),
  testRows: Array.from({ length: Math.ceil(stays.rows / 3) }, (_, at) => 3 * at),
  seed: 1,
};
const TABLE = await readTable(csv(applicants(3000)));

test("a rare outcome is warned of, and balanced costs find it", async () => {
  for (const method of ["plain", "hardt", "reduction"]) {
    assert.ok(codes(await mitigate(stays, { ...READMITTED, method })).includes("trivial-classifier"), method);
    const balanced = await mitigate(stays, {
      ...READMITTED,
      method,
      constraint: method === "plain" ? undefined : "opportunity",
      missCost: "balanced",
    });
    near(balanced.audit.overall.balancedAccuracy.value, EXPECTED.balanced_accuracy, 0.02, method);
    assert.ok(!codes(balanced).includes("trivial-classifier"), method);
  }
});

test("a cost cuts the chances where Bayes's rule does", async () => {
  const { score, decision } = await mitigate(TABLE, { ...COLUMNS, method: "plain", missCost: 4 });
  assert.deepEqual(
    decision,
    score.map((chance) => Number(chance >= 1 / 5)),
  );
});

for (const { id: method, learner, unscored, unranked } of CATALOGUE.filter(({ neural }) => !neural)) {
  test(`${method} honours a cost, top k, post-processing and trees, or refuses them by name`, async () => {
    const run = (options) => mitigate(TABLE, { ...COLUMNS, method, ...options });
    const plain = await run({});
    assert.equal(plain.score === null, unscored);
    assert.equal(codes(plain).includes("trivial-classifier"), method === "majority");
    if (method !== "random") assert.ok(sum((await run({ missCost: 6 })).decision) > sum(plain.decision) + 100);
    if (unranked) await refuses(run({ top: 150 }), "bad-option", "“top”");
    else {
      const { decision, drawn } = await run({ top: 150 });
      near(sum(decision), 150, 1e-6);
      assert.equal(sum(drawn), 150);
    }
    if (unscored) await refuses(run({ postProcess: "odds" }), "bad-option", "“postProcess”");
    else near((await run({ postProcess: "odds" })).trainingAudit.criteria.odds, 0, 1e-6);
    if (learner) {
      const trees = await run({ learner: "trees" });
      assert.ok(trees.audit.overall.accuracy.value > 0.72);
      assert.notDeepEqual(trees.decision, plain.decision);
    }
  });
}

test("recall is equal under top k selection", async () => {
  const options = { ...COLUMNS, top: 0.2 };
  const plain = await mitigate(TABLE, { ...options, method: "plain" });
  const equal = await mitigate(TABLE, { ...options, method: "hardt", constraint: "opportunity" });
  near(equal.trainingAudit.criteria.opportunity, 0, 1e-6);
  near(equal.audit.overall.selection.value, 0.2, 1e-3);
  assert.ok(plain.audit.criteria.opportunity > 0.2 && equal.audit.criteria.opportunity < 0.1);
  assert.deepEqual(
    (await mitigate(TABLE, { ...options, method: "plain", postProcess: "opportunity" })).decision,
    equal.decision,
  );
  await refuses(mitigate(TABLE, { ...options, method: "plain", missCost: 2 }), "bad-option", "one or the other");
});

test("reweighing gives its weights, under which the base rates are one", async () => {
  const people = applicants(3000);
  const { weights, testRows } = await mitigate(TABLE, { ...COLUMNS, method: "reweighing" });
  const trained = weights.trainingRows.map((row) => people[row]);
  const share = (isIn) => trained.filter(isIn).length / trained.length;
  assert.equal(new Set([...weights.trainingRows, ...testRows]).size, 3000);
  for (const { name, positive, weightedBaseRate } of weights.groups) {
    const [own, hired] = [({ group }) => group === name, ({ hired }) => hired];
    near(positive, (share(own) * share(hired)) / share((row) => own(row) && hired(row)));
    near(weights.values[trained.findIndex((row) => own(row) && hired(row))], positive);
    near(weightedBaseRate, share(hired));
  }
});
