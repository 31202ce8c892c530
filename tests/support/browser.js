// Real Chromium, on the built product.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { findChromium } from "../../scripts/find-browsers.js";
import { root } from "../../scripts/shell.js";

export const SINGLE_FILE = pathToFileURL(join(root, "dist", "evenhand.html")).href;
export const PROJECTOR = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

export const launch = (...flags) =>
  chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-quic", "--disable-background-networking", ...flags],
  });

/** Opens a page, and keeps its errors and every request that it or its workers make. */
export async function visit(browser, url, options = PROJECTOR) {
  // The service worker would download the whole site behind each test.
  const defaults = { reducedMotion: "reduce", offline: url.startsWith("file:"), serviceWorkers: "block" };
  const context = await browser.newContext({ ...defaults, ...options });
  // A test may share its core with a compiler.
  context.setDefaultTimeout(120_000);
  const errors = [];
  const requests = [];
  context.on("weberror", (error) => errors.push(String(error.error())));
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("request", (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));
  const page = await context.newPage();
  await page.goto(url);
  return { page, context, errors, requests };
}

/** Waits until the page shows something and nothing on it has been busy for a few frames. */
export function settled(page) {
  return page.evaluate(async () => {
    // About ten minutes, so that a page which is stuck fails its test and does not hang the run.
    const mostFrames = 36_000;
    for (let calm = 0, frames = 0; calm < 6; frames++) {
      await new Promise(requestAnimationFrame);
      const busy = document.querySelector("[aria-busy=true], .present [dormant]");
      if (frames > mostFrames)
        throw new Error(`The page never settled: ${busy?.cloneNode().outerHTML ?? "no heading"}`);
      calm = busy || !document.querySelector("main :is(h1, h2)") ? 0 : calm + 1;
    }
  });
}

/** Opens a link of the single file in a page that is closed when its test ends. */
export const opener = (browser) => async (t, hash, options) => {
  const { page, context } = await visit(browser, SINGLE_FILE + hash, options);
  t.after(() => context.close());
  await settled(page);
  return page;
};

/** As if the address were typed or pasted. */
export async function typeAddress(page, hash) {
  await page.evaluate((hash) => {
    location.hash = hash;
  }, hash);
  await settled(page);
}

/** A slide is reached as by a link in the page, which keeps the route and the figures' settings. */
export async function goTo(page, hash) {
  if (!hash.startsWith("#/")) return typeAddress(page, hash);
  await page.evaluate((href) => {
    const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
    link.click();
    link.remove();
  }, hash);
  await settled(page);
}

/** The names of the lecture's slides. With `SLIDES=gap-`, only those that start so. */
export async function slidesOf(page) {
  const ids = await page.$$eval("section[id]", (sections) => sections.map(({ id }) => id));
  return ids.filter((id) => id.startsWith(process.env.SLIDES ?? ""));
}

/** Puts text in the lab's box. */
export async function paste(page, text) {
  await page.getByLabel("Your table").evaluate((box, text) => {
    box.value = text;
    box.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste" }));
  }, text);
  await settled(page);
}

/** Clicks a control, and gives the bytes of the file that it saves. */
export async function saved(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return Buffer.concat(await (await download.createReadStream()).toArray());
}

export const present = (page) => page.locator("section.present");

export const arrivesAt = (page, id) => page.locator(`section.present#${id}`).waitFor();
