// Every slide, on a projector and on a phone.
import { after, test } from "node:test";
import { launch, PHONE, PROJECTOR } from "../support/browser.js";
import { overflowing, violations } from "../support/inspect.js";
import { answered, assertSlides } from "../support/slides.js";

const browser = await launch();
after(() => browser.close());

async function drawingFaults(slide) {
  const isUndrawn = (await slide.locator("[aria-busy]").count()) > (await slide.locator(".caption").count());
  const lacksNumber = (await slide.getByText(/\bNaN\b|\[object |Infinity/).count()) > 0;
  return [
    ...(await slide.evaluate(overflowing)),
    ...(await slide.locator("[role=alert]").allTextContents()),
    ...(isUndrawn ? ["its figure is not drawn"] : []),
    ...(lacksNumber ? ["a number is missing"] : []),
  ];
}

async function accessibilityFaults(page, id) {
  const selector = `#${id}, .masthead`;
  const inLight = await violations(page, selector);
  await page.emulateMedia({ colorScheme: "dark" });
  // Only the colours differ.
  const inDark = await violations(page, selector, ["color-contrast", "link-in-text-block"]);
  await page.emulateMedia({ colorScheme: "light" });
  return [...inLight, ...inDark.map((fault) => `${fault}, in dark`)];
}

test("every slide is drawn, fits a projector, and is accessible in light and dark", () =>
  assertSlides(browser, PROJECTOR, async (page, id) => [
    ...(await drawingFaults(await answered(page, id))),
    ...(await accessibilityFaults(page, id)),
  ]));

test("every slide reads on a phone without scrolling sideways", () =>
  assertSlides(browser, PHONE, async (page, id) => {
    const { y } = await page.locator(`#${id}`).boundingBox();
    const misses = y < 0 || y > 100 ? [`its link leads ${y} pixels off`] : [];
    return [...misses, ...(await page.locator(`.read-mode > #${id}`).evaluate(overflowing))];
  }));
