// What leaves the screen: printed pages and saved plots. And what stays dark or black on it.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { goTo, launch, opener, saved, settled } from "../support/browser.js";

const browser = await launch();
after(() => browser.close());

const open = opener(browser);

const pagesOf = async (page) =>
  (await page.pdf({ preferCSSPageSize: true })).toString("latin1").match(/\/Type \/Page\b/g).length;
const paperOf = (page) => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
const cornerOf = (canvas) => [...canvas.getContext("2d").getImageData(1, 1, 1, 1).data];
const LIGHT = "rgb(250, 248, 244)";
const WHITE = [255, 255, 255, 255];

test("the browser's Print menu gives one page that leads to the handout", async (t) => {
  for (const mode of ["slides", "read"]) {
    const page = await open(t, `#/gap-null?v=1&route=gap&mode=${mode}`);
    await page.keyboard.press("Shift");
    assert.equal(await pagesOf(page), 1);
    await settled(page);
    assert.ok(Math.abs((await page.locator("#gap-null").boundingBox()).y) < 100, "the place is kept");
    await page.emulateMedia({ media: "print" });
    assert.equal(await page.locator("section:visible, .masthead:visible").count(), 0);
    assert.match(
      await page.$eval(".lecture-view", (view) => getComputedStyle(view, "::before").content),
      /press “PDF”/,
    );
  }
});

test("the dark theme outlasts a reload, and is never printed", async (t) => {
  const page = await open(t, "#/gap-model?v=1&route=gap");
  await page.getByRole("button", { name: /light and dark/ }).click();
  await page.reload();
  await settled(page);
  const dark = await paperOf(page);
  assert.notEqual(dark, LIGHT);

  await page.evaluate(() => {
    window.print = () => document.body.classList.add("asked");
  });
  await page.getByRole("button", { name: "PDF" }).click();
  await page.locator("body.asked").waitFor();
  assert.deepEqual([await paperOf(page), await page.locator("canvas").first().evaluate(cornerOf)], [LIGHT, WHITE]);
  const slides = await page.locator("section").count();
  assert.equal(await pagesOf(page), slides);
  await page.locator("section.present#gap-model").waitFor();
  assert.equal(await paperOf(page), dark);

  await goTo(page, "#lab?v=1&example=law&tests=independence&permutations=20");
  const canvas = page.locator("canvas").first();
  await canvas.evaluate((canvas) =>
    addEventListener("beforeprint", () => {
      window.printed = [...canvas.getContext("2d").getImageData(1, 1, 1, 1).data];
    }),
  );
  await page.pdf({ pageRanges: "1" });
  await settled(page);
  assert.deepEqual(await page.evaluate(() => window.printed), WHITE);
  assert.notDeepEqual(await canvas.evaluate(cornerOf), WHITE);
});

/** Runs in the page: pictures as grey values, cut to a shape and scaled to one small size. */
async function greysOf([sources, shape]) {
  const greys = async (source) => {
    const image = Object.assign(new Image(), { src: source });
    await image.decode();
    const context = new OffscreenCanvas(1600, 900).getContext("2d");
    context.imageSmoothingQuality = "high";
    // Below the title, if it has one.
    const height = image.width / shape;
    context.drawImage(image, 0, image.height - height, image.width, height, 0, 0, 1600, 900);
    // Averaged here, since the browser drops thin lines unevenly when it shrinks a picture.
    const { data } = context.getImageData(0, 0, 1600, 900);
    const cells = Array(160 * 90).fill(0);
    for (let at = 0; at < 1600 * 900; at++)
      cells[160 * Math.floor(at / 16_000) + Math.floor((at % 1600) / 10)] += data[4 * at + 1] / 100;
    return cells;
  };
  return Promise.all(sources.map(greys));
}

const dataUrl = (type, bytes) => `data:image/${type};base64,${bytes.toString("base64")}`;

function correlation(one, other) {
  const centred = (values) => {
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    return values.map((value) => value - mean);
  };
  const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
  const [a, b] = [one, other].map(centred);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

test("B leaves nothing on the screen", async (t) => {
  const page = await open(t, "#/admissions");
  await page.keyboard.press("b");
  const [greys] = await page.evaluate(greysOf, [
    [dataUrl("png", await page.screenshot({ animations: "disabled" }))],
    16 / 9,
  ]);
  assert.equal(Math.max(...greys), 0);
});

test("a plot's PNG and SVG are the picture on the screen, as it now is", async (t) => {
  const page = await open(t, "#/start");
  for (const link of ["#/gap-model", "#/gap-null?v=1&shuffles=300", "#/impact-curve?v=1&selection=0.3"]) {
    await goTo(page, link);
    const plot = page.locator("section.present evenhand-plot").last();
    const file = (format) => saved(page, plot.getByRole("button", { name: `Save as ${format}` }));
    const [shown, shape] = await plot
      .locator("canvas")
      .evaluate((canvas) => [canvas.toDataURL(), canvas.offsetWidth / canvas.offsetHeight]);
    const svg = await file("SVG");
    const pictures = [shown, dataUrl("png", await file("PNG")), dataUrl("svg+xml", svg)];
    const [screen, ...files] = await page.evaluate(greysOf, [pictures, shape]);
    const likeness = files.map((greys) => correlation(screen, greys));
    t.diagnostic(`${link}: ${likeness.map((value) => value.toFixed(3))}`);
    assert.ok(Math.min(...likeness) > 0.98, `${link}: ${likeness}`);
    assert.ok(String(svg).includes(`>${await plot.locator("header b").textContent()}</text>`));
  }
});
