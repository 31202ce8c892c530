// The results that a figure gives: while it works, beside its plot, and as a file.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, saved } from "../support/browser.js";
import { openFigureDriver, RESET } from "../support/figures/driver.js";
import { assertSnapshot } from "../support/snapshot.js";

const browser = await launch();
after(() => browser.close());
const driver = await openFigureDriver(browser);

test("an old result is never given under new settings, neither while working nor after Cancel", async () => {
  await driver.show("enforcing-reduction");
  const old = await driver.take();
  const working = await driver.takeWithoutWaiting("Constraint: Equal opportunity");
  assert.equal(working.caption, old.caption);
  const cancelled = await driver.take("Cancel");
  assert.deepEqual([cancelled.caption, cancelled.charts], ["Cancelled, so these settings have no result.", []]);
  assert.match((await driver.take("Run again")).caption, /TPR gap/);
});

test("a result that is late is replaced by a note that the figure is working", async () => {
  await driver.show("enforcing-reduction");
  await driver.take(RESET);
  // Each change starts the work again before it can end.
  await driver.slide.locator("[type=range]").evaluate(async (slider) => {
    while (!slider.getRootNode().querySelector(".outdated")) {
      slider.value = slider.value === slider.min ? slider.max : slider.min;
      slider.dispatchEvent(new Event("input"));
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    window.lateCaption = slider.getRootNode().querySelector(".caption").textContent.trim();
  });
  assert.equal(await driver.page.evaluate(() => window.lateCaption), "Working…");
  await driver.take();
  assert.equal(await driver.slide.locator(".outdated").count(), 0);
});

test("the sentence beside a verdict gives the gap of the chosen criterion", async () => {
  await driver.show("closing-verdicts");
  const steps = await driver.steps();
  for (const data of steps.filter((step) => step.startsWith("Data: "))) {
    for (const criterion of steps.filter((step) => step.startsWith("Criterion: "))) {
      const { panel } = await driver.take(data, criterion);
      const gap = await driver.slide.locator(".criteria .chosen b").textContent();
      assert.ok(panel[0].includes(gap), `${data}, ${criterion}: “${panel[0]}” lacks “${gap}”`);
    }
  }
});

for (const id of ["trade-off-curve", "impossibility-pairs", "causes-effects"]) {
  test(`the SVG saved from #/${id} has the plot's words, and is as its snapshot`, async () => {
    await driver.show(id);
    const { charts } = await driver.take();
    const plot = driver.slide.locator("evenhand-plot");
    // At a size that no change of the slide's layout moves.
    await plot.locator(".surface").evaluate(({ style }) => {
      style.cssText = "flex: none; width: 800px; height: 400px; font-size: 16px";
    });
    const svg = String(await saved(driver.page, plot.getByRole("button", { name: "Save as SVG" })));
    for (const words of charts[0].slice(2)) assert.ok(svg.includes(words), words);
    assertSnapshot(`${id}.svg`, svg);
  });
}
