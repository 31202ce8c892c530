// Finds a Chromium and a Firefox for the browser tests, and installs whichever is missing.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Cache } from "@puppeteer/browsers";
import { chromium } from "playwright-core";
import { attempt, cache, onPath, runTool } from "./shell.js";

const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
const MAC_FIREFOX = "/Applications/Firefox.app/Contents/MacOS/firefox";
const downloads = join(cache, "browsers");

/** @type {(paths: string[]) => string | undefined} */
const firstPresent = (paths) => paths.find((path) => existsSync(path));

export function findChromium() {
  // The headless shell is Chromium without its windows, on which a test would spend a quarter of its CPU time.
  const installed = onPath("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome");
  return process.env.CHROMIUM ?? installed ?? firstPresent([MAC_CHROME, chromium.executablePath()]);
}

export function findFirefox() {
  const downloaded = new Cache(downloads).getInstalledBrowsers().map(({ executablePath }) => executablePath);
  return process.env.FIREFOX ?? onPath("firefox", "firefox-esr") ?? firstPresent([MAC_FIREFOX, ...downloaded]);
}

export function installBrowsers() {
  const missing = [...(findChromium() ? [] : ["chromium-headless-shell"]), ...(findFirefox() ? [] : ["firefox-esr"])];
  if (missing.length === 0) return;
  // Debian's packages need root; the makers' own downloads need the open internet.
  if (process.getuid?.() === 0 && onPath("apt-get") && attempt("apt-get", ["update", "-qq"])) {
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    attempt("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...missing], { env });
  }
  if (!findChromium()) runTool("playwright-core/cli.js", ["install", "chromium"]);
  if (!findFirefox())
    runTool("@puppeteer/browsers/lib/cjs/main-cli.js", ["install", "firefox@stable", "--path", downloads]);
}
