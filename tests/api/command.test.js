import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { audit, permutationTest } from "evenhand";
import { root } from "../../scripts/shell.js";
import { COMMAND, evenhand } from "../support/command.js";
import { scratchFolder } from "../support/folder.js";
import { bundled } from "../support/reference.js";

const BERKELEY = ["--group", "gender", "--prediction", "admit", "--positive", "Admitted", "--count", "count"];
const OPTIONS = { group: "gender", prediction: "admit", positive: "Admitted", count: "count" };

test("--json prints what the API returns", async () => {
  assert.deepEqual(
    JSON.parse(evenhand(["audit", "berkeley.csv", ...BERKELEY, "--json"]).stdout),
    await audit(bundled("berkeley.csv"), OPTIONS),
  );
  const result = await permutationTest(bundled("berkeley.csv"), { ...OPTIONS, given: "dept", seed: 3 });
  const printed = JSON.parse(
    evenhand(["test", "--json", "berkeley.csv", ...BERKELEY, "--given", "dept", "--seed=3"]).stdout,
  );
  assert.deepEqual(printed, { ...result, null: [...result.null] });
});

test("a table is printed, with findings in words", () => {
  assert.match(
    evenhand(["audit", "berkeley.csv", ...BERKELEY]).stdout,
    /Female +1,835 +30\.4%[\s\S]*selected 30 times in 100 in “Female”, and 45 in “Male”/,
  );
  assert.match(
    evenhand(["test", "berkeley.csv", ...BERKELEY, "--hypothesis", "independence"]).stdout,
    /None of 1,000 permutations/,
  );
});

test("flags take lists, maps and negative numbers, and labels cannot steer the terminal", () => {
  const csv = "sex,age,score\nf\x1b[31m,20,-2\nm,30,0\nm,50,-1\n";
  const words = [
    "audit",
    "-",
    "--group",
    "sex,age",
    "--bands",
    "age=40,",
    "--prediction",
    "score",
    "--threshold",
    "-1",
  ];
  const { groups } = JSON.parse(evenhand([...words, "--json"], csv).stdout);
  assert.deepEqual(
    groups.slice(1).map(({ name, rates }) => [name, rates.selection.value]),
    [
      ["m × age < 40", 1],
      ["m × age ≥ 40", 1],
    ],
  );
  assert.ok(!evenhand(words, csv).stdout.includes("\x1b"));
});

test("a failure prints its message and exits with 1", () => {
  const failures = [
    [["audit", "berkeley.csv", ...BERKELEY, "--outcome", "admitt"], /Did you mean “admit”/],
    [["audit", "nowhere.csv", ...BERKELEY], /nowhere\.csv/],
    [["audit", "berkeley.csv", ...BERKELEY, "--seed", "1"], /no flag --seed/],
    [["test", "berkeley.csv", ...BERKELEY, "--steps", "many"], /--steps must be a whole number/],
    [["audit", "berkeley.csv", "--group", "--json"], /needs a value/],
    [["audit"], /Name a file/],
    [["adit"], /no command/],
  ];
  for (const [words, message] of failures) {
    const { status, stdout, stderr } = evenhand(words);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /\n +at /);
  }
});

test("one bad file among several does not stop the rest", () => {
  const { status, stdout } = evenhand(["audit", "compas_counts.csv", "berkeley.csv", ...BERKELEY, "--json"]);
  const [bad, good] = JSON.parse(stdout);
  assert.deepEqual(
    [status, bad.error.code, good.file, good.result.reference],
    [1, "unknown-column", "berkeley.csv", "Male"],
  );
});

test("the flags say how a file is read", () => {
  const roles = ["--group", "1", "--prediction", "2", "--json"];
  const bytes = Buffer.from("Z\xfcrich  1\nBern    0\n", "latin1");
  const reading = ["--header", "none", "--separator", " ", "--encoding", "latin1"];
  const { groups } = JSON.parse(evenhand(["audit", "-", ...roles, ...reading], bytes).stdout);
  assert.deepEqual(
    groups.map(({ name }) => name),
    ["Zürich", "Bern"],
  );
  assert.equal(evenhand(["audit", "-", ...roles, "--header", "false", "--separator", "tab"], "a,b\t1\nc\t0").status, 0);
});

test("a workbook's sheet and hidden rows are named beside the result", () => {
  const book = join(root, "tests", "reference", "files", "book.ods");
  const { stdout, stderr } = evenhand(["audit", book, "--group", "side", "--outcome", "hired", "--json"]);
  assert.equal(JSON.parse(stdout).rows.used, 8);
  assert.match(stderr, /book\.ods: Read from the sheet “Data”, including 2 rows that it hides or filters out\./);
});

test("a flag that takes one value is refused with two", () => {
  for (const twice of [
    ["--given", "dept", "--given", "count"],
    ["--types", "dept=numeric", "--types", "dept=categorical"],
  ]) {
    const { status, stderr } = evenhand(["test", "berkeley.csv", ...BERKELEY, ...twice]);
    assert.equal(status, 1);
    assert.match(stderr, /takes one value( for “dept”)?, but is given both “\w+” and “\w+”/);
  }
});

test("output that is not written in full is a failure, but a closed pipe is none", {
  skip: !existsSync("/dev/full"),
}, () => {
  const command = `"${process.execPath}" "${COMMAND}" test berkeley.csv ${BERKELEY.join(" ")} --given dept`;
  const run = (line) =>
    spawnSync("bash", ["-o", "pipefail", "-c", line], { cwd: join(root, "www", "data"), encoding: "utf8" });
  const partly = `ulimit -f 1; ${command} --json > "${join(scratchFolder(), "out")}"`;
  for (const line of [
    `${command} > /dev/full`,
    `${command} --json > /dev/full`,
    `${command} --help > /dev/full`,
    partly,
  ]) {
    const { status, stderr } = run(line);
    assert.deepEqual([status, /could not be written/.test(stderr)], [1, true], line);
  }
  const { status, stderr } = run(`${command} --json --permutations 100000 | head -c 1`);
  assert.deepEqual([status, stderr], [0, ""]);
});

test("a command's help lists only its own flags", () => {
  const flagsIn = (...words) => evenhand(words).stdout.match(/(?<=^ {2})--\w+/gm);
  assert.deepEqual(flagsIn("homework", "--help"), ["--out", "--key", "--revise", "--json"]);
  assert.deepEqual(flagsIn("help", "course"), ["--out", "--copy", "--json"]);
  for (const flag of ["--revise", "--group"]) assert.ok(flagsIn("--help").includes(flag), flag);
});
