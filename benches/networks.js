// Times the lecture's networks in Chromium, as an audience sees them, beside a plain network in scikit-learn.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { findChromium, installBrowsers } from "../scripts/find-browsers.js";
import { root } from "../scripts/shell.js";
import { alone, peer, shown } from "./harness.js";

const SLIDES = {
  lfr: "representations-prototypes",
  adversarial: "representations-adversary",
  projection: "representations-projection",
  vfae: "representations-autoencoder",
  "data-domain": "representations-translation",
  "contrastive-gan": "representations-twins",
  "digits, cVAE": "images-autoencoder",
  "digits, cFlow": "images-flow",
  "digits, translation": "images-translation",
  "digits, recolouring": "images-twins",
};

/**
 * Runs in the page: turns to a slide, and gives the seconds until its first picture and until its last.
 * @param {string} id
 */
async function watch(id) {
  const start = performance.now();
  /** @param {string} text */
  const until = async (text) => {
    const figure = () => document.querySelector(`#${id} ${text}`)?.shadowRoot?.querySelector("evenhand-plot");
    while (!figure()) await new Promise((resolve) => setTimeout(resolve, 10));
    return (performance.now() - start) / 1000;
  };
  location.hash = `#/${id}`;
  return [await until("[aria-busy]"), await until("[aria-busy=false]")];
}

installBrowsers();
const python = alone ? undefined : peer("fairlearn", ["scikit-learn", "fairlearn", "pandas"]);
const theirs = Number(python?.("networks.py", [join(root, "www", "data", "adult.csv")]));
const browser = await chromium.launch({ executablePath: findChromium() ?? "" });
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
await page.goto(`${pathToFileURL(join(root, "dist", "evenhand.html"))}#/representations-question`);
await page.locator("section.present").waitFor();

console.log(`Chromium ${browser.version()}. The peer takes ${shown(theirs)} s.\n`);
console.log(`| method | first picture, s | whole run, s | over the peer's time |\n|${" --- |".repeat(4)}`);
for (const [method, id] of Object.entries(SLIDES)) {
  const [first = 0, whole = 0] = await page.evaluate(watch, id);
  console.log(`| ${method} | ${first.toFixed(1)} | ${whole.toFixed(1)} | ${(whole / theirs).toFixed(1)}× |`);
}
await browser.close();
