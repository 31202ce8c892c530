// Walks every slide of the single file, opened from disk with no network.
import assert from "node:assert/strict";
import { goTo, SINGLE_FILE, settled, slidesOf, visit } from "./browser.js";

/** Asserts that `errorsOf` finds nothing on any slide. Each chapter is a route of its own, since axe slows in a large page. */
export async function assertSlides(browser, screen, errorsOf) {
  const { page, context, errors, requests } = await visit(browser, SINGLE_FILE, screen);
  await settled(page);
  const ids = await slidesOf(page);
  const chapters = ids.filter((id) => id.endsWith("-aims")).map((id) => id.slice(0, -"-aims".length));
  const faults = [];
  for (const id of ids) {
    const chapter = chapters.find((chapter) => id.startsWith(chapter));
    await goTo(page, chapter ? `#/${id}?v=1&route=${chapter}` : `#/${id}`);
    faults.push(...(await errorsOf(page, id)).map((fault) => `${id}: ${fault}`));
  }
  assert.deepEqual(faults, []);
  assert.deepEqual(errors, []);
  assert.deepEqual(requests, [SINGLE_FILE]);
  await context.close();
}

/** The slide on show, with its answer open. */
export async function answered(page, id) {
  const slide = page.locator(`section.present#${id}`);
  await slide.evaluate((section) => section.querySelector("details")?.setAttribute("open", ""));
  return slide;
}
