import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { permutationTest, simulate } from "evenhand";
import { root } from "../../scripts/shell.js";
import { codes } from "../support/applicants.js";
import { near, refuses, sum } from "../support/reference.js";

const COLUMNS = { group: "group", outcome: "outcome", prediction: "prediction" };
const run = (csv, options) => permutationTest(csv, { ...COLUMNS, seed: 1, permutations: 200, ...options });
const table = (outcome, group, prediction) =>
  `outcome,group,prediction\n${Array.from(outcome, (y, at) => `${y},${group[at]},${prediction[at]}`).join("\n")}`;
function centred(values) {
  const mean = sum(values) / values.length;
  return Array.from(values, (value) => value - mean);
}
const dot = (first, second) => sum(first.map((value, at) => value * second[at]));
const correlation = (first, second) =>
  dot(centred(first), centred(second)) / Math.hypot(...centred(first)) / Math.hypot(...centred(second));
const nearShare = (found, p, draws) => near(found, p, 4.5 * Math.sqrt((p * (1 - p)) / draws) + 1 / draws);

const data = await simulate({ rows: 300, groupToPrediction: 0.1, seed: 7 });

test("the classic statistics have their textbook values", async () => {
  const r = correlation(data.group, data.prediction);
  near((await run(data.csv, { statistic: "correlation" })).statistic, r, 1e-7);
  const { statistic, r2 } = await run(data.csv, { statistic: "r2" });
  near(statistic, r * r, 1e-7);
  near(r2.shuffledCondition, correlation(data.group, data.outcome) ** 2, 1e-7);
  near(r2.responseCondition, correlation(data.prediction, data.outcome) ** 2, 1e-7);
  near((await run(table([0, 1, 0, 1, 0, 1], "aabbcc", [1, 3, 4, 6, 7, 9]), { statistic: "r2" })).statistic, 36 / 42);

  // McFadden's R² divides by the entropy of the prediction, or of the outcome in the full test.
  const entropy = (...counts) => -sum(counts.map((count) => (count / 8) * Math.log(count / 8)));
  const information = entropy(4, 4) + entropy(3, 5) - entropy(3, 1, 4);
  const even = "11110000";
  const uneven = "11100000";
  near((await run(table("01010101", even, uneven), { statistic: "r2" })).statistic, information / entropy(3, 5));
  near(
    (await run(table(even, "01010101", uneven), { statistic: "r2", hypothesis: "full" })).statistic,
    information / entropy(4, 4),
  );
});

test("in a correlation, 1 is the positive label or else the one that sorts last", async () => {
  const csv = table("0000", ["men", "men", "women", "women"], ["hire", "hire", "pass", "hire"]);
  const sign = async (options) =>
    Math.sign(
      (
        await permutationTest(csv, {
          group: "group",
          prediction: "prediction",
          hypothesis: "independence",
          statistic: "correlation",
          ...options,
        })
      ).statistic,
    );
  assert.deepEqual([await sign({}), await sign({ positive: "hire" })], [1, -1]);
});

test("the conditional statistic follows its formula in discrete strata", async () => {
  const outcome = [0, 0, 0, 0, 1, 1, 1, 1, 1];
  const group = [0, 0, 1, 1, 0, 1, 1, 1, 0];
  const prediction = [0.1, 0.4, 0.5, 0.9, 0.3, 0.8, 0.6, 0.2, 0.7];
  const bands = [0, 1].map((level) => {
    const [c, r] = [group, prediction].map((column) => centred(column.filter((_, at) => outcome[at] === level)));
    return { u: dot(c, r), v: sum(c.map((own, at) => (own * r[at]) ** 2)) };
  });
  const u = sum(bands.map((band) => band.u));
  const v = sum(bands.map((band) => band.v));
  const perIndicator = (u * u) / v + sum(bands.map((band) => band.u ** 2 / (band.v + 0.05 * v)));
  near((await run(table(outcome, group, prediction))).statistic, 2 * perIndicator);
});

test("a score of two values is tested as a decision is, since its spread follows from its rate", async () => {
  const csv = "group,prediction,n\na,1,90\na,0,810\nb,1,12\nb,0,48";
  const options = { group: "group", prediction: "prediction", count: "n", hypothesis: "independence", seed: 1 };
  const [score, decision] = await Promise.all(
    ["numeric", "categorical"].map((prediction) => permutationTest(csv, { ...options, types: { prediction } })),
  );
  // A decision has a term for each of its two labels.
  near(2 * score.statistic, decision.statistic);
  assert.deepEqual([score.spread, score.method.normalScores], [null, false]);
});

test("exact p-values agree with Fisher's, whether people are shuffled or tables drawn", async () => {
  const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);
  for (const [size, hits] of [
    [10, 7],
    [200, 108],
  ]) {
    const p =
      sum(Array.from({ length: size - hits + 1 }, (_, more) => choose(size, hits + more) ** 2)) /
      choose(2 * size, size);
    const csv = `group,prediction,n\nb,1,${hits}\nb,0,${size - hits}\na,1,${size - hits}\na,0,${hits}`;
    const result = await permutationTest(csv, {
      group: "group",
      prediction: "prediction",
      count: "n",
      hypothesis: "independence",
      statistic: "correlation",
      permutations: 20_000,
      seed: 2,
    });
    assert.equal(result.sampler, "exact");
    nearShare(result.p, p, 20_000);
  }
});

test("with a categorical condition, the swap chain agrees with the exact sampler", async () => {
  for (const binarise of [["outcome"], ["outcome", "group"]]) {
    const { csv } = await simulate({
      rows: 120,
      groupToPrediction: 0.05,
      outcomeToPrediction: 3,
      outcomeToGroup: 1,
      binarise,
      seed: 3,
    });
    const [exact, swap] = await Promise.all(
      ["auto", "swap"].map((sampler) =>
        run(csv, { sampler, hypothesis: "independence", statistic: "r2", permutations: 8000 }),
      ),
    );
    assert.deepEqual([exact.sampler, swap.sampler], ["exact", "swap"]);
    near(swap.r2.expected.value, 1 / 119, 0.0007);
    near(exact.r2.expected.value, 1 / 119, 0.0007);
    const levelByLevel = await run(csv, { sampler: "swap" });
    assert.equal(levelByLevel.diagnostics.fit.series[0].curve.at.length, 2);
  }
});

test("a billion people can be tested from their counts", async () => {
  const csv = "outcome,group,prediction,n\n1,a,1,250010000\n1,a,0,249990000\n1,b,1,250000000\n1,b,0,250000000";
  const result = await run(csv, { count: "n", statistic: "correlation", permutations: 4000 });
  // z = −0.632 by the normal approximation, which is all but exact here.
  nearShare(result.p, 0.7365, 4000);
  await refuses(run(csv, { count: "n", sampler: "swap" }), "too-large", "people");
});

test("every hypothesis, statistic and model runs on every mix of columns", async () => {
  const kinds = [
    (values) => values,
    (values) => values.map((value) => +(value > 0)),
    (values) => Array.from(values, (value) => "abc"[(value > -0.4) + (value > 0.4)]),
  ];
  const strong = await simulate({
    rows: 400,
    outcomeToGroup: 0.4,
    outcomeToPrediction: 1,
    groupToPrediction: 1,
    seed: 4,
  });
  for (const [y, c, h] of Array.from({ length: 27 }, (_, at) => [at % 3, Math.floor(at / 3) % 3, Math.floor(at / 9)])) {
    // Predicted classes must be the outcome's, unless the outcome is numeric or they read as scores.
    if (h === 2 && y === 1) continue;
    const csv = table(kinds[y](strong.outcome), kinds[c](strong.group), kinds[h](strong.prediction));
    for (const hypothesis of [
      "separation",
      "independence",
      "sufficiency",
      "full",
      "generalisation",
      ...(y === 1 ? ["opportunity"] : []),
    ]) {
      for (const [statistic, model] of [
        ["conditional"],
        ["conditional", "gam"],
        ["r2", "flexible"],
        ["r2"],
        ["r2", "linear"],
      ]) {
        const result = await run(csv, { hypothesis, statistic, model, permutations: 32, steps: 20 });
        assert.ok(result.null.every(Number.isFinite) && result.null.length === 32);
        if (hypothesis !== "sufficiency")
          assert.equal(result.exceed, 0, `${[y, c, h]} ${hypothesis} ${statistic} ${model}`);
      }
    }
  }
});

test("a result depends on the seed, and not on the workers or the number of copies", async () => {
  for (const { csv } of [
    data,
    await simulate({ binarise: ["outcome"], seed: 1 }),
    await simulate({ binarise: ["outcome", "group", "prediction"], seed: 1 }),
  ]) {
    const one = await run(csv, { threads: 1, permutations: 999 });
    assert.deepEqual(await run(csv, { threads: 3, permutations: 999 }), one);
    assert.deepEqual((await run(csv, { permutations: 21 })).null, one.null.slice(0, 21));
    assert.notDeepEqual((await run(csv, { seed: 2, permutations: 999 })).null, one.null);
    const drawn = await run(csv, { seed: undefined });
    assert.deepEqual(await run(csv, { seed: drawn.seed }), drawn);
  }
});

test("shifting or scaling a column changes no p-value", async () => {
  const columns = [data.outcome, data.group, data.prediction];
  for (const statistic of ["conditional", "r2", "correlation"]) {
    const { p } = await run(data.csv, { statistic, permutations: 1000 });
    for (const [shift, scale] of [
      [1000, 1],
      [0, 1e-9],
      [-5e12, 1e12],
    ]) {
      for (const at of [0, 1, 2]) {
        const moved = columns.with(
          at,
          columns[at].map((value) => shift + scale * value),
        );
        assert.equal(
          (await run(table(...moved), { statistic, permutations: 1000 })).p,
          p,
          `${statistic}, column ${at}, × ${scale}`,
        );
      }
    }
  }
});

test("the effect is the planted gap, and the drivers say where it lies", async () => {
  const noise = await simulate({ rows: 6000, outcomeToGroup: 0, outcomeToPrediction: 0, seed: 5 });
  const group = Array.from(noise.group, (value) => (value > 0 ? "b" : "a"));
  const prediction = noise.outcome.map(
    (y, at) => 10 * (y + noise.prediction[at]) + (group[at] === "b" && y > 0.43 ? 9 : 0),
  );
  const { effect, drivers, p } = await run(table(noise.outcome, group, prediction));
  assert.deepEqual([p, effect.shuffledLabel, drivers.length], [1 / 201, "b", 3]);
  near(effect.gap.value, 3, 1);
  for (const [at, gap] of [0, 0, 9].entries()) near(drivers[at].gap.value, gap, 1.8);
  assert.ok(drivers[2].share > 0.9);
});

test("a large table's labels are tallied alike in a batch and alone", async () => {
  const { outcome, group, prediction } = await simulate({ rows: 20_000, seed: 3 });
  for (const cuts of [[0], [-1, 0, 0.5, 1.5]]) {
    const labels = Array.from(group, (value) => `g${cuts.filter((cut) => value > cut).length}`);
    for (const statistic of ["conditional", "r2"]) {
      const result = await run(table(outcome, labels, prediction), { statistic, permutations: 16 });
      near(result.diagnostics.mixing.trace[0].statistic, result.statistic, 1e-9);
    }
  }
});

test("warnings say when the test cannot be trusted, and are silent when it can", async () => {
  const noise = await simulate({ rows: 500, outcomeToGroup: 0, outcomeToPrediction: 0, seed: 6 });
  const shaped = (shape) =>
    table(
      noise.outcome,
      noise.outcome.map((y, at) => shape(y, noise.group[at])),
      noise.prediction,
    );
  const healthy = await run(data.csv);
  assert.deepEqual(codes(healthy), []);
  assert.ok(
    healthy.diagnostics.mixing.accepted > 0.3 && Math.abs(healthy.diagnostics.mixing.trace.at(-1).memory) < 0.2,
  );
  assert.deepEqual(
    codes(
      await run(
        shaped((y, e) => 2 * y * y + e),
        { model: "linear" },
      ),
    ),
    ["poor-fit"],
  );
  assert.deepEqual(
    codes(
      await run(
        shaped((y, e) => Math.exp(y) * e),
        { model: "gam" },
      ),
    ),
    ["poor-fit"],
  );
  assert.deepEqual(codes(await run(shaped((y, e) => 100 * y + e))), ["slow-mixing"]);
  assert.deepEqual(codes(await run(shaped((y) => +(Math.abs(y) > 1)))), ["no-overlap"]);
  const apart = await run(shaped((y) => +(y > 0.3)));
  assert.deepEqual([codes(apart), apart.p], [["no-overlap"], 1]);
  assert.deepEqual(codes(await run(table("0011", "aabb", "0101"))), ["no-overlap"]);
  assert.deepEqual(codes(await run(table("0011", "abab", "0011"))), ["no-variation"]);
});

test("a score is tested raw unless a threshold is given, and an unused outcome drops no row", async () => {
  const csv = "outcome,group,prediction\n1,a,0.9\n,a,0.2\n0,b,0.4\n1,b,0.6";
  const raw = await run(csv, { hypothesis: "independence" });
  const cut = await run(csv, { threshold: 0.5 });
  assert.deepEqual(
    [raw.method.predictionIsScore, raw.rows.dropped, cut.method.predictionIsScore, cut.rows.dropped],
    [true, 0, false, 1],
  );
});

test("impossible requests are explained", async () => {
  await refuses(
    run(table("0101", "abca", "1234"), { statistic: "correlation" }),
    "cannot-compute",
    "group",
    "3 labels",
  );
  await refuses(run(table("0101", "aaaa", "1234")), "cannot-compute", "group");
  await refuses(run(data.csv, { hypothesis: "opportunity" }), "cannot-compute", "numeric");
  await refuses(run(data.csv, { outcome: undefined }), "bad-option", "outcome");
  await refuses(run(data.csv, { hypothesis: "full", given: "outcome" }), "bad-option", "given");
  for (const bad of [
    { permutations: 0 },
    { permutations: 1e7 },
    { steps: 1e5 },
    { steps: 2.5 },
    { seed: 0.5 },
    { threads: 0 },
    { model: "spline" },
  ]) {
    await refuses(run(data.csv, bad), "bad-option", Object.keys(bad)[0]);
  }
});

test("progress shows the null growing, and cancelling leaves the next call working", async () => {
  const seen = [];
  const result = await run(data.csv, {
    permutations: 3000,
    threads: 2,
    onProgress: (progress) => seen.push({ ...progress, null: progress.null.slice() }),
  });
  assert.ok(seen.length > 1 && seen.every((progress, at) => progress.done >= (seen[at - 1]?.done ?? 0)));
  for (const progress of seen) assert.deepEqual(progress.null, result.null.slice(0, progress.done));
  assert.equal(seen.at(-1).done, 3000);

  const controller = new AbortController();
  await refuses(
    run(data.csv, {
      permutations: 1e6,
      steps: 10_000,
      signal: controller.signal,
      onProgress: () => controller.abort(),
    }),
    "cancelled",
  );
  await refuses(run(data.csv, { signal: AbortSignal.abort() }), "cancelled");
  assert.deepEqual((await run(data.csv)).null, result.null.slice(0, 200));
});

test("a small test gives the same result in one call as in slices", async () => {
  for (const options of [{}, { statistic: "r2", model: "gam" }, { hypothesis: "independence", permutations: 37 }]) {
    assert.deepEqual(await run(data.csv, options), await run(data.csv, { ...options, onProgress: () => {} }));
  }
});

test("idle workers do not keep a process alive", () => {
  const program = 'import { admissions } from "evenhand"; console.log((await admissions()).graduates);';
  assert.equal(
    execFileSync(process.execPath, ["--input-type=module", "--eval", program], {
      cwd: root,
      encoding: "utf8",
      timeout: 60_000,
    }).trim(),
    "8000",
  );
});

test("the simulator's weights, link, skew and tails do what they say", async () => {
  const draw = (options) => simulate({ rows: 40_000, seed: 1, ...options });
  const moment = (values, power) => sum(values.map((value) => value ** power)) / values.length;
  const plain = await draw({ outcomeToGroup: 1, outcomeToPrediction: 0, groupToPrediction: 0.75 });
  near(correlation(plain.outcome.slice(0, 20_000), plain.group.slice(0, 20_000)), Math.SQRT1_2, 0.015);
  near(
    moment(
      plain.group.map((c, at) => c * plain.prediction[at]),
      1,
    ),
    0.6,
    0.015,
  );
  near(moment(plain.group, 4), 3, 0.1);
  assert.ok(moment((await draw({ outcomeToGroup: 0, skew: 1 })).group, 3) < -0.8);
  assert.ok(moment((await draw({ outcomeToGroup: 0, tails: 2 })).group, 4) > 8);
  assert.ok(moment((await draw({ outcomeToGroup: 100, link: "tanh" })).group, 4) < 1.8);
  assert.deepEqual(new Set((await draw({ binarise: ["group"] })).group), new Set([0, 1]));
});
