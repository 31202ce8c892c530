// The lab's plots, populations and simulator: in its state, its links, and the files that go to other people.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../../scripts/import-source.js";
import { generator } from "../support/random.js";
import { near } from "../support/reference.js";
import { asCsv, foundIn, NOTHING, staff } from "../support/staff.js";
import { addSteps, api, labOn, opened, reloaded, settled } from "../support/workspace.js";

// The lab's logic shares files with its views. With the plot's name taken, they ask little of a window.
await import("lit");
customElements.define("evenhand-plot", class {});
const { blankProject, writeProject } = await importSource("lab/state/project.ts");
const { fromLink, toLink } = await importSource("lab/state/settings.ts");
const { sharedLink, withoutRows } = await importSource("lab/report/disclosure/index.ts");
const { resultsCsv } = await importSource("lab/report/csv.ts");
const { resultsJson } = await importSource("lab/report/json.ts");

const { signal } = new AbortController();
const NO_ROLES = { group: [], outcome: undefined, prediction: undefined };

async function filesOf(workspace) {
  const { analysis, project } = await withoutRows(workspace, signal);
  const link = String(toLink((await sharedLink(workspace, signal)).settings));
  return [resultsJson(analysis, { work: writeProject(project) }), resultsCsv(analysis), link];
}

test("a pinned plot needs no roles, follows a rename, and comes back from a link and a reload", async () => {
  const workspace = await labOn(asCsv(staff()), { ...NO_ROLES, pinned: ["x=age&y=score&group=sex"] });
  await addSteps(workspace, { rename: { score: "a&b=c" } });
  const [{ result }] = (await reloaded(workspace)).analyses.pinned.value;
  assert.deepEqual([result.y.name, result.group], ["a&b=c", "sex"]);
  assert.deepEqual(fromLink(toLink(workspace.settings)).pinned, workspace.settings.pinned);
  await addSteps(workspace, { drop: ["age"] });
  assert.match(workspace.analyses.pinned.value[0].error, /dropped/);
});

test("without rows, no plot names anyone's value or rare label, with or without an audit", async () => {
  const rows = staff();
  const columns = Object.keys(rows[0]);
  const pinned = columns.flatMap((x) => [`x=${x}`, `x=${x}&y=score&group=sex`, `x=score&y=${x}`, `x=site&group=${x}`]);
  pinned.push("x=score&y=rival&plot=scatter", "x=age&y=sex&label=PlantedSolo");
  for (const roles of [NO_ROLES, { group: ["sex"], outcome: "promoted", prediction: "score", permutations: 20 }]) {
    const files = await filesOf(await labOn(asCsv(rows), { ...roles, pinned }));
    for (const file of files) assert.deepEqual(foundIn(file, rows), NOTHING);
    const plots = JSON.parse(files[0]).plots.filter(({ error }) => !error);
    assert.ok(plots.length > pinned.length / 2);
    for (const { groups, overall } of plots) {
      for (const { cells, points } of [...groups, overall])
        assert.ok(!points && cells.every((cell) => !cell || (cell.n >= 5 && cell.n % 5 === 0)));
    }
  }
});

test("without rows, subtracting the groups from everyone does not give a withheld person's value", async () => {
  const random = generator(3);
  const others = Array.from({ length: 200 }, (_, row) => `${"AB"[row % 2]},X,${(100 * random()).toFixed(3)}\n`).join(
    "",
  );
  const seen = new Set();
  for (const pay of [41.3, 44.9, 47.2, 52.8, 55.1, 58.6]) {
    const settings = { ...NO_ROLES, pinned: ["x=site&y=pay&group=team"] };
    const [json] = await filesOf(await labOn(`team,site,pay\n${others}C,X,${pay}\n`, settings));
    const [{ groups, overall }] = JSON.parse(json).plots;
    assert.equal(groups.length, 2);
    seen.add(JSON.stringify([groups, overall].flat().map(({ cells }) => cells[0].value)));
  }
  // The six values lie within one step of the rounding, which may have an edge among them.
  assert.ok(seen.size <= 2);
});

test("a population alone makes an audit, and its files leave out a group of one", async () => {
  const rows = staff();
  const population = { Men: 500, Women: 500, PlantedSolo: 10 };
  const workspace = await labOn(asCsv(rows), { ...NO_ROLES, group: ["sex"], population });
  assert.deepEqual([workspace.analyses.current.report.groups.length, workspace.analyses.testRuns], [3, []]);
  const files = await filesOf(workspace);
  for (const file of files) assert.deepEqual(foundIn(file, rows), NOTHING);
  assert.equal(JSON.parse(files[0]).audit.groups[0].representation.expected, 0.5);
});

test("the simulated example is the API's table for its settings, and Undo brings back the last", async () => {
  const { EXAMPLES } = await importSource("data/examples.ts");
  const { name, load, settings } = EXAMPLES.get("simulated");
  const project = blankProject({ ...settings, example: "simulated", permutations: 20 });
  const workspace = await opened(project, { name, read: load });
  const parity = () => workspace.analyses.current.report.criteria.parity;
  const before = parity();
  workspace.change({ simulation: "rows=300&groupToPrediction=2&binarise=outcome&binarise=group&seed=4" });
  await settled(workspace);
  const { csv } = await api.simulate({ rows: 300, groupToPrediction: 2, binarise: ["outcome", "group"], seed: 4 });
  assert.equal(new TextDecoder().decode(workspace.loaded.value.content), csv);
  assert.deepEqual(workspace.state.notices, []);
  assert.ok(parity() > before);
  workspace.undo();
  await settled(workspace);
  near(parity(), before, 0);
});

test("pinning one more plot computes no other again, however many there are", async () => {
  const pinned = Array.from({ length: 30 }, (_, at) => `x=age&bins=${at + 2}`);
  const workspace = await labOn(asCsv(staff()), { ...NO_ROLES, pinned });
  const results = () => workspace.analyses.pinned.value.map(({ result }) => result);
  const before = results();
  workspace.change({ pinned: [...pinned, "x=score"] });
  await settled(workspace);
  assert.equal(results().length, 31);
  assert.ok(before.every((result, at) => result && result === results()[at]));
});
