// The lab's files, links and a key, as release 0.3.0 wrote them. Each must go on opening whole: add, but never edit.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../../scripts/import-source.js";
import { marks } from "../support/marks.js";
import { read } from "../support/sources.js";
import { labOn, opened } from "../support/workspace.js";

const { reopen } = await importSource("lab/state/project-file.ts");
const { writeProject } = await importSource("lab/state/project.ts");
const { fromLink } = await importSource("lab/state/settings.ts");
const { analysisOf } = await importSource("lab/report/collect-results.ts");
const { readKey } = await importSource("formats/homework/answer-key.ts");
const { methodOf, solveHandIns } = await importSource("teaching/marking/solve-hand-ins.ts");

const sample = (name) => read("tests", "saved", name);
const reopened = (name) => reopen(new File([sample(name)], name));
const counts = ({ groups }) => groups.map(({ name, tp, fn, fp, tn }) => [name, tp, fn, fp, tn]);

/** Every value in `saved` is in `now`, which may have more fields. Numbers may differ by rounding. */
function assertHolds(now, saved, path = "") {
  if (typeof saved === "number") assert.ok(Math.abs(now - saved) <= 1e-6 * (1 + Math.abs(saved)), `${path}: ${now}`);
  else if (saved === null || typeof saved !== "object") assert.equal(now ?? null, saved, path);
  else {
    if (Array.isArray(saved)) assert.equal(now?.length, saved.length, path);
    for (const [name, value] of Object.entries(saved)) assertHolds(now?.[name], value, `${path}.${name}`);
  }
}

const WHOLE = JSON.parse(sample("results-2.json"));

function assertWholeWork(lab) {
  const { audited, plots, model, explained, opened: mitigated, project, outdated } = analysisOf(lab);
  const { chosen, remedies, alternatives, writing } = WHOLE.work;
  assertHolds(writeProject(project), { chosen, remedies, alternatives, writing });
  assert.deepEqual(counts(audited.report), counts(WHOLE.audit));
  assert.deepEqual(counts(mitigated.result.audit), counts(WHOLE.remedies.opened.audit));
  assertHolds(model.auc, WHOLE.model.auc);
  assertHolds(explained.explanations, WHOLE.model.explanations);
  assertHolds(
    plots.map(({ result }) => result),
    WHOLE.plots,
  );
  assert.deepEqual(Object.values(outdated).flat().filter(Boolean), []);
}

test("work with steps, a plot, an explained model, another file, alternatives and a model card opens", async () => {
  const { project, source } = await reopened("results-2.json");
  assertHolds(writeProject(project), WHOLE.work);
  const lab = await opened(project, source);
  assertWholeWork(lab);
  assertHolds(analysisOf(lab).applied, WHOLE.model.applied);
});

test("a report without rows gets its sealed settings back from its tables", async () => {
  const { project, source } = await reopened("report-2-sealed.html");
  assert.deepEqual([source, sample("report-2-sealed.html").includes("Island")], [undefined, false]);
  const lab = await opened(project, (await reopened("results-2.json")).source);
  assert.deepEqual(lab.settings.preparation[0], { where: { region: { not: ["Island"] } } });
  assertWholeWork(lab);
});

test("a probe's table and a column of text scores open with no model", async () => {
  const { work, audit } = JSON.parse(sample("results-2-probe.json"));
  const { project, source } = await reopened("results-2-probe.json");
  assertHolds(writeProject(project), work);
  const lab = await opened(project, source);
  const { groups, study } = analysisOf(lab).audited.report;
  const rates = (some) => some.map(({ name, n, rates }) => [name, n, rates.selection.value]);
  assert.deepEqual([rates(groups), study.templates], [rates(audit.groups), 2]);
  const { name, numbers } = lab.loaded.value.preview.columns.at(-1);
  assertHolds([name, numbers.min, numbers.max], ["text_score", 0.08999394, 0.4918562]);
});

const LINKS = JSON.parse(sample("links-1.json"));
const settingsIn = (link) => fromLink(new URLSearchParams(link.split("?v=1&")[1]));

for (const name of ["address", "copied"]) {
  test(`a link with steps, a plot and a population opens: ${name}`, async () => {
    const lab = await labOn(`${marks()}Men,Island,40,no,0.5\n`, settingsIn(LINKS[name]));
    assertHolds(lab.settings, {
      ...{ tolerance: 0.1, selected: "yes", missingOutcomes: "ignore", asIs: ["age"], cluster: false },
      ...{ order: { region: ["North", "South"] }, population: { Women: 600, Men: 400 } },
      preparation: [{ where: { region: { not: ["Island"] } } }, { derive: { decades: "age / 10" } }],
    });
    const { audited, plots } = analysisOf(lab);
    assert.deepEqual([audited.report.rows.used, plots.map(({ error }) => error)], [240, [undefined]]);
  });
}

test("every kind of measure in a key gives the answer that the key stored", async () => {
  const key = readKey(sample("key-2-measures.json"));
  const [{ id, name, identifier, expected }] = key.students;
  const wanted = { handIn: { student: id, name, identifier }, tasks: key.tasks };
  const [solved] = await solveHandIns(key, [wanted], new AbortController().signal);
  assert.equal(key.tasks.length, 33);
  for (const [at, task] of key.tasks.entries()) {
    const [now, stored] = [solved.expected[methodOf(task)].key, expected[at].key];
    if (stored.unit === "p") assert.ok(stored.low <= now.value && now.value <= stored.high);
    else assertHolds(now, stored, `task ${at + 1}`);
  }
});
