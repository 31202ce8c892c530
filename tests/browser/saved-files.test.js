// Courses, homework, links and the browser's records, as release 0.3.0 wrote them. Each must go on opening whole.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../scripts/shell.js";
import { goTo, launch, SINGLE_FILE, saved, settled } from "../support/browser.js";
import { serveSite } from "../support/command.js";
import { bring, grades, heldIn, onDisk, openAt, problems, sample, setHomework, source } from "../support/course.js";
import { button, choose, menu, press, results, show, unfold } from "../support/lab.js";
import { marks } from "../support/marks.js";
import { fillAsRelease } from "../support/storage.js";

const browser = await launch();
const site = await serveSite();
after(() => Promise.all([browser.close(), site.stop()]));

const TABLE = marks({ rows: 130 });
const LINKS = JSON.parse(sample("links-1.json"));

const save = async (page, name) => String(await saved(page, button(page, name)));
const box = (page, name) => page.getByRole("textbox", { name, exact: true });

async function open(t, hash, base) {
  const { page, context, errors } = await openAt(browser, hash, base);
  t.after(() => context.close());
  t.after(() => assert.deepEqual(errors, []));
  return page;
}

async function signIn(page) {
  await page.getByLabel("Your student number or login").fill("900100");
  await press(page, "Open my homework");
}

/** One student's earlier hand-in was preferred and marked by hand. Another's had a mistyped identifier. */
async function assertMarks(page) {
  assert.deepEqual((await grades(page)).map((row) => row.slice(1).join(" ")).sort(), ["0 0 0", "1 1 0", "3.5 1 2.5"]);
  assert.match(await save(page, "Save the grades as CSV"), /Task 2: Name a criterion\./);
}

test("both copies of a course show the students' numbers, and they and the source open in the editor", async (t) => {
  const rows = TABLE.split("\n").filter((line) => line.includes("North"));
  const selected = (group) => {
    const own = rows.filter((line) => line.startsWith(group));
    return own.filter((line) => line.split(",").at(-1) >= 0.5).length / own.length;
  };
  const gap = `a gap of ${(100 * Math.abs(selected("Men") - selected("Women"))).toFixed(1)} points`;
  const product = readFileSync(join(root, "dist", "evenhand.html"), "utf8");
  const start = product.lastIndexOf('<script type="application/json" id="evenhand-course">');
  const editor = await open(t, "#course");
  for (const name of ["course-1-students.html", "course-1-lecturer.html"]) {
    const [element] = /<script.*<\/script>/.exec(sample(name));
    const whole = product.slice(0, start) + product.slice(start).replace(/^.*?<\/script>/s, () => element);
    const page = await open(t, "#/the-audit", onDisk(whole));
    assert.ok((await page.locator("#the-audit .caption").textContent()).replace(/\s+/g, " ").includes(gap), name);
    assert.equal(await page.getByText("A private note.").count(), Number(name.includes("lecturer")));
    await bring(editor, { [name]: sample(name) });
    assert.deepEqual([await source(editor), await problems(editor)], [heldIn(sample(name)).markdown, []]);
  }
  const other = await open(t, "#course");
  await bring(other, { "source.zip": readFileSync(join(root, "tests", "saved", "course-1-source.zip")) });
  assert.deepEqual(heldIn(await save(other, "Save the lecturer’s copy")), heldIn(sample("course-1-lecturer.html")));
});

test("revised homework on a lecturer's table opens for its students, its marker and its editor", async (t) => {
  const personal = heldIn(sample("homework-2.html"));
  const page = await open(t, "#lab?v=1&permutations=19");
  await bring(page, { "mine.html": sample("homework-2.html") });
  const given = ({ homework, student, tasks, table, settings }) => [homework, student, tasks, table, settings];
  assert.deepEqual(given(heldIn(await save(page, "Save my hand-in"))), given(personal));

  await bring(page, { "homework.html": sample("class-1-own-table.html") });
  await signIn(page);
  const women = heldIn(await save(page, "Save my hand-in")).table.match(/^Women.*/gm);
  const { handIns } = JSON.parse(sample("key-2-marking.json")).marking;
  assert.equal(
    (women.filter((line) => line.split(",").at(-1) >= 0.5).length / women.length).toFixed(3),
    handIns.find(({ identifier }) => identifier === "900100").answers[0],
  );

  await goTo(page, "#marking");
  await bring(page, { "marking.json": sample("key-2-marking.json") });
  await assertMarks(page);

  await goTo(page, "#homework");
  await bring(page, { "key.json": sample("key-2-own-table.json") });
  const { sheets } = await setHomework(page, await page.getByLabel("Students").inputValue());
  assert.deepEqual(given(heldIn(sheets[0])), given(personal));
});

test("links to homework, to the simulator and to a new figure open", async (t) => {
  const page = await open(t, LINKS.simulator);
  assert.deepEqual(
    (await results(page)).audit.groups.map(({ tp, fn, fp, tn }) => [tp, fn, fp, tn].join(" ")),
    ["31 16 14 88", "85 21 20 25"],
  );
  await goTo(page, LINKS.slide);
  await page.locator(".present .caption", { hasText: "0.81 for men and 0.61 for women" }).waitFor();
  const student = await open(t, LINKS.homework);
  await signIn(student);
  const { title, rows, tasks } = heldIn(await save(student, "Save my hand-in"));
  assert.deepEqual([title, rows, tasks.map((task) => task.title)], ["By link", 100, ["Selection"]]);
});

/** `unlock` gives a page the files that open its encrypted records. */
async function assertRecords(page, unlock) {
  await goTo(page, "#marking");
  await unlock({ "key.json": sample("key-2-own-table.json") });
  await assertMarks(page);
  assert.match(await save(page, "Save the gradebook"), /"Éaa, Student",4000,900100,s_aa,A,8\.00,3\.5,/);

  await goTo(page, "#course");
  await unlock({ "marks.csv": TABLE });
  const { markdown } = heldIn(sample("course-1-lecturer.html"));
  assert.deepEqual([await source(page), await problems(page)], [`${markdown}\n---\n\n## Typed later\n`, []]);

  await goTo(page, "#lab");
  await page.locator(".kept", { hasText: "marks.csv" }).first().click();
  await settled(page);
  await page.getByText("marks.csv: 130 rows, 6 columns").waitFor();
  const threshold = page.getByRole("spinbutton", { name: /^Threshold/ }).first();
  assert.deepEqual([await menu(page, "Group").inputValue(), await threshold.inputValue()], ["region", "0.3"]);

  await press(page, "A language model…");
  await unfold(page, "Word embedding");
  assert.deepEqual(await Promise.all(["Templates", "Terms", "Targets X"].map((name) => box(page, name).inputValue())), [
    "{} wrote last.",
    "Women: Mary, Emma\nMen: John, Omar",
    "algebra, topology",
  ]);
  assert.equal(await button(page, "“{} wrote first.”").count(), 1);

  await page.locator(".kept", { hasText: "Homework 1" }).first().click();
  await settled(page);
  assert.equal(await page.getByLabel("Answer to task 2").inputValue(), "My second answer.");
}

test("a site's records open", async (t) => {
  const page = await open(t, "#credits", site.url);
  await fillAsRelease(page, "browser-2.json");
  await assertRecords(page, () => {});
  await goTo(page, "#course");
  await press(page, "Undo");
  assert.equal(await source(page), heldIn(sample("course-1-lecturer.html")).markdown);
});

test("encrypted records open with the key, the table and the identifier, or with the recovery file", async (t) => {
  const page = await open(t, "#credits", SINGLE_FILE);
  await fillAsRelease(page, "browser-2-encrypted.json");
  await goTo(page, "#lab");
  await bring(page, { "homework.html": sample("class-1-own-table.html") });
  await signIn(page);
  assert.equal(await page.getByLabel("Answer to task 2").inputValue(), "My second answer.");
  await show(page, "Data");
  await press(page, "Berkeley");
  await assertRecords(page, (files) => bring(page, files));

  await goTo(page, "#homework");
  const draft = page.locator("option", { hasText: /^Homework 2, / });
  assert.equal(await draft.count(), 0);
  await bring(page, { "evenhand-recovery.json": sample("recovery-1.json") });
  await choose(page, "Other drafts…", await draft.getAttribute("value"));
  assert.match(await source(page), /title: Homework 2.*Not yet set/s);
  assert.equal(await page.getByLabel("Students").inputValue(), "Student Éaa, 900100");
});
