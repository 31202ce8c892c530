// Drives the lecture's figures in Chromium, one slide at a time.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../../scripts/shell.js";
import { goTo, SINGLE_FILE, settled, visit } from "../browser.js";
import { overflowing } from "../inspect.js";
import { inPageControls } from "./in-page-controls.js";

export const RESET = "↺ Reset";

const CHAPTERS = join(root, "www", "lecture", "chapters");

/** Each slide that has a figure, with the figure's name. With `SLIDES=gap-`, only those that start so. */
export const FIGURE_SLIDES = readdirSync(CHAPTERS)
  .flatMap((name) => readFileSync(join(CHAPTERS, name), "utf8").split("<section ").slice(1))
  .map((section) => ({ id: /id="(.*?)"/.exec(section)[1], figure: /<evenhand-([a-z-]+)/.exec(section)?.[1] }))
  .filter(({ id, figure }) => figure && id.startsWith(process.env.SLIDES ?? ""));

export async function openFigureDriver(browser, url = SINGLE_FILE) {
  const { page, context, errors } = await visit(browser, url);
  await settled(page);
  const handle = await page.evaluateHandle(`(${inPageControls})(${overflowing})`);
  const call = (name, ...values) =>
    handle.evaluate((controls, [name, values]) => controls[name](...values), [name, values]);
  const slide = page.locator("section.present");
  return {
    page,
    slide,
    errors,
    close: () => context.close(),
    /** `attributes` set where the figure starts, and what Reset returns to. */
    async show(id, attributes = {}) {
      await goTo(page, `#/${id}`);
      await slide.locator("[aria-busy]").evaluate((figure, attributes) => {
        for (const [name, value] of Object.entries(attributes)) figure.setAttribute(name, value);
      }, attributes);
    },
    steps: () => call("steps"),
    /** Takes the steps, and reads the figure once it has its result. */
    take: (...steps) => call("take", steps, true),
    /** The same without waiting for any work. */
    takeWithoutWaiting: (...steps) => call("take", steps, false),
    flaws: () => call("flaws"),
    relink: () => call("relink"),
    drawing: () => call("drawing"),
  };
}
