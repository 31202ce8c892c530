// The handout of the whole course, for which every network trains.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, SINGLE_FILE, settled, visit } from "../support/browser.js";
import { paperFaults } from "../support/handout.js";

const browser = await launch();
after(() => browser.close());

test("networks are trained even where motion is unwanted, and no page is blank or cut", async () => {
  const { page, errors } = await visit(browser, `${SINGLE_FILE}#/start?v=1&mode=handout`);
  await settled(page);
  const batches = await page.locator(".training-controls > span").allTextContents();
  assert.ok(batches.length > 0);
  for (const text of batches) assert.match(text, /^Batch (\S+) of \1$/);
  assert.deepEqual(await page.locator(".sheet [role=alert]").allTextContents(), []);
  assert.deepEqual(await paperFaults(page), []);
  for (const name of ["Answers", "Formula sheet", "Glossary"]) await page.getByRole("checkbox", { name }).click();
  assert.deepEqual(await paperFaults(page), []);
  assert.deepEqual(errors, []);
});
