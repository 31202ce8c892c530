// WebKitGTK over WebDriver, behind the few methods of a Puppeteer page that the shared helpers call.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import { onPath } from "../../scripts/shell.js";
import { PROJECTOR, settled } from "./browser.js";

export const NO_WEBKIT =
  onPath("WebKitWebDriver") && onPath("xvfb-run") ? false : "needs Debian's webkit2gtk-driver, xvfb and xauth";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function startDriver() {
  const port = await freePort();
  // In a group of its own, so that the display ends with it.
  const words = ["--auto-servernum", "--server-args=-screen 0 1600x1000x24", "WebKitWebDriver", `--port=${port}`];
  const driver = spawn("xvfb-run", words, { detached: true, stdio: "ignore" });
  const call = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  for (let look = 0; look < 100 && !(await call("GET", "/status").catch(() => false)); look++) await setTimeout(200);
  return { call, stop: () => process.kill(-driver.pid) };
}

export async function launchWebKit() {
  const { call, stop } = await startDriver();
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
  const page = {
    evaluate,
    $eval: within((selector) => `document.querySelector(${selector})`),
    $$eval: within((selector) => `[...document.querySelectorAll(${selector})]`),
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

    /** Opens a page, and keeps its errors from the time that it has loaded. */
    async visit(url) {
      await page.goto(url);
      await evaluate(() => {
        window.errors = [];
        for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
          addEventListener(type, (event) =>
            window.errors.push(String(event.message ?? event.reason ?? event.blockedURI)),
          );
      });
      await settled(page);
      return { page };
    },

    close: () => call("DELETE", `/session/${sessionId}`).finally(stop),
  };
}
