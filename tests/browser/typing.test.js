// Pages that redraw only at a pause in typing lose nothing meanwhile. Some tests put that pause off for good.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, SINGLE_FILE, saved, settled } from "../support/browser.js";
import { COMMAND } from "../support/command.js";
import { bring, openAt, problems, source, write } from "../support/course.js";
import { scratchFolder } from "../support/folder.js";
import { handInFor, readClassFile, zipOf } from "../support/hand-ins.js";
import { button, press } from "../support/lab.js";

const browser = await launch();
after(() => browser.close());

const TEXT = "## One\n\nFirst\n\n---\n\n## Two\n\n[Away](#/nowhere)";

const withoutPauses = (page) =>
  page.evaluate(() => {
    const { setTimeout } = window;
    window.setTimeout = (work, delay) => setTimeout(work, delay === 200 ? 1e9 : delay);
  });

async function editorAfter(t, word) {
  const { page, context, errors } = await openAt(browser, "#course");
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  await write(page, TEXT);
  const end = TEXT.indexOf(word) + word.length;
  await page.locator("textarea.source").evaluate((box, end) => box.setSelectionRange(end, end), end);
  return page;
}

const names = (page) => page.locator(".parts .name span").allTextContents();

test("at a pause, the preview, the list and the problems' lines follow the keys", async (t) => {
  const page = await editorAfter(t, "First");
  await page.keyboard.type("\n\n---\n## New\nWords");
  await settled(page);
  assert.deepEqual(await names(page), ["One", "New", "Two"]);
  assert.match(await page.locator(".preview-mode").textContent(), /New\s*Words/);
  assert.match(String(await problems(page)), /^Line 13\s+There is no slide “nowhere”/);
  await page.locator(".parts .name").last().click();
  await settled(page);
  assert.match(await page.locator(".preview-mode").textContent(), /Two\s*Away/);
});

test("before a pause, a reload keeps every key, and a button acts on the slide that it names", async (t) => {
  const page = await editorAfter(t, "First");
  await withoutPauses(page);
  await page.keyboard.type("\n---\n## New");
  assert.deepEqual(await names(page), ["One", "Two"]);
  await page.locator("textarea.source").blur();
  await press(page, "Remove “Two”");
  assert.deepEqual(await names(page), ["One", "New"]);
  await page.locator("textarea.source").focus();
  await page.keyboard.type("est");
  await page.reload();
  await settled(page);
  assert.equal(await source(page), "## One\n\nFirst\n\n---\n\n## Newest\n");
});

test("another tab's text is shown at once, so that the next key does not write over it", async (t) => {
  const page = await editorAfter(t, "First");
  await withoutPauses(page);
  await page.keyboard.type("!");
  const other = await page.context().newPage();
  await other.goto(`${SINGLE_FILE}#course`);
  await other.waitForFunction(() => document.querySelector("textarea.source")?.value.includes("First!"));
  await write(other, "## Elsewhere");
  await page.waitForFunction(() => document.querySelector("textarea.source").value === "## Elsewhere");
});

test("in a large class, a mark is in the grades however soon they are saved", async (t) => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "tasks.md"), "---\nrows: 100\n---\n## Essay\n\nIs it fair?\n\n@text\n@points 20");
  spawnSync(process.execPath, [COMMAND, "homework", "tasks.md"], { cwd });
  const given = readClassFile(readFileSync(join(cwd, "homework.html"), "utf8"));
  const handIns = {};
  for (let at = 0; at < 201; at++) handIns[`${at}.html`] = await handInFor(given, `s${at}`, () => ({ Essay: "No." }));
  const { page, context } = await openAt(browser, "#marking");
  t.after(() => context.close());
  await bring(page, { "key.json": readFileSync(join(cwd, "key.json")), "all.zip": zipOf(handIns) });
  await page.getByText("Mark 201 answers by hand").click();
  await withoutPauses(page);
  await page.getByLabel("Points for s0, task 1").pressSequentially("12");
  assert.match(String(await saved(page, button(page, "Save the grades as CSV"))), /"s0",12,20,"marked"/);
  assert.equal(await page.getByText("Mark 200 answers by hand").count(), 1);
});
