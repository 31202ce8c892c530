// Times the lab in Chromium on all of Adult: from following a link until the audit and its four tests are shown.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { findChromium, installBrowsers } from "../scripts/find-browsers.js";
import { root } from "../scripts/shell.js";
import { machine, median } from "./harness.js";

const TURNS = 5;
/** In order: the second finds the table read and the workers started. */
const LINKS = {
  "opening Adult, by sex": "#lab?v=1&example=adult",
  "then changing the group to race": "#lab?v=1&example=adult&group=race",
};

/**
 * Runs in the page: follows a link, and gives the seconds until the lab has been busy and is no longer.
 * @param {string} link
 */
async function follow(link) {
  const start = performance.now();
  location.hash = link;
  for (const isBusy of [true, false]) {
    while (!document.querySelector(`evenhand-lab[aria-busy=${isBusy}]`)) await new Promise(requestAnimationFrame);
  }
  return (performance.now() - start) / 1000;
}

installBrowsers();
const browser = await chromium.launch({ executablePath: findChromium() ?? "" });
const waits = Object.entries(LINKS).map(([work, link]) => ({ work, link, times: /** @type {number[]} */ ([]) }));
for (let turn = 0; turn < TURNS; turn++) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(`${pathToFileURL(join(root, "dist", "evenhand.html"))}#lab`);
  await page.locator("evenhand-lab[aria-busy=false]").waitFor();
  for (const { link, times } of waits) times.push(await page.evaluate(follow, link));
  await page.close();
}

console.log(`${machine()}, Chromium ${browser.version()}\n`);
console.log(`| wait | median, s | shortest | longest |\n|${" --- |".repeat(4)}`);
for (const { work, times } of waits) {
  const seconds = [median(times), Math.min(...times), Math.max(...times)];
  console.log(`| ${work} | ${seconds.map((value) => value.toFixed(2)).join(" | ")} |`);
}
await browser.close();
