import assert from "node:assert/strict";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { root } from "../../scripts/shell.js";
import { arrivesAt, goTo, launch, PROJECTOR, present, SINGLE_FILE, settled, visit } from "../support/browser.js";
import { readChapters } from "../support/chapters.js";
import { serveSite } from "../support/command.js";

const browser = await launch();
const site = await serveSite();
after(() => Promise.all([browser.close(), site.stop()]));

async function open(hash, base = SINGLE_FILE, options = PROJECTOR) {
  const visited = await visit(browser, base + hash, options);
  await settled(visited.page);
  return visited;
}

const cells = (page) => present(page).locator("td.cell b").allTextContents();

test("#/admissions opens on the filled confusion matrices, and its four views agree", async () => {
  const { page } = await open("#/admissions");
  assert.deepEqual(await cells(page), ["4,800", "400", "1,200", "3,600", "3,200", "600", "800", "5,400"]);
  assert.deepEqual(
    await present(page)
      .locator(".holds")
      .evaluateAll((items) => items.map(({ dataset }) => dataset.criterion)),
    ["sufficiency"],
  );
  await page.getByRole("radio", { name: "Opportunity" }).check();
  assert.deepEqual(await present(page).locator(".criteria b").allTextContents(), [
    "gap of 11.0 points",
    "✓ holds",
    "gap of 3.7 points",
    "gap of 7.1 points",
  ]);
  await page.getByRole("radio", { name: "Parity" }).check();
  await page.getByRole("radio", { name: "Changes" }).check();
  assert.deepEqual(await cells(page), ["−800", "+800", "−200", "+200", "+100", "−100", "+900", "−900"]);
  await page.getByRole("radio", { name: "Formulas" }).check();
  assert.equal(await present(page).locator("[data-cell=tp]").last().textContent(), "4,000 × 0.8\n+ 1,000 × 0.1");
  await page.getByRole("radio", { name: "Guess" }).check();
  await page.getByRole("button", { name: "Reveal the false negatives among Women" }).click();
  assert.deepEqual((await cells(page)).slice(0, 3), ["?", "1,200", "?"]);
});

test("a figure's state is in the link, survives leaving the slide, and resets", async () => {
  const { page } = await open("#/admissions");
  await page.getByLabel("Places per applicant").fill("0.3");
  await page.waitForURL(/#\/admissions\?v=1&capacity=0\.3$/);
  const changed = await cells(page);
  assert.deepEqual(await cells((await open(new URL(page.url()).hash)).page), changed);
  await goTo(page, "#/start");
  await goTo(page, "#/admissions");
  assert.deepEqual(await cells(page), changed);
  await page.getByRole("button", { name: "Reset" }).click();
  await page.waitForURL(/#\/admissions$/);
});

test("a damaged link opens the default view and says so", async () => {
  for (const hash of [
    "#/admissions?v=1&capacity=7",
    "#/admissions?v=2&capacity=0.3",
    "#/admissions?v=1&route=nowhere",
    "#/nowhere",
  ]) {
    const { page, context, errors } = await open(hash);
    assert.match(await page.locator("#notice:visible").textContent(), /damaged/);
    assert.deepEqual([errors, (await cells(page))[0]], [[], hash === "#/nowhere" ? undefined : "4,800"]);
    await context.close();
  }
});

test("a clicker turns slides after a slider was touched, and the keyboard still works a slider", async () => {
  const { page } = await open("#/admissions");
  await page.getByLabel("Women qualified").click();
  await settled(page);
  await page.keyboard.press("ArrowRight");
  await arrivesAt(page, "admissions-parity");

  const slider = present(page).getByLabel("Men qualified", { exact: false }).last();
  await slider.focus();
  await page.keyboard.press("ArrowRight");
  assert.equal(await slider.inputValue(), "0.41");
  await page.keyboard.press("PageDown");
  await arrivesAt(page, "admissions-exercise");
  await page.keyboard.press("PageDown");
  await present(page).locator("details[open]").waitFor();
  await goTo(page, "#/admissions-parity");
  assert.equal(await slider.inputValue(), "0.41");
});

test("links can be gone back from, the toolbar leaves Space to the deck, and the overview shows other slides", async () => {
  const { page } = await open("#/contents");
  await page.getByRole("link", { name: "Group criteria" }).click();
  await arrivesAt(page, "criteria-aims");
  await page.goBack();
  await arrivesAt(page, "contents");
  await page.getByRole("button", { name: /light and dark/ }).click();
  await settled(page);
  await page.keyboard.press("Space");
  await arrivesAt(page, "decisions-aims");
  await page.keyboard.press("Escape");
  await page.locator("#decisions-where").click();
  await arrivesAt(page, "decisions-where");
});

test("permutations grow the null distribution, and swaps show their odds", async () => {
  const { page } = await open("#/gap-null?v=1&shuffles=0");
  for (const [more, total] of [
    ["+1", "1"],
    ["+10", "11"],
    ["+100", "111"],
    ["+1,000", "1,111"],
  ]) {
    await page.getByRole("button", { name: more, exact: true }).click();
    await page
      .getByRole("img", { name: new RegExp(`^Null distribution of ${total} \\w+\\. Observed .*, p = `) })
      .waitFor();
  }
  await page.getByRole("button", { name: "Table" }).last().click();
  const counts = await present(page).locator("table.data td").allTextContents();
  assert.equal(
    counts.reduce((sum, count) => sum + Number(count), 0),
    1111,
  );
  await goTo(page, "#/gap-swaps");
  const caption = present(page).locator(".caption");
  const before = await caption.innerText();
  assert.match(before, /\d+%/);
  await present(page).locator(".panel").getByRole("button").first().click();
  await page.waitForURL(/step=1/);
  const decided = await caption.innerText();
  assert.ok(decided.startsWith(before) && decided.length > before.length, decided);
});

test("a threshold can be dragged over the people, at a deck's scale", async () => {
  const { page } = await open("#/criteria-parity", SINGLE_FILE, { viewport: { width: 1920, height: 1080 } });
  const { x, y, width, height } = await page.getByRole("img", { name: /^Blue/ }).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + 2, y + height / 2, { steps: 3 });
  await page.mouse.up();
  assert.match(await present(page).locator(".caption").textContent(), /^100% of Blues/);
  await page.getByRole("button", { name: "Close this gap" }).click();
  assert.match(await present(page).locator(".caption").textContent(), /a gap of [02]\.0 points/);
});

test("a canvas has a pixel for each of the screen's, under a deck's scale", async () => {
  const { page } = await open("#/gap-model", SINGLE_FILE, {
    viewport: { width: 1920, height: 1080 },
    deviceScaleFactor: 2,
  });
  const ratio = await present(page)
    .locator("canvas")
    .evaluate((canvas) => canvas.width / canvas.getBoundingClientRect().width);
  assert.ok(Math.abs(ratio - 2) < 0.01, String(ratio));
});

test("the ready-made routes fit their minutes, cover and contents included", async (t) => {
  const { page, context } = await open("#/contents");
  t.after(() => context.close());
  const slides = (await readChapters(page)).flatMap(({ slides }) => slides);
  for (const minutes of [90, 50]) {
    await page.getByRole("button", { name: `${minutes} minutes` }).click();
    await settled(page);
    const shown = await page.$$eval("section", (sections) => sections.map(({ id }) => id));
    const planned = slides.reduce((sum, { id, seconds }) => sum + (shown.includes(id) ? seconds / 60 : 0), 0);
    assert.ok(planned + 1 <= minutes && planned >= 0.9 * minutes, `${planned} minutes for ${minutes}`);
    const stated = Number.parseInt(await page.locator(".total").textContent(), 10);
    assert.ok(Math.abs(stated - planned) <= 0.501, `${stated} stated for ${planned}`);
  }
});

test("chapters are picked, ordered and shortened in the page, and the link keeps the route", async () => {
  const { page } = await open("#/contents?v=1&route=decisions.algorithm.gap");
  await page.getByLabel("Include “Decisions about people”").uncheck();
  const row = page.getByRole("listitem").filter({ has: page.locator("[href='#/gap-aims']") });
  await row.getByRole("button", { name: /earlier/ }).click();
  await row.getByRole("button", { name: /^Short/ }).click();
  await page.waitForURL(/route=gap_short\.algorithm$/);
  const other = (await open(new URL(page.url()).hash)).page;
  await other.keyboard.press("ArrowRight");
  await other.waitForURL(/#\/gap-aims\?v=1&route=gap_short\.algorithm$/);
  assert.equal(await other.locator("#gap-clusters").count(), 0);

  // A slide that the short form leaves out is a detour.
  await goTo(other, "#/gap-clusters");
  assert.match(await present(other).getAttribute("data-chapter"), /^Not in your route/);
  await other.keyboard.press("ArrowRight");
  await other.waitForURL(/#\/gap-exercise\?v=1&route=gap_short\.algorithm$/);
  assert.equal(await other.locator("#gap-clusters").count(), 0);
});

for (const [where, base] of [
  ["from disk", SINGLE_FILE],
  ["served", site.url],
]) {
  test(`the page may not reach another origin, ${where}`, async (t) => {
    const other = await serveSite();
    t.after(other.stop);
    const { page, context } = await open("#lab", base, { offline: false });
    const blocked = await page.evaluate(async (url) => {
      const directives = new Set();
      addEventListener("securitypolicyviolation", (event) => directives.add(event.effectiveDirective));
      const load = (tag) =>
        new Promise((resolve) =>
          document.body.append(
            Object.assign(document.createElement(tag), { src: url, onerror: resolve, onload: resolve }),
          ),
        );
      await Promise.allSettled([fetch(url, { mode: "no-cors" }), load("img"), load("script")]);
      await new Promise((resolve) => setTimeout(resolve, 200));
      return [...directives].sort();
    }, other.url);
    assert.deepEqual(blocked, ["connect-src", "img-src", "script-src-elem"]);
    await context.close();
  });
}

test("the site draws #/admissions within 350 KB, and loads data and other chapters later", async (t) => {
  const { page, requests } = await open("#/admissions", site.url);
  assert.equal((await cells(page)).length, 8);
  await page.waitForLoadState("networkidle");
  const sizes = await Promise.all(
    [...new Set(requests)].map(async (url) => gzipSync(await (await fetch(url)).arrayBuffer()).length),
  );
  const total = sizes.reduce((sum, size) => sum + size, 0);
  t.diagnostic(`${Math.round(total / 1000)} KB gzipped`);
  assert.ok(total <= 350_000, `${total} bytes`);
  assert.deepEqual(
    requests.filter((url) => !url.startsWith(site.url) || /\.bin$|closing|\/core-.*wasm/.test(url)),
    [],
  );
});

test("the PDF has a page for each slide, with every figure drawn", async () => {
  const { page, errors } = await open("#/start?v=1&mode=print&route=admissions.gap");
  const inked = (canvas) =>
    new Set(new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)).size >
    20;
  const canvases = await page.locator("canvas").all();
  assert.deepEqual(await Promise.all(canvases.map((canvas) => canvas.evaluate(inked))), Array(9).fill(true));
  const pdf = (await page.pdf({ preferCSSPageSize: true })).toString("latin1");
  assert.equal(pdf.match(/\/Type \/Page\b/g).length, await page.locator("section").count());
  assert.deepEqual(errors, []);
});

test("the top-level page leads to the single file or, before a build, says how to get it", async (t) => {
  const { page } = await visit(browser, pathToFileURL(join(root, "index.html")).href);
  await page.waitForURL(/dist\/evenhand\.html/);
  const unbuilt = mkdtempSync(join(tmpdir(), "evenhand-"));
  t.after(() => rmSync(unbuilt, { recursive: true }));
  cpSync(join(root, "index.html"), join(unbuilt, "index.html"));
  await page.goto(pathToFileURL(join(unbuilt, "index.html")).href);
  assert.match(await page.locator("main").innerText(), /npm run build/);
});

test("a slide that is left while its figure wakes does not stay busy", async () => {
  const { page, context } = await open("#/admissions-guess");
  await page.keyboard.press("PageDown");
  await settled(page);
  const figure = page.locator("#admissions-guess [dormant]");
  await figure.evaluate(
    (figure) =>
      new Promise((resolve) => {
        const press = (key, keyCode) => document.dispatchEvent(new KeyboardEvent("keydown", { key, keyCode }));
        const waking = new MutationObserver(() => {
          waking.disconnect();
          press("Home", 36);
          setTimeout(resolve);
        });
        waking.observe(figure, { attributeFilter: ["aria-busy"] });
        press("PageUp", 33);
      }),
  );
  await arrivesAt(page, "start");
  assert.notEqual(await figure.getAttribute("aria-busy"), "true");
  await context.close();
});
