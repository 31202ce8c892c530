// Chromium, for the benchmarks of the page.
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { findChromium, installBrowsers } from "../scripts/find-browsers.js";

export function launch() {
  installBrowsers();
  return chromium.launch({ executablePath: findChromium() ?? "" });
}

/**
 * Opens a file from disk, with empty storage and caches. It returns while the page is still loading.
 * @type {(browser: import("playwright-core").Browser, path: string, hash: string) => Promise<import("playwright-core").Page>}
 */
export async function openFile(browser, path, hash) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(pathToFileURL(path) + hash, { waitUntil: "commit" });
  return page;
}
