// The commands that prepare, train, mitigate, compare and simulate.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as api from "evenhand";
import { applicants, csv } from "../support/applicants.js";
import { evenhand } from "../support/command.js";
import { scratchFolder } from "../support/folder.js";

const folder = scratchFolder();
const PEOPLE = applicants(300).map((row, at) => ({ id: at, ...row }));
const TABLE = csv(PEOPLE);

function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function printed(line, ...more) {
  const { status, stdout, stderr } = evenhand([...line.split(" "), ...more], TABLE);
  assert.equal(status, 0, stderr);
  return stdout;
}

const plain = ({ table: _, ...result }) =>
  JSON.parse(JSON.stringify(result, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value)));

test("each prints the API's result as JSON, and words without it", async () => {
  const learning = { outcome: "hired", group: "group", features: ["skill", "group"], seed: 1 };
  const flags = "--outcome hired --group group --features skill,group --seed 1";
  for (const [line, result, words] of [
    [
      `train - ${flags} --changes skill=3`,
      await api.train(TABLE, { ...learning, changes: { skill: "3" } }),
      /Odds ratio.*it would be/s,
    ],
    [
      `mitigate - ${flags} --method reweighing --miss-cost balanced --testRows 1,2,3,5,8,13,21`,
      await api.mitigate(TABLE, {
        ...learning,
        method: "reweighing",
        missCost: "balanced",
        testRows: [1, 2, 3, 5, 8, 13, 21],
      }),
      /Weighted base rate.*7 held-out rows/s,
    ],
    [
      "compare - --outcome hired --groups group,town --predictions skill,years --top 0.3",
      await api.compare(TABLE, {
        outcome: "hired",
        groups: ["group", "town"],
        predictions: ["skill", "years"],
        top: 0.3,
      }),
      /years − skill/,
    ],
    ["simulate --rows 20 --seed 2", await api.simulate({ rows: 20, seed: 2 }), /^outcome,group,prediction/],
  ]) {
    assert.deepEqual(JSON.parse(printed(line, "--json")), plain(result), line);
    assert.match(printed(line), words);
  }
});

test("steps are typed in short or as JSON, and a second file is joined", async () => {
  const steps = {
    missing: { id: ["7"] },
    derive: { lead: { difference: ["skill", "years"] } },
    where: { town: { not: ["t1"] }, lead: { min: -0.5 }, group: ["g0", "g1"] },
    merge: { skill: { high: { min: 3 }, low: { max: 1 } } },
  };
  const expected = await api.toCsv(TABLE, steps);
  const short = "--missing id=7 --derive lead=skill-years --where town!=t1 --where lead=-.5.. --where group=g0|g1";
  assert.equal(printed(`prepare - ${short} --merge skill:high=3.. --merge skill:low=..1`), expected);
  assert.equal(
    printed("prepare -", ...Object.entries(steps).flatMap(([name, value]) => [`--${name}`, JSON.stringify(value)])),
    expected,
  );
  assert.match(evenhand(["prepare", "-", "--where", "town"], TABLE).stderr, /--where takes COLUMN=A\|B or JSON/);
  const extra = file("extra.csv", "id,twice\n2,4\n1,2");
  assert.match(printed("prepare - --on id --where twice=2.. --join", extra), /twice\r\n1,.*,2\r\n2,.*,4\r\n$/);
});

test("--out saves the scores beside the user's columns, and never over the file that is read", async () => {
  const source = file("people.csv", TABLE);
  const out = join(folder, "scored.csv");
  const { scores } = JSON.parse(printed(`train ${source} --outcome hired --json --out`, out));
  const [header, first] = readFileSync(out, "utf8").split("\r\n");
  assert.equal(header, "id,group,skill,years,town,hired,score");
  assert.equal(Number(first.split(",").at(-1)), scores[0]);
  assert.match(evenhand(["train", source, "--outcome", "hired", "--out", source]).stderr, /which the command reads/);
  assert.equal(readFileSync(source, "utf8"), TABLE);
});

test("--setOn takes a rule's thresholds from an earlier file", async () => {
  const earlier = csv(applicants(300, 2, 5));
  const roles = { group: "group", outcome: "hired", prediction: "skill" };
  const line = "audit - --group group --outcome hired --prediction skill --rule fpr --json --setOn";
  const thresholds = await api.findThresholds(earlier, { ...roles, rule: "fpr" });
  assert.deepEqual(
    JSON.parse(printed(line, file("earlier.csv", earlier))),
    plain(await api.audit(TABLE, { ...roles, thresholds })),
  );
});
