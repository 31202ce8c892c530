// The glossary, the formula sheet and the search.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { arrivesAt, launch, PHONE, SINGLE_FILE, settled, visit } from "../support/browser.js";
import { readChapters } from "../support/chapters.js";
import { serveSite } from "../support/command.js";
import { violations } from "../support/inspect.js";

const browser = await launch();
after(() => browser.close());

async function open(t, url, options) {
  const { page, context, errors, requests } = await visit(browser, url, options);
  t.after(() => context.close());
  t.after(() => assert.deepEqual(errors, []));
  await settled(page);
  return { page, context, requests };
}

const dialog = (page) => page.getByRole("dialog");
const linksIn = (page, list) =>
  page.$$eval(`dialog .${list} dt a`, (links) => links.map((link) => link.getAttribute("href").slice(2)));

async function lookUp(page) {
  await page.keyboard.press("Control+k");
  await dialog(page).locator(".entries").first().waitFor();
}

test("every entry and formula of the chapters is listed, with a link to its slide", async (t) => {
  const { page } = await open(t, `${SINGLE_FILE}#/admissions?v=1&route=admissions`);
  const slides = (await readChapters(page)).flatMap(({ slides }) => slides);
  const slidesOf = (kind) => slides.flatMap((slide) => slide[kind].map(() => slide.id));
  await page.getByRole("button", { name: "Glossary" }).click();
  await settled(page);
  assert.deepEqual((await linksIn(page, "terms")).sort(), slidesOf("entries").sort());
  const entry = dialog(page).locator(".terms > div", { has: page.getByText("Statistical parity", { exact: true }) });
  assert.match(await entry.first().textContent(), /Also:.*demographic parity/i);
  await page.getByRole("radio", { name: "Formula sheet" }).check();
  assert.deepEqual(await linksIn(page, "formulas"), slidesOf("formulas"));
  assert.equal(await dialog(page).locator("figure:has(.katex-display math)").count(), slidesOf("formulas").length);
});

test("the search finds synonyms, either spelling, and a slip of the finger", async (t) => {
  const { page } = await open(t, `${SINGLE_FILE}#/start`);
  await lookUp(page);
  const find = async (query) => {
    await page.getByRole("searchbox").fill(query);
    return { first: await dialog(page).locator("dt a").first().textContent(), slides: await linksIn(page, "slides") };
  };
  for (const query of ["demographic parity", "demographic_parity_difference", "what is statistical par"]) {
    const { first, slides } = await find(query);
    assert.equal(first, "Statistical parity", query);
    assert.ok(slides.includes("criteria-parity"), query);
  }
  for (const [british, other] of [
    ["equalised odds", "Equalized Odds"],
    ["neighbours", "neighbor"],
    ["colour", "color"],
    ["normalising flow", "normalizing flows"],
    ["Rényi", "renyi"],
  ]) {
    const found = await find(british);
    assert.ok(found.slides.length > 0, british);
    assert.deepEqual(await find(other), found);
  }
  assert.equal((await find("preprocessing")).first, "Pre-processing");
  assert.equal((await find("confownder")).first, "Confounder");
  await page.getByRole("searchbox").fill("<b>xylophone</b>");
  assert.match(await dialog(page).getByRole("status").textContent(), /^Nothing was found/);
});

test("a look-up by keyboard, and the way back, keep the slide, the route and the figure", async (t) => {
  const link = "#/admissions?v=1&capacity=0.3&route=admissions";
  const { page, context } = await open(t, SINGLE_FILE + link);
  await lookUp(page);
  // Most of these keys mean something to the deck.
  await page.keyboard.type("sob f.");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Escape");
  assert.equal(await page.locator("dialog[open], .reveal.overview, .reveal.paused").count(), 0);
  assert.deepEqual([new URL(page.url()).hash, context.pages().length], [link, 1]);

  await lookUp(page);
  await page.keyboard.type("confounder");
  await page.keyboard.press("Enter");
  await page.waitForURL(/#\/gap-.*route=admissions$/);
  await lookUp(page);
  await page.keyboard.type("demographic parity");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.waitForURL(/#\/criteria-.*route=admissions$/);
  await lookUp(page);
  await page.getByRole("link", { name: /^← Back to/ }).click();
  await page.waitForURL(SINGLE_FILE + link);
  await settled(page);
  assert.equal(await page.locator(".present").getByLabel("Places per applicant").inputValue(), "0.3");
});

test("a clicker goes on, with the glossary open or just closed, and the speaker looks up unseen", async (t) => {
  const { page, context } = await open(t, `${SINGLE_FILE}#/start?v=1&route=admissions`);
  await page.getByRole("button", { name: "Glossary" }).click();
  await settled(page);
  await page.getByRole("button", { name: "Close" }).click();
  await page.keyboard.press("Space");
  await arrivesAt(page, "contents");
  await lookUp(page);
  await page.keyboard.press("PageUp");
  await arrivesAt(page, "start");
  assert.equal(await dialog(page).count(), 0);

  const [speaker] = await Promise.all([context.waitForEvent("page"), page.keyboard.press("s")]);
  await arrivesAt(speaker, "start");
  await lookUp(speaker);
  assert.equal(await dialog(page).count(), 0);
  await lookUp(page);
  await speaker.getByRole("searchbox").fill("demographic parity");
  await speaker.locator(".slides a[href='#/criteria-parity']").click();
  for (const window of [page, speaker]) {
    await arrivesAt(window, "criteria-parity");
    assert.equal(await dialog(window).count(), 0);
  }
});

test("on a phone it fits, is accessible in light and dark, and keeps the reader's place", async (t) => {
  const { page } = await open(t, `${SINGLE_FILE}#/admissions?v=1&route=admissions`, PHONE);
  const top = await page.evaluate(() => scrollY);
  await page.getByRole("button", { name: "Glossary" }).tap();
  await settled(page);
  const tooWide = () =>
    page.$$eval("html, dialog :is(.scroller, .katex-display)", (all) =>
      all.filter((it) => it.scrollWidth > it.clientWidth + 2).map((it) => it.textContent.slice(0, 60)),
    );
  assert.deepEqual(await tooWide(), []);
  await page.getByRole("radio", { name: "Formula sheet" }).check();
  await page.evaluate(() => document.fonts.ready);
  assert.deepEqual(await tooWide(), []);
  await page.getByRole("searchbox").fill("equalised odds");
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await violations(page, "dialog"), []);
  }
  await page.getByRole("button", { name: "Close" }).tap();
  assert.equal(await page.evaluate(() => scrollY), top);
});

test("the site fetches the glossary and the handout only when they are asked for", async (t) => {
  const site = await serveSite();
  t.after(site.stop);
  const { page, requests } = await open(t, `${site.url}#/admissions`);
  const late = () => requests.filter((url) => /glossary|handout|back-matter/.test(url));
  assert.deepEqual(late(), []);
  await lookUp(page);
  assert.ok(late().length > 0);
});
