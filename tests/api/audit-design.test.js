// The audit with controls, clusters and weights. `TABLES=1000` makes the simulations larger.
import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "evenhand";
import { codes, csv } from "../support/applicants.js";
import { evenhand } from "../support/command.js";
import { head, near, needsOutside, outside, reference, refuses } from "../support/reference.js";
import { generator, STUDIES } from "../support/studies.js";

const TABLES = Number(process.env.TABLES ?? 100);
const COLUMNS = { group: "g", prediction: "p", reference: "0" };
const named = ({ groups }, name) => groups.find((group) => group.name === name);
const width = ({ low, high }) => high - low;

const COMPAS = "shared/data/compas.csv";

test("COMPAS has the least-squares gap with ProPublica's filter and controls", needsOutside(COMPAS), async () => {
  const [header, ...lines] = outside(COMPAS).toString().trim().split(/\r?\n/);
  const days = header.split(",").indexOf("days_b_screening_arrest");
  const kept = lines.filter((line) => Math.abs(Number.parseFloat(line.split(",")[days])) <= 30);
  const result = await audit([header, ...kept].join("\n"), {
    group: "race",
    outcome: "two_year_recid",
    prediction: "decile_score",
    threshold: 5,
    reference: "Caucasian",
    controls: ["sex", "age_cat", "priors_count", "c_charge_degree", "two_year_recid"],
  });
  const { selection } = named(result, "African-American").adjusted;
  near(selection.value, reference("course.json").propublica.adjusted_gap);
  assert.ok(selection.clear);
  assert.ok(!codes(result).includes("no-overlap") && !codes(result).includes("poor-fit"));
});

test("a control of labels gives the mean of its cells' gaps, weighted as least squares weights them", async () => {
  const table = "g,p,k,n\n1,1,a,60\n1,0,a,20\n0,1,a,10\n0,0,a,10\n1,1,b,10\n1,0,b,20\n0,1,b,20\n0,0,b,50";
  const options = { ...COLUMNS, count: "n" };
  const raw = await audit(table, options);
  const result = await audit(table, { ...options, controls: ["k"] });
  const [a, b] = [(80 * 20) / 100, (30 * 70) / 100];
  near(named(result, "1").adjusted.selection.value, (a * (60 / 80 - 0.5) + b * (10 / 30 - 20 / 70)) / (a + b));
  assert.deepEqual(named(result, "1").gaps, named(raw, "1").gaps);
  assert.ok(!raw.study && !named(raw, "1").adjusted && !named(result, "0").adjusted);
});

test("holding the outcome equal leaves the gaps in TPR and FPR as they are", async () => {
  const rows = STUDIES.survey.rows(generator(1));
  const { gaps, adjusted } = named(await audit(csv(rows), { ...STUDIES.survey.options, controls: ["y"] }), "1");
  near(adjusted.tpr.value, gaps.tpr.value);
  near(adjusted.fpr.value, gaps.fpr.value);
});

test("a real gap in residuals is found under controls", async () => {
  const random = generator(1);
  const rows = STUDIES.product.rows(random).map((row) => {
    const y = 50 + random.normal();
    return { ...row, y, p: y + 10 * (row.z1 * row.z2 + 0.5 * row.g + random.normal()) };
  });
  const { residual } = named(await audit(csv(rows), { ...STUDIES.product.options, outcome: "y" }), "1").adjusted;
  assert.ok(residual.clear && residual.low < 5 && residual.high > 5, JSON.stringify(residual));
});

test("controls that leave nothing to compare are refused or warned of", async () => {
  const rows = STUDIES.linear.rows(generator(1)).map((row, at) => ({
    ...row,
    twin: row.g ? "x" : "y",
    name: `n${at}`,
    town: `t${row.g}${at % 3}`,
    apart: row.z1 + 4 * row.g,
  }));
  const using = (control) => audit(csv(rows), { ...COLUMNS, controls: [control] });
  await refuses(using("g"), "bad-option", "controls");
  await refuses(using("twin"), "bad-option", "twin", "same as the group");
  await refuses(using("name"), "cannot-compute", "name", "too many");
  const nested = await using("town");
  assert.deepEqual([named(nested, "1").adjusted.selection, codes(nested)], [null, ["no-overlap"]]);
  assert.deepEqual(codes(await using("apart")), ["no-overlap"]);
});

test("weights give the values that counts do, but add no people", async () => {
  const random = generator(2);
  const table = csv(
    STUDIES.survey.rows(random).map((row) => ({
      ...row,
      score: (row.y + 2 * random.uniform()) / 3,
      mark: random.normal(),
      kind: "abc"[row.y + row.p],
    })),
  );
  const values = ({ groups, overall, hgr }) => [
    hgr,
    overall.selection?.value,
    ...groups.flatMap(({ rates, auc, brier, amounts, classes }) => [
      ...[auc, brier, amounts?.rmse, amounts?.residualGap.value],
      ...[...Object.values(rates), ...(classes ?? []).map(({ selection }) => selection)].map((rate) => rate?.value),
    ]),
  ];
  for (const roles of [
    { outcome: "y", prediction: "score" },
    { outcome: "mark", prediction: "score" },
    { prediction: "kind", positive: "a" },
  ]) {
    const weighted = await audit(table, { ...COLUMNS, ...roles, weight: "w" });
    const counted = values(await audit(table, { ...COLUMNS, ...roles, count: "w" }));
    for (const [at, value] of values(weighted).entries()) near(value ?? null, counted[at] ?? null, 1e-9);
    assert.equal(weighted.groups[0].n + weighted.groups[1].n, 1000);
  }
});

test("a weighted rate has Wilson's interval at Kish's effective size", async () => {
  // (100·1 + 100·3)² / (100·1 + 100·9) = 160 people.
  const weighted = "g,p,w,n\n0,1,1,25\n0,0,1,75\n0,1,3,25\n0,0,3,75";
  const [own] = (await audit(weighted, { ...COLUMNS, weight: "w", count: "n" })).groups;
  const [plain] = (await audit("g,p,n\n0,1,40\n0,0,120", { ...COLUMNS, count: "n" })).groups;
  for (const end of ["value", "low", "high"]) near(own.rates.selection[end], plain.rates.selection[end]);
});

test("copies of a row add nothing once their cluster is named", async () => {
  const rows = STUDIES.linear.rows(generator(3)).map((row, id) => ({ ...row, id }));
  const options = { ...COLUMNS, controls: ["k"] };
  const once = named(await audit(csv(rows), options), "1");
  const copied = named(await audit(csv([rows, rows, rows, rows].flat()), { ...options, cluster: "id" }), "1");
  const estimates = ({ rates, gaps, ratios, adjusted }) => [rates, gaps, ratios, adjusted].map((of) => of.selection);
  for (const [at, estimate] of estimates(copied).entries()) near(width(estimate) / width(estimates(once)[at]), 1, 0.01);
});

test("a cluster for each group shows nothing, and says so", async () => {
  const table = "g,p,site,n\n0,1,a,400\n0,0,a,100\n1,1,b,100\n1,0,b,400";
  const result = await audit(table, { ...COLUMNS, count: "n", cluster: "site" });
  const { gaps, impactRatio } = named(result, "1");
  assert.deepEqual([gaps.selection.clear, impactRatio.clear, codes(result)], [false, false, ["small-group"]]);
});

for (const [name, { rows, options, gap, rate, truth }] of Object.entries(STUDIES)) {
  test(`intervals cover and false gaps are rare: ${name}`, async (context) => {
    const random = generator(1);
    const faults = { gap: 0, rate: 0, clear: 0, warned: 0 };
    const misses = ({ low, high }, value) => Number(low > value || high < value);
    for (let table = 0; table < TABLES; table++) {
      const result = await audit(csv(rows(random)), options);
      const group = named(result, "1");
      faults.gap += misses(gap(group), 0);
      faults.rate += rate ? misses(rate(group), truth) : 0;
      faults.clear += Number(gap(group).clear);
      faults.warned += Number(result.warnings.length > 0);
    }
    context.diagnostic(`Of ${TABLES}: ${JSON.stringify(faults)}`);
    const most = TABLES * 0.05 + 3 * Math.sqrt(TABLES * 0.05 * 0.95);
    assert.ok(Math.max(faults.gap, faults.rate, faults.clear) <= most, JSON.stringify(faults));
    if (name !== "few clusters") assert.ok(faults.warned <= TABLES / 10, JSON.stringify(faults));
  });
}

test("the command says what was adjusted, weighted and clustered", () => {
  const table = head("adult.csv", 600);
  const roles = ["--group", "sex", "--prediction", "income", "--positive", ">50K"];
  const design = ["--controls", "race", "--weight", "age", "--cluster", "occupation"];
  const { stdout, stderr } = evenhand(["audit", "-", ...roles, ...design], table);
  assert.match(stdout, /raw and adjusted for “race”.*weighted by “age”, clustered by “occupation”/, stderr);
  assert.match(stdout, /Adjusted gaps: These gaps control for “race”/);
  assert.match(stdout, /Study design: .*weighted by “age”.*clusters of “occupation”/);
});
