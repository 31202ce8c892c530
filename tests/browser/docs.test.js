// Runs the manual's `html` examples, and opens its links to the page.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/shell.js";
import { launch, SINGLE_FILE, settled, visit } from "../support/browser.js";
import { EXAMPLE, makeCourse } from "../support/course.js";
import { scratchFolder } from "../support/folder.js";
import { examplesIn, PAGES } from "../support/manual.js";

const browser = await launch();
after(() => browser.close());

const folder = scratchFolder();
cpSync(join(root, "dist", "site", "embed.js"), join(folder, "embed.js"));

/** Runs in the page: the attributes that a figure does not have, or whose values it does not take. */
const strayAttributes = (figure) =>
  [...figure.attributes]
    .filter(({ name }) => !/^(style|class|id|dormant|aria-.*|data-.*)$/.test(name))
    .filter(({ name, value }) => !figure.restore(new URLSearchParams({ [name]: value })))
    .map(({ name }) => name);

for (const { place, code } of examplesIn("html")) {
  test(`the page at ${place} draws its figures`, async () => {
    writeFileSync(join(folder, "page.html"), `<!doctype html><meta charset="utf-8">${code}`);
    const { page, context, errors } = await visit(browser, pathToFileURL(join(folder, "page.html")).href);
    const tags = code.match(/(?<=<)evenhand-[\w-]+/g);
    for (const figure of await page.locator(tags.join()).all()) {
      await figure.and(page.locator("[aria-busy=false]")).locator(".caption").waitFor();
      assert.deepEqual(await figure.getByRole("alert").allTextContents(), []);
      assert.deepEqual(await figure.evaluate(strayAttributes), []);
    }
    assert.deepEqual(errors, []);
    await context.close();
  });
}

test("every link to the page in the manual opens undamaged", async () => {
  const links = new Set(
    PAGES.flatMap(({ text }) => text.match(/(?<=^|`)#(\/[a-z]|lab|homework|marking|course|credits)[^\s`]*/gm) ?? []),
  );
  assert.ok(links.has("#lab"));
  const course = makeCourse(readFileSync(join(EXAMPLE, "course.md"))).url;
  const { page, context, errors } = await visit(browser, SINGLE_FILE);
  for (const link of links) {
    await page.goto((link.includes("example=loans") ? course : SINGLE_FILE) + link);
    await settled(page);
    assert.deepEqual(await page.locator("[role=alert]:visible").allTextContents(), [], link);
  }
  assert.deepEqual(errors, []);
  await context.close();
});
