// `evenhand course`: what it makes, and what it says of a lecturer's slips.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { EXAMPLE, heldIn, makeCourse } from "../support/course.js";
import { examplesIn } from "../support/manual.js";

const example = readFileSync(join(EXAMPLE, "course.md"), "utf8");

test("the example becomes one file, which holds its Markdown and only the files that it names", () => {
  const { status, stdout, stderr, page } = makeCourse(example, { "private.csv": "a\n1\n" }, []);
  assert.deepEqual([status, stderr], [0, ""]);
  assert.match(stdout, /Whoever gets the saved course gets this data.*\n {2}loans: 1,200 rows of gender, region/);
  const { version, markdown, files } = heldIn(page);
  assert.deepEqual([version, markdown, files.map(([name]) => name)], [1, example, ["loans.csv", "logo.svg"]]);
  const policy = (html) => /<meta http-equiv="Content-Security-Policy"[^>]*>/.exec(html)[0];
  assert.equal(policy(page), policy(readFileSync(join(root, "dist", "evenhand.html"), "utf8")));
});

test("every fault is given with its line and the nearest right name, and nothing is written", () => {
  const lines = [
    ["---"],
    ["titel: A", /setting “titel”\. The nearest is “title”/],
    ["lang: English", /no language tag/],
    ["data:"],
    ["  loans:"],
    ["    file: loans.csv"],
    ["    group: gendr", /column “gendr”\. The nearest is “gender”/],
    ["  other: lons.csv", /“lons\.csv” is missing\. The nearest is “loans\.csv”/],
    ["---"],
    ["@use critera", /“critera”\. The nearest is “criteria”/],
    ["@use admissions-gues <!-- a slide -->", /The nearest is “admissions-guess”/],
    ["## Ours"],
    ["![A plot](img/plto.png)", /“img\/plto\.png” is missing\. The nearest is “img\/plot\.png”/],
    ["![Remote](https://example.org/a.png)", /is on the web/],
    ["$\\frac{1$", /cannot be typeset/],
    ["[Back](#/our)", /slide “our”\. The nearest is “ours”/],
    ["<evenhand-admisions></evenhand-admisions>", /The nearest is “evenhand-admissions”/],
    ["---"],
    ['<evenhand-audit table="loan"></evenhand-audit>', /table “loan”\. The nearest is “loans”/],
    ["@numbr 3", /The nearest is “@number”/],
    ["---"],
    ["- [ ] One", /exactly one marked as right/],
    ["- [ ] Two"],
    ["---"],
    ["@number 0.42 ± 5%", /read in two ways/],
    ["```", /never closed/],
  ];
  const { status, stderr, page } = makeCourse(lines.map(([text]) => text).join("\n"), { "img/plot.png": "" });
  assert.deepEqual([status, page], [1, undefined]);
  const said = stderr.split("\n").filter((line) => line.startsWith("made.md"));
  for (const [at, [text, expected]] of lines.entries())
    assert.match(said.find((line) => line.includes(`line ${at + 1}: `)) ?? "", expected ?? /^$/, text);
});

test("front matter that cannot be read, or is of a later version, is named", () => {
  assert.match(
    makeCourse("---\nlang: en\ntitle: Week 1: rates\n---\n").stderr,
    /line 3: The front matter cannot be read/,
  );
  assert.match(makeCourse("---\nversion: 2\n---\n").stderr, /line 2: This file is in version “2”/);
});

test("a file as Windows saves it, in other letter cases, gives the same slides", () => {
  const slides = (markdown, files) => JSON.parse(makeCourse(markdown, files, ["--json"]).stdout).slides;
  const saved = `\ufeff\n${example}`.replace("title:", "Title:").replace("logo.svg", ".\\Art\\My%20Logo.SVG");
  const typed = saved.replaceAll("@use criteria-q", "@Use #/Criteria-Q").replaceAll("\n", "\r\n");
  assert.equal(slides(typed, { "Art/my logo.svg": "<svg/>" }), 13);
});

test("rules and commands within code and comments are text", () => {
  const markdown =
    "## One\n\n```\n---\n@use nothing\n```\n\n<!--\n---\n@use nothing\n-->\n\nIt costs $5 or $10. Ask @someone.";
  assert.equal(JSON.parse(makeCourse(markdown, {}, ["--json"]).stdout).slides, 1);
});

test("it does not write over a file that it reads", () => {
  for (const out of ["made.md", "loans.csv"])
    assert.match(makeCourse(example, {}, ["--out", out]).stderr, /which the command reads/);
});

const ofCourses = ({ place, code }) => !/homework/.test(place) && code;
for (const example of examplesIn("markdown").filter(ofCourses))
  test(`the course at ${example.place} has no fault`, () => assert.equal(makeCourse(example.code).stderr, ""));
for (const example of examplesIn("yaml").filter(ofCourses))
  test(`the settings at ${example.place} have no fault`, () =>
    assert.equal(makeCourse(`---\n${example.code}\n---`).stderr, ""));
