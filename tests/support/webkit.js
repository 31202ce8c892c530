// WebKitGTK over WebDriver, behind the few methods of a Puppeteer page that the shared helpers call.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { onPath } from "../../scripts/shell.js";
import { PROJECTOR, settled } from "./browser.js";
import { savedIn } from "./firefox.js";
import { scratchFolder } from "./folder.js";

export const NO_WEBKIT =
  onPath("WebKitWebDriver") && onPath("xvfb-run") ? false : "needs Debian's webkit2gtk-driver, xvfb and xauth";

/** WebDriver's codes. */
const KEYS = { Control: "\uE009", Tab: "\uE004" };

/** Runs in the page. */
function watchErrors() {
  window.errors = [];
  for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
    addEventListener(type, (event) => window.errors.push(String(event.message ?? event.reason ?? event.blockedURI)));
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** As in the other browsers. Or else each network would train to its end when its slide opens. */
function preferReducedMotion(home) {
  const folder = join(home, ".config", "gtk-3.0");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "settings.ini"), "[Settings]\ngtk-enable-animations=0\n");
}

async function startDriver(home) {
  const port = await freePort();
  // In a group of its own, so that the display ends with it.
  const words = ["--auto-servernum", "--server-args=-screen 0 1600x1000x24", "WebKitWebDriver", `--port=${port}`];
  // With no graphics card, compositing would take most of the time.
  const env = { ...process.env, HOME: home, XDG_CONFIG_HOME: undefined, WEBKIT_DISABLE_COMPOSITING_MODE: "1" };
  const driver = spawn("xvfb-run", words, { env, detached: true, stdio: "ignore" });
  const call = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  for (let look = 0; look < 600 && !(await call("GET", "/status").catch(() => false)); look++) await setTimeout(200);
  return { call, stop: () => process.kill(-driver.pid) };
}

export async function launchWebKit() {
  // With no folder set for downloads, they go to the home folder.
  const home = scratchFolder();
  preferReducedMotion(home);
  const { call, stop } = await startDriver(home);
  const capabilities = { alwaysMatch: { timeouts: { script: 280_000 } } };
  const { sessionId } = await call("POST", "/session", { capabilities }).catch((error) => {
    stop();
    throw error;
  });
  const post = (path, body = {}) => call("POST", `/session/${sessionId}/${path}`, body);
  const evaluate = (code, ...args) =>
    post("execute/sync", {
      script: typeof code === "string" ? `return ${code}` : `return (${code})(...arguments)`,
      args,
    });
  const within =
    (find) =>
    (selector, code, argument = null) =>
      evaluate(`(${code})(${find(JSON.stringify(selector))}, ${JSON.stringify(argument)})`);
  const find = (value) => post("element", { using: "css selector", value });
  const handleOf = (reference) => {
    const [id] = Object.values(reference);
    return {
      async click() {
        // The driver does not always scroll to it.
        await evaluate((element) => element.scrollIntoView({ block: "center" }), reference);
        await post(`element/${id}/click`);
      },
      type: (text) => post(`element/${id}/value`, { text }),
      uploadFile: (...paths) => post(`element/${id}/value`, { text: paths.join("\n") }),
    };
  };
  const keys = (key, ...types) => {
    const actions = types.map((type) => ({ type, value: KEYS[key] ?? key }));
    return post("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  };
  const page = {
    evaluate,
    $: async (selector) => handleOf(await find(selector)),
    $eval: within((selector) => `document.querySelector(${selector})`),
    $$eval: within((selector) => `[...document.querySelectorAll(${selector})]`),
    click: async (selector) => (await page.$(selector)).click(),
    focus: (selector) => page.$eval(selector, (element) => element.focus()),
    type: async (selector, text) => (await page.$(selector)).type(text),
    keyboard: {
      down: (key) => keys(key, "keyDown"),
      up: (key) => keys(key, "keyUp"),
      press: (key) => keys(key, "keyDown", "keyUp"),
    },
    /** For a function that gives an element. */
    async waitForFunction(code, _, ...args) {
      for (let look = 0; look < 1200; look++) {
        const found = await evaluate(code, ...args);
        if (found) return handleOf(found);
        await setTimeout(100);
      }
      throw new Error(`WebKit never showed “${args}”`);
    },
    screenshot: async () => Buffer.from(await call("GET", `/session/${sessionId}/screenshot`), "base64"),
    async goto(url) {
      // Or a change of the hash alone would load nothing.
      await post("url", { url: "about:blank" });
      await post("url", { url });
    },
    close: () => page.goto("about:blank"),
  };
  const [across, down] = await evaluate(() => [outerWidth - innerWidth, outerHeight - innerHeight]);
  await post("window/rect", { width: PROJECTOR.viewport.width + across, height: PROJECTOR.viewport.height + down });
  return {
    browser: { newPage: async () => page },

    /** Opens a page. Its errors from the time that it has loaded are listed once it is reloaded or closed. */
    async visit(url) {
      const errors = [];
      const leave = async (go) => {
        errors.push(...(await evaluate(() => window.errors)));
        await go();
        await evaluate(watchErrors);
      };
      await page.goto(url);
      await evaluate(watchErrors);
      await settled(page);
      return { page: { ...page, reload: () => leave(() => post("refresh")), close: () => leave(page.close) }, errors };
    },

    /** A bar of downloads then takes some of the window's height. */
    saved: (page, button) => savedIn(home, page, button),

    close: () => call("DELETE", `/session/${sessionId}`).finally(stop),
  };
}
