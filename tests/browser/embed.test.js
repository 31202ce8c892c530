// Figures in other people's pages and decks, opened from disk.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/shell.js";
import { launch, SINGLE_FILE, visit } from "../support/browser.js";
import { embeddingPage } from "../support/embed.js";

const browser = await launch();
after(() => browser.close());

async function embed(t, body) {
  const { page, context } = await visit(browser, embeddingPage(body));
  t.after(() => context.close());
  await page.waitForFunction(
    () => document.querySelector("[aria-busy]") && !document.querySelector("[aria-busy=true]"),
  );
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  return page;
}

test("one script and one tag put a figure in someone else's page or deck", async () => {
  const example = (name) => visit(browser, pathToFileURL(join(root, "examples", name)).href);
  const inPage = await example("page.html");
  await inPage.page.getByText(/\d of 1,000 /).waitFor();
  await inPage.page.locator("evenhand-null-distribution").evaluate((figure) => figure.setAttribute("shuffles", "20"));
  await inPage.page.getByText(/\d of 20 /).waitFor();

  const { page, errors } = await example("deck.html");
  const slider = page.locator("evenhand-trade-off").getByRole("slider").first();
  await slider.focus();
  await page.waitForFunction(
    () => document.querySelector("evenhand-trade-off").getBoundingClientRect().bottom < innerHeight,
  );
  await page.keyboard.press("ArrowRight");
  assert.equal(await slider.inputValue(), "0.26");
  await page.keyboard.press("PageDown");
  await page.locator("section.present").getByText("Your next slide").waitFor();
  assert.deepEqual([...inPage.errors, ...errors], []);
});

test("in a page with no charset or doctype, two figures share a flex row and keep their text", async (t) => {
  const figure = '<evenhand-admissions style="color-scheme: dark; --figure-font-size: 14px"></evenhand-admissions>';
  const page = await embed(t, `<div style="display: flex">${figure}${figure}</div>`);
  for (const one of await page.locator("evenhand-admissions").all()) {
    assert.equal((await one.boundingBox()).width, (1280 - 16) / 2);
    assert.equal(await one.getByRole("button").last().textContent(), "↺ Reset");
    const cell = await one
      .locator("td.cell")
      .first()
      .evaluate((cell) => getComputedStyle(cell).color);
    assert.equal(cell, "rgb(236, 238, 242)");
  }
});

test("a figure keeps to a height that it can fit, and outgrows one that it cannot", async (t) => {
  const styled = (height) =>
    `<evenhand-verdicts style="color-scheme: dark; height: ${height}; --figure-font-size: 20px"></evenhand-verdicts>`;
  const page = await embed(t, styled("30em") + styled("10em"));
  const heights = [];
  for (const figure of await page.locator("evenhand-verdicts").all()) {
    const [box, cards, caption] = await Promise.all(
      [figure, figure.locator(".criteria"), figure.locator(".caption")].map((part) => part.boundingBox()),
    );
    assert.ok(cards.y + cards.height <= caption.y && caption.y + caption.height <= box.y + box.height);
    heights.push(box.height);
  }
  assert.ok(heights[0] === 600 && heights[1] > 200, String(heights));
});

test("a slide's address holds every setting that the slide gives its figure", async (t) => {
  const folder = join(root, "www", "lecture", "chapters");
  const slides = readdirSync(folder)
    .flatMap((file) => readFileSync(join(folder, file), "utf8").split("<section"))
    .map((text) => [/id="(.*?)"/.exec(text)?.[1], /<evenhand-[\w-]+ (.*?)>/.exec(text)?.[1]])
    .filter(([, attributes]) => attributes);
  assert.ok(slides.some(([id]) => id === "images-flow"));
  const { page, context } = await visit(browser, SINGLE_FILE);
  t.after(() => context.close());
  for (const [id, attributes] of slides) {
    await page.evaluate((id) => location.assign(`#/${id}`), id);
    const query = new URLSearchParams([...attributes.matchAll(/([\w-]+)="(.*?)"/g)].map((match) => match.slice(1)));
    await page.waitForURL(({ hash }) => hash === `#/${id}?v=1&${query}`);
  }

  await page.evaluate(() => location.assign("#/admissions-parity"));
  await page.locator("#admissions-parity").getByLabel("Places per applicant").fill("0.3");
  await page.waitForURL(/capacity/);
  const copied = [...new URLSearchParams(page.url().split("?")[1])].map(([name, value]) => `${name}="${value}"`);
  const other = await embed(t, `<evenhand-admissions ${copied.join(" ")}></evenhand-admissions>`);
  assert.equal(await other.locator(".stage").textContent(), await page.locator(".present .stage").textContent());
});
