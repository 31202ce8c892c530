// What the lab does with the core's headline, its treatments of a table, and its questions.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../../scripts/import-source.js";
import * as tables from "../support/awkward-tables.js";
import { generator } from "../support/random.js";
import { api, labOn, opened, reloaded, settled } from "../support/workspace.js";

await import("lit");
customElements.define("evenhand-plot", class {});
const { findings } = await importSource("results/audit-text.ts");
const { auditTables } = await importSource("results/audit-tables.ts");
const { comparisonTables } = await importSource("results/model-comparison.ts");
const { beforeAdvice, isTreatment } = await importSource("results/treatments.ts");
const testText = await importSource("results/test-text.ts");
const { DATA } = await importSource("data/datasets.ts");
const { ANALYSES } = await importSource("cli/table-commands.ts");
const { askedBy, questionIn } = await importSource("lab/state/analysis-questions.ts");
const { overridesOf, undoOf } = await importSource("lab/state/treatment-overrides.ts");
const { disagreementOf } = await importSource("lab/state/run-permutation-tests.ts");
const { fromLink, toLink } = await importSource("lab/state/settings.ts");
const { readProject, writeProject } = await importSource("lab/state/project.ts");
const { complete, withoutRows } = await importSource("lab/report/disclosure/index.ts");
const { resultsCsv } = await importSource("lab/report/csv.ts");
const { resultsJson } = await importSource("lab/report/json.ts");

const { signal } = new AbortController();
const ONE_METHOD = "methods=reweighing&steps=1&splits=2";

const labWith = (text, settings) => labOn(text, { ...tables.ROLES, ...settings });
const auditOf = (lab) => lab.analyses.current?.report;
const textOf = (audit, criterion) => findings(audit).find((one) => one.criterion === criterion).text;

function change(lab, changes) {
  lab.change(changes);
  return settled(lab);
}

/** Rows of a group, an outcome and a decision, from each group's four counts. */
const fromCounts = (groups) =>
  `sex,outcome,score,count\n${Object.entries(groups)
    .flatMap(([name, cells]) => ["1,1", "1,0", "0,1", "0,0"].map((cell, at) => `${name},${cell},${cells[at]}\n`))
    .join("")}`;

const COUNTED = { group: "sex", outcome: "outcome", prediction: "score", count: "count" };

test("COMPAS's finding leads with the pair that has the evidence, and not with the group of ten", async () => {
  const columns = { outcome: "two_year_recid", count: "count", threshold: 5 };
  const text = await DATA.compas.load();
  const audit = await api.audit(text, { ...columns, group: "race", prediction: "decile_score" });
  assert.equal((100 * audit.criteria.opportunity).toFixed(1), "57.7");
  // ProPublica's counts: 1,369 of 1,901, and 43 of 133. Newcombe's interval for one of 15 pairs was worked by hand.
  assert.match(
    textOf(audit, "opportunity"),
    /^[^.]* 32 times in 100 in “Other”, and 72 in “African-American”: a gap of 39\.7 points \(95% interval 26\.6 to 50\.6\)/,
  );
  const compared = await api.compare(text, { ...columns, groups: "race", predictions: "decile_score" });
  const cell = comparisonTables(compared)[1].rows[0][2];
  assert.equal(cell.text, "39.7");
  assert.match(cell.note, /^26\.6 to 50\.6, significant; “African-American” over “Other”$/);
});

test("a tolerance gives each of its three verdicts in words", async () => {
  const parity = async (groups) =>
    textOf(await api.audit(fromCounts(groups), { ...COUNTED, tolerance: 0.05 }), "parity");
  assert.match(
    await parity({ F: [2000, 500, 500, 2000], M: [2010, 490, 510, 1990] }),
    /Every gap is within the tolerance/,
  );
  assert.match(await parity({ F: [2000, 500, 500, 2000], M: [1000, 1500, 500, 2000] }), /exceeds the tolerance/);
  assert.match(
    await parity({ F: [20, 5, 5, 20], M: [21, 4, 5, 20] }),
    /is undecided: some pair’s gap could be as large as/,
  );
});

test("a tolerance that is out of range is dropped, and the audit goes on", async () => {
  const lab = await labWith(tables.sound(), { tolerance: 5 });
  assert.equal(auditOf(lab).headline.parity.verdict, undefined);
  assert.match(lab.state.notices.join(), /Dropped: Tolerance/);
});

test("a sound table gets no note and no question", async () => {
  const lab = await labWith(tables.sound());
  assert.deepEqual(
    [auditOf(lab), ...lab.analyses.testRuns.map(({ result }) => result)].flatMap((one) => one.warnings),
    [],
  );
});

for (const [code, text, settings] of [
  ["repeated-rows", tables.pastedTwice()],
  ["unnamed-cluster", tables.visits()],
  ["missing-outcomes", tables.missingOutcomes()],
  ["banded-condition", tables.sound(), { controls: ["skill"], given: "skill", bands: { skill: 4 } }],
  ["unnamed-count", tables.UNNAMED_COUNTS.replace("xq", "count"), { count: undefined }],
]) {
  test(`${code} is undone by its button, survives a link, and comes back`, async () => {
    const lab = await labWith(text, settings);
    const treated = auditOf(lab);
    const [note, ...others] = treated.warnings.filter(isTreatment);
    assert.deepEqual([note.code, others], [code, []]);
    assert.doesNotMatch(beforeAdvice(note), /asIs|cluster=|missingOutcomes|If /);

    await change(lab, undoOf(note, lab.settings).changes);
    assert.deepEqual(auditOf(lab).warnings.filter(isTreatment), []);
    assert.notDeepEqual(auditOf(lab).groups, treated.groups);
    assert.equal(undoOf(note, lab.settings), undefined);
    const overrides = overridesOf(lab.settings);
    assert.equal(overrides.length, 1);
    assert.deepEqual(overridesOf(fromLink(toLink(lab.settings))), overrides);
    assert.deepEqual(auditOf(await reloaded(lab)), auditOf(lab));
    assert.deepEqual(overridesOf((await withoutRows(lab, signal)).project.chosen), overrides);

    await change(lab, overrides[0].changes);
    assert.deepEqual(auditOf(lab), treated);
  });
}

test("a method that cannot allow for clusters gets a warning, with nothing to undo", async () => {
  const options = { ...tables.ROLES, threshold: 0.5, statistic: "r2", model: "gam", seed: 1 };
  const { warnings } = await api.permutationTest(tables.visits(), options);
  assert.deepEqual(warnings.filter(({ code }) => code === "unnamed-cluster").map(isTreatment), [false]);
});

test("a full stop in a column's name does not end the sentence", () => {
  const template = "It is odd. If column “No. of people” counts, set `count` to it.";
  assert.equal(beforeAdvice({ message: "", template }), "It is odd.");
});

for (const [text, settings, labels] of [
  [tables.hospitals(), {}, ["Generalise to other places", "Compare within each place", "It is not a place"]],
  [tables.UNNAMED_COUNTS, { count: undefined }, ["Yes, it counts people", "No, each row is one person"]],
]) {
  test(`there is no verdict until one of “${labels[0]}” and its rivals is chosen`, async () => {
    const lab = await labWith(text, settings);
    const audits = [];
    for (const [at] of labels.entries()) {
      assert.deepEqual([auditOf(lab), lab.analyses.testRuns], [undefined, []]);
      const { answers } = questionIn(askedBy(lab.analyses.audited), lab.settings);
      assert.deepEqual(
        answers.map(({ label }) => label),
        labels,
      );
      await change(lab, answers[at].changes);
      assert.ok(lab.analyses.testRuns.every(({ asked }) => !questionIn(asked, lab.settings)));
      audits.push(JSON.stringify(auditOf(lab).groups));
      lab.undo();
      await settled(lab);
    }
    assert.equal(new Set(audits).size, labels.length);
  });
}

test("the comparison and the graph ask for themselves, and each answer ends the question", async () => {
  const graph = JSON.stringify({ source: "sex", target: "score", others: [], arrows: [["sex", "score", true]] });
  const lab = await labWith(tables.hospitals(), { controls: ["hospital"], predictions: ["score"], graph });
  for (const [job, asker, count] of [
    [lab.analyses.compared, "comparison", 2],
    [lab.analyses.paths, "paths", 3],
  ]) {
    const { answers } = questionIn(askedBy(job), lab.settings, asker);
    assert.equal(answers.length, count);
    for (const { changes, label } of answers) {
      await change(lab, changes);
      assert.deepEqual([label, job.error, lab.analyses.audited.error], [label, undefined, undefined]);
      lab.undo();
      await settled(lab);
    }
  }
});

test("the tables say how many people each rate has, and selective labels give no TPR", async () => {
  const text = tables.missingOutcomes();
  const audit = auditOf(await labWith(text));
  const { header, rows } = auditTables(audit, audit.groups).find(({ caption }) => /based on/.test(caption));
  const women = text.split("\n").filter((line) => line.startsWith("F,"));
  const row = rows.find(([name]) => name === "F");
  assert.equal(Number(row[header.indexOf("TPR")]), women.filter((line) => line.split(",")[2] === "1").length);
  assert.equal(Number(row[header.findIndex((name) => /^Select/.test(name))]), women.length);

  const selective = auditOf(await labWith(tables.missingOutcomes([0, 0.5])));
  assert.equal(selective.headline.opportunity, null);
  assert.match(textOf(selective, "opportunity"), /leaves out “F”, where the known outcomes are not enough/);
});

test("wherever the audit and a test disagree, a sentence says why, in the files too", async () => {
  let disagreements = 0;
  for (const selected of [40, 49, 51, 53, 54, 56, 70]) {
    const counts = {
      F: [20, 20, 20, 20],
      M: [Math.ceil(selected / 2), 40 - Math.ceil(selected / 2), selected >> 1, 40 - (selected >> 1)],
    };
    const lab = await labWith(fromCounts(counts), { count: "count", permutations: 1000 });
    const run = lab.analyses.testRuns.find(({ options }) => options.hypothesis === "independence");
    const differ = auditOf(lab).headline.parity.significant !== run.adjusted <= 0.05;
    const sentence = disagreementOf(run, auditOf(lab));
    assert.equal(sentence !== undefined, differ, `${selected} of 80`);
    if (!differ) continue;
    disagreements++;
    const { analysis } = await withoutRows(lab, signal);
    assert.ok(resultsCsv(analysis).includes(sentence) && resultsJson(analysis, {}).includes(sentence));
  }
  assert.ok(disagreements > 0);
});

test("with controls, a test is compared with the adjusted gap first, and then with the raw one", async () => {
  // Seniors are hired more, and most are men. Within a rank, both sexes have the same rate.
  const text = `sex,rank,hired,count
F,junior,1,60\nF,junior,0,240\nF,senior,1,80\nF,senior,0,20
M,junior,1,20\nM,junior,0,80\nM,senior,1,240\nM,senior,0,60`;
  const options = { group: "sex", prediction: "hired", controls: "rank", count: "count" };
  const audit = await api.audit(text, options);
  const result = await api.permutationTest(text, { ...options, hypothesis: "independence", seed: 1 });
  const sentence = (p) => disagreementOf({ options, result: { ...result, p } }, audit);
  assert.match(sentence(result.p), /finds a significant raw gap here\. This test holds the controls/);
  assert.match(sentence(0.001), /finds no significant adjusted gap here\. The two methods allow for the controls/);
  assert.match(sentence(0.04), /finds no significant adjusted gap here\. The evidence is near/);
});

test("unequal spread and normal scores are named, and an inconclusive test gives no verdict", async () => {
  const random = generator(3);
  const noise = () => random() + random() + random() - 1.5;
  const tested = (payOf) => {
    const rows = Array.from({ length: 600 }, (_, at) => `${at % 4 ? "M" : "F"},${payOf(at % 4 === 0).toFixed(4)}`);
    const options = { group: "sex", prediction: "pay", hypothesis: "independence", seed: 1, permutations: 200 };
    return api.permutationTest(`sex,pay\n${rows.join("\n")}`, options);
  };
  const noisy = await tested((isWoman) => (isWoman ? 3 : 1) * noise());
  assert.match(testText.spreadSentence(noisy), /^Unequal spread: for “F”, “pay” varies [23]\.\d\d times as much/);
  assert.equal(testText.spreadSentence(await tested(noise)), undefined);
  assert.match(testText.methodSentence(await tested(() => Math.exp(3 * noise()))), /normal scores.*studentised/);
  assert.match(testText.answer({ ...noisy, p: 0.001, inconclusive: true }), /There is no verdict(?!.*ignificant)/);
});

test("a rule keeps to the places, its tests use its decisions, and the methods get the same share", async () => {
  const lab = await labWith(tables.sound(), { top: 150, workbench: ONE_METHOD });
  await change(lab, { rule: "opportunity", threshold: undefined, thresholds: undefined });
  const { report, ruleGap } = lab.analyses.current;
  assert.equal(lab.settings.top, 150);
  assert.equal(
    report.groups.reduce((sum, { tp, fp }) => sum + tp + fp, 0),
    150,
  );
  assert.ok(ruleGap.fitted < 0.02 && ruleGap.outOfSample > ruleGap.fitted);
  const { options } = lab.analyses.testRuns.find(({ options }) => options.hypothesis === "opportunity");
  assert.equal(options.top, undefined);
  for (const { name, threshold } of report.groups)
    assert.equal(options.thresholds?.[name] ?? options.threshold, threshold);
  assert.deepEqual((await withoutRows(lab, signal)).analysis.audited.ruleGap, ruleGap);

  lab.training.changePlan({ learner: "svm" });
  assert.deepEqual([lab.training.plan.aim, lab.training.plan.top], ["places", 0.25]);
  await change(lab, { top: undefined });
  assert.equal(lab.training.plan.aim, "accuracy");

  const flags = { group: "sex", outcome: "outcome", prediction: "score", top: 150, rule: "opportunity" };
  const { result, text } = await ANALYSES.audit(await api.readTable(tables.sound()), flags);
  assert.deepEqual([result.groups, result.ruleGap], [report.groups, ruleGap]);
  assert.match(text(), /Among new people, expect about/);
});

test("an opened model is judged on a split that the comparison did not use, unless it was stored before", async () => {
  const lab = await labWith(tables.sound(), { workbench: ONE_METHOD });
  lab.training.trainMethods();
  await settled(lab);
  lab.training.open(lab.project.remedies.results.at(-1).options);
  await settled(lab);
  const options = { group: "sex", outcome: "outcome", method: "reweighing" };
  const onSplit = async (seed) => (await api.mitigate(tables.sound(), { ...options, seed })).audit;
  assert.deepEqual(lab.training.opened.value.result.audit, await onSplit(3));
  assert.deepEqual((await reloaded(lab)).training.opened.value.result.audit, await onSplit(3));

  const { openedSeed: _seed, hasHeadlines: _flag, ...remedies } = lab.project.remedies;
  const earlier = await opened(readProject(writeProject({ ...lab.project, remedies })), lab.source);
  assert.deepEqual(earlier.training.opened.value.result.audit, await onSplit(1));
});

test("the lab's default features are the core's, and the opened model's tests keep the clusters", async () => {
  const lab = await labWith(tables.visits(), { workbench: ONE_METHOD });
  lab.training.trainModel();
  lab.training.trainMethods();
  await settled(lab);
  const { importance, auc } = await api.train(tables.visits(), { group: "sex", outcome: "outcome", seed: 1 });
  assert.deepEqual(lab.project.model.basis.data.features.toSorted(), importance.map(({ feature }) => feature).sort());
  assert.equal(lab.training.model.value.report.auc, auc);
  assert.equal(lab.training.outdated.remedies, undefined);
  lab.training.open(lab.project.remedies.results.at(-1).options);
  await settled(lab);
  const { result, tests } = lab.training.opened.value;
  assert.equal(tests[0].result.clusters, result.testRows.length / 4);
});

const withOutcomes = (labels) =>
  tables
    .sound()
    .replace(/,([01]),(?=[^,]*$)/gm, (_, code, at) => `,${labels[code === "1" ? 0 : 1 + (at % (labels.length - 1))]},`);

for (const [labels, positive] of [
  [["1", "0"], "0"],
  [["1", "0"], "1"],
  [["2", "1"], "1"],
  [["Repaid", "Defaulted"], "Defaulted"],
  [["+1", "-1"], "-1"],
  [["Paid", "Late", "Never"], "Paid"],
]) {
  test(`downloaded predictions read back to the same matrices, with ${positive} of ${labels}`, async () => {
    const columns = { group: "sex", outcome: "outcome", positive };
    const text = withOutcomes(labels).replace("score", "prediction");
    const { result, csv } = await ANALYSES.mitigate(await api.readTable(text), {
      ...columns,
      method: "reweighing",
      seed: 1,
    });
    const saved = await csv();
    const prediction = saved
      .split(/\r?\n/)[0]
      .split(",")
      .find((name) => /^prediction./.test(name));
    const again = await api.audit(saved, { ...columns, prediction });
    const matrices = ({ groups }) => groups.map(({ name, tp, fn, fp, tn }) => [name, tp, fn, fp, tn]).sort();
    assert.deepEqual(matrices(again), matrices(result.audit));
  });
}

test("a file without rows has every new field, and no headline in it names a tiny group", async () => {
  const sound = await labWith(tables.missingOutcomes(), {
    tolerance: 0.05,
    controls: ["skill"],
    predictions: ["score"],
  });
  const [whole, shared] = [complete(sound).analysis, (await withoutRows(sound, signal)).analysis];
  const counts = ({ groups }) => groups.map(({ denominators, adjusted }) => [denominators, adjusted]);
  assert.deepEqual(shared.audited.report.headline, whole.audited.report.headline);
  assert.deepEqual(counts(shared.audited.report), counts(whole.audited.report));
  assert.deepEqual(shared.compared.models[0].attributes[0].headline, whole.compared.models[0].attributes[0].headline);
  assert.deepEqual(Object.keys(shared.tests[0].result).sort(), Object.keys(whole.tests[0].result).sort());
  assert.deepEqual(shared.tests[0].result.method, whole.tests[0].result.method);

  const counted = { F: [30, 470, 20, 480], M: [31, 469, 19, 481], Secret: [2, 0, 2, 0] };
  const lab = await labWith(fromCounts(counted), { count: "count", predictions: ["score"] });
  assert.ok(auditOf(lab).headline.parity.groups.includes("Secret"));
  const { analysis, project } = await withoutRows(lab, signal);
  assert.deepEqual(analysis.audited.report.headline.parity.groups.toSorted(), ["F", "M"]);
  assert.doesNotMatch(resultsCsv(analysis) + resultsJson(analysis, { work: writeProject(project) }), /Secret/);
});

test("homework renumbers a detected cluster, and keeps its id and its rows if that is turned off", async () => {
  const { compileHomework, readHeader } = await importSource("teaching/homework/compile.ts");
  const { classFileOf, setHomework } = await importSource("teaching/homework/generate-files.ts");
  const { selectColumns } = await importSource("teaching/homework/student-columns.ts");
  const { loadHomeworkTable } = await importSource("teaching/homework/student-tables.ts");
  const { withFrontMatter } = await importSource("teaching/editor/markdown-edits.ts");
  async function set(source) {
    const header = readHeader(source.markdown, source.files);
    const { dataset } = await loadHomeworkTable(header.own, signal);
    const homework = compileHomework(header, dataset);
    const selection = selectColumns(dataset, header.own, homework.tasks);
    const request = { source, homework, dataset, selection, roster: "Student A", secret: "a secret" };
    const key = await setHomework(request, signal);
    return { key, given: classFileOf(key, homework) };
  }
  const table = "table:\n  file: care.csv\n  group: sex\n  outcome: outcome\n  prediction: score";
  const markdown = `---\ntitle: Care\nrows: 400\n${table}\n---\n\n## A rate\n\nWhat is it?\n\n@number TPR of F\n`;
  const files = new Map([["care.csv", new TextEncoder().encode(tables.visits())]]);
  const now = await set({ markdown, files });
  assert.equal(now.given.settings.cluster, "patient");
  assert.doesNotMatch(now.given.records.join(), /P\d/);
  const again = await set({ markdown: withFrontMatter(markdown, ["table", "cluster"], "false"), files });
  assert.equal(again.given.settings.cluster, false);
  assert.deepEqual([again.key.homework, again.key.students], [now.key.homework, now.key.students]);
});
