import assert from "node:assert/strict";
import { test } from "node:test";
import { admissions, audit } from "evenhand";
import { codes } from "../support/applicants.js";
import { bundled, near, refuses } from "../support/reference.js";

const COLUMNS = { group: "g", outcome: "o", prediction: "p" };

test("COMPAS has ProPublica's published error rates", async () => {
  const options = {
    group: "race",
    outcome: "two_year_recid",
    prediction: "decile_score",
    count: "count",
    threshold: 5,
    reference: "caucasian",
  };
  const { groups, reference } = await audit(bundled("compas_counts.csv"), options);
  const [black, white] = ["African-American", "Caucasian"].map((name) => groups.find((group) => group.name === name));
  assert.equal(reference, "Caucasian");
  near(black.rates.fpr.value, 0.4485, 5e-5);
  near(white.rates.fpr.value, 0.2345, 5e-5);
  near(black.rates.fnr.value, 0.2799, 5e-5);
  near(white.rates.fnr.value, 0.4772, 5e-5);
  near(black.rates.tnr.value, 1 - 0.4485, 5e-5);
  near(black.gaps.balancedAccuracy.value, (0.4772 + 0.2345 - 0.2799 - 0.4485) / 2, 1e-4);
  near(black.gaps.fnr.low, -black.gaps.tpr.high);
  assert.deepEqual(
    ["fnr", "tnr", "balancedAccuracy"].map((rate) => black.gaps[rate].clear),
    [true, true, false],
  );
  assert.deepEqual(
    [black.brier, white.gaps.fpr, white.ratios.fpr],
    [null, { value: 0, low: 0, high: 0, clear: false }, { value: 1, low: 1, high: 1 }],
  );
});

test("the four-fifths rule is met at exactly four fifths of the highest rate", async () => {
  const csv = "g,p,n\nref,1,49\nref,0,62\nat,1,40\nat,0,61\nunder,1,39\nunder,0,62\ntop,1,50\ntop,0,51\nnone,0,5";
  const { groups, criteria } = await audit(csv, { group: "g", prediction: "p", count: "n" });
  assert.deepEqual(
    groups.map(({ fourFifths }) => fourFifths),
    [true, true, false, true, false],
  );
  assert.deepEqual(
    [groups[0].tp, groups[0].rates.tpr, criteria.odds, groups[4].ratios.selection.low],
    [null, null, null, 0],
  );
});

test("a numeric group is cut into bands, at values or by size", async () => {
  const csv = `age,p\n${Array.from({ length: 40 }, (_, at) => `${59 - at},${at % 2}`).join("\n")}`;
  const sizes = async (age) =>
    (await audit(csv, { group: "age", prediction: "p", bands: { age } })).groups.map(({ name, n }) => [name, n]);
  assert.deepEqual(await sizes([45, 25]), [
    ["age < 25", 5],
    ["25 ≤ age < 45", 20],
    ["age ≥ 45", 15],
  ]);
  assert.deepEqual(await sizes(2), [
    ["age < 40", 20],
    ["age ≥ 40", 20],
  ]);
});

test("each group can have a threshold of its own", async () => {
  const csv = "g,o,p\na,1,0.6\na,0,0.4\nb,1,0.6\nb,0,0.4";
  const { groups } = await audit(csv, { ...COLUMNS, thresholds: { B: 0.3 } });
  assert.deepEqual(
    groups.map(({ threshold, fp }) => [threshold, fp]),
    [
      [0.5, 0],
      [0.3, 1],
    ],
  );
  await refuses(audit(csv, { ...COLUMNS, thresholds: { c: 0.3 } }), "unknown-label", "“c”", "“a”");
});

test("several classes are each set against the rest", async () => {
  const csv = "g,o,p\na,low,low\na,mid,high\na,high,high\na,high,low\nb,mid,mid";
  await refuses(audit(csv, COLUMNS), "positive-needed", "low", "mid", "high");
  const report = await audit(csv, { ...COLUMNS, positive: "high" });
  const [{ tp, fn, fp, tn, classes }] = report.groups;
  assert.deepEqual([tp, fn, fp, tn], [1, 1, 1, 1]);
  assert.deepEqual(
    classes.map(({ label, selection, tpr, ppv }) => [label, selection.value, tpr.value, ppv?.value]),
    [
      ["low", 0.5, 1, 0.5],
      ["mid", 0, 0, undefined],
      ["high", 0.5, 0.5, 0.5],
    ],
  );
  assert.ok(codes(report).includes("several-classes"));
  const coded = await audit(csv.replaceAll("low", "0").replaceAll("mid", "1").replaceAll("high", "2"), {
    ...COLUMNS,
    positive: 2,
  });
  assert.deepEqual(coded.groups[0].rates, report.groups[0].rates);
});

test("a numeric outcome gets errors and residuals, with SciPy's interval", async () => {
  const report = await audit("g,o,p\na,10,11\na,12.5,10.5\na,3,3.5\na,0,3\na,1,3.5\nb,4,4\nb,5,5\nc,1,2", COLUMNS);
  const [a, b, c] = report.groups.map(({ amounts }) => amounts);
  for (const [at, expected] of [1, -1.444218, 3.444218].entries()) near(Object.values(a.residual)[at], expected);
  near(a.mae.value, 1.8);
  near(a.rmse, Math.sqrt(20.5 / 5));
  assert.deepEqual(
    [b.residual, b.residualGap.value, c.residual, c.rmse, report.criteria.parity],
    [{ value: 0, low: 0, high: 0 }, -1, null, 1, null],
  );
});

test("small groups are warned of by name", async () => {
  const csv = "g,o,p,n\nbig,1,1,40\nbig,0,0,40\nfew positives,1,1,29\nfew positives,0,0,400";
  const { warnings } = await audit(csv, { ...COLUMNS, count: "n" });
  assert.match(warnings[0].message, /people: “few positives” \(29 with a positive outcome\)\./);
});

test("bad options are named", async () => {
  const csv = "g,o,p\na,1,1\nb,0,0";
  await refuses(audit(csv, { ...COLUMNS, treshold: 0.5 }), "bad-option", "treshold");
  await refuses(audit(csv, { ...COLUMNS, threshold: Number.NaN }), "bad-option", "threshold");
  await refuses(audit(csv, { ...COLUMNS, types: { o: "text" } }), "bad-option", "types", "categorical");
  await refuses(audit(csv, { ...COLUMNS, types: { z: "numeric" } }), "unknown-column", "z");
  await refuses(audit(csv, { outcome: "o", prediction: "p" }), "bad-option", "group", "required");
  await refuses(audit(42, COLUMNS), "bad-option", "table");
  await refuses(admissions({ capacity: 50 }), "bad-option", "capacity");
  await refuses(admissions({ groups: [{ name: "a", applicants: 1, qualified: 1, extra: 1 }] }), "bad-option", "extra");
});

test("exact equal opportunity admits 494000/89 women", async () => {
  const [women, men] = (await admissions({ policy: "opportunity" })).groups;
  near(women.tp + women.fp, 494_000 / 89);
  near(men.rates.tpr, 76 / 89, 1e-12);
});

test("every policy fills the places and meets its own criterion, extremes included", async () => {
  const shares = [0, 0.3, 0.85, 1];
  for (let at = 0; at < 4 ** 4; at++) {
    const [qualified, graduateIfQualified, graduateOtherwise, capacity] = [0, 2, 4, 6].map(
      (shift) => shares[(at >> shift) & 3],
    );
    const groups = [
      { name: "a", applicants: 700, qualified },
      { name: "b", applicants: 200, qualified: 0.5 },
      { name: "c", applicants: 100, qualified: 0.1 },
    ];
    for (const policy of ["qualified-first", "parity", "opportunity"]) {
      const result = await admissions({ groups, graduateIfQualified, graduateOtherwise, capacity, policy });
      near(
        result.groups.reduce((sum, { tp, fp }) => sum + tp + fp, 0),
        1000 * capacity,
      );
      assert.ok(result.groups.every(({ tp, fn, fp, tn }) => Math.min(tp, fn, fp, tn) >= 0));
      near(result.criteria[policy] ?? 0, 0, 1e-9, `${policy} in case ${at}`);
    }
  }
});
