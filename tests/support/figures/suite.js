import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../browser.js";
import { assertCaptions } from "./check-captions.js";
import { FIGURES, sweep } from "./check-controls.js";
import { FIGURE_SLIDES, openFigureDriver } from "./driver.js";

/** Declares the tests of the figures that each of the two filters picks by name. */
export async function testFigures({ swept, captioned, isThorough }) {
  const browser = await launch();
  after(() => browser.close());
  const driver = await openFigureDriver(browser);
  for (const slide of FIGURE_SLIDES.filter(({ figure }) => captioned(figure)))
    test(`#/${slide.id} gives the right numbers, in the words of its snapshot`, () => assertCaptions(driver, slide));
  for (const slide of FIGURES.filter(({ figure }) => swept(figure))) {
    test(`evenhand-${slide.figure} works with every control and preset`, async () => {
      assert.deepEqual(await sweep(browser, driver, slide, isThorough), []);
    });
  }
}
