// Stock Firefox, over WebDriver BiDi. Playwright drives only a Firefox of its own.
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { findFirefox } from "../../scripts/find-browsers.js";
import { PROJECTOR, settled } from "./browser.js";
import { scratchFolder } from "./folder.js";

export async function launchFirefox() {
  const downloads = scratchFolder();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findFirefox(),
    timeout: 120_000,
    protocolTimeout: 600_000,
    defaultViewport: PROJECTOR.viewport,
    extraPrefsFirefox: {
      "ui.prefersReducedMotion": 1,
      // Puppeteer would let files on disk read each other, as no user's browser does.
      "security.fileuri.strict_origin_policy": true,
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
      "browser.download.alwaysOpenPanel": false,
    },
  });
  return {
    browser,

    /** Opens a page, and keeps its errors and whatever its security policy blocks. */
    async visit(url) {
      const page = await browser.newPage();
      page.setDefaultTimeout(120_000);
      const errors = [];
      page.on("pageerror", (error) => errors.push(String(error)));
      page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      await page.evaluateOnNewDocument(() =>
        addEventListener("securitypolicyviolation", (event) =>
          console.error(`${event.effectiveDirective} blocks ${event.blockedURI}`),
        ),
      );
      await page.goto(url);
      await settled(page);
      return { page, errors };
    },

    saved: (page, button) => savedIn(downloads, page, button),

    close: () => browser.close(),
  };
}

/** Presses a button, and gives the bytes of the file that it saves in a folder. Works in WebKit too. */
export async function savedIn(folder, page, button) {
  await press(page, button);
  // The browser holds the name with an empty file, and then moves the whole one there.
  const isWhole = (file) => !/\.(part|wkdownload)$/.test(file) && statSync(file, { throwIfNoEntry: false })?.size > 0;
  for (let look = 0; look < 2400; look++) {
    const file = readdirSync(folder)
      .filter((name) => !name.startsWith("."))
      .map((name) => join(folder, name))
      .find(isWhole);
    if (file) {
      const bytes = readFileSync(file);
      rmSync(file);
      return bytes;
    }
    await setTimeout(50);
  }
  throw new Error(`“${button}” saved nothing`);
}

/** Clicks the first control on show that has this name, in shadow roots too. Works in WebKit too. */
export async function press(page, name) {
  const control = await page.waitForFunction(
    (name) => {
      const within = (root) =>
        [...root.querySelectorAll("*")].flatMap((node) => [node, ...(node.shadowRoot ? within(node.shadowRoot) : [])]);
      return within(document.querySelector("section.present") ?? document).find(
        (node) => node.matches("button:enabled, label") && (node.ariaLabel ?? node.textContent.trim()) === name,
      );
    },
    {},
    name,
  );
  await control.click();
  await settled(page);
}

/** Cuts the text from the lab's box and pastes it back, so that it comes through the real clipboard. Works in WebKit too. */
export async function pasteByKeys(page, text) {
  await page.$eval("textarea", (box, value) => void Object.assign(box, { value }), text);
  const modifier = process.platform === "darwin" ? "Meta" : "Control";
  await page.focus("textarea");
  await page.keyboard.down(modifier);
  for (const key of "axv") await page.keyboard.press(key);
  await page.keyboard.up(modifier);
  await page.waitForFunction(() => document.querySelector(".findings"));
  await settled(page);
}
