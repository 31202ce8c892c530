// `npm run dev` on a bare clone of the last commit: it sets itself up, and each kind of edit shows in the open page.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { root } from "../../scripts/shell.js";
import { launch, settled, visit } from "../support/browser.js";
import { scratchFolder } from "../support/folder.js";
import { addressFrom, run, USER } from "../support/installed.js";

const clone = scratchFolder();
run(clone, ["git", "clone", root, "."], USER);
// In a group of its own, since npm would leave the server running.
const npm = spawn("npm", ["run", "dev"], { cwd: clone, env: USER, detached: true, stdio: ["ignore", "pipe", 2] });
const browser = await launch();
let address;
let page;

before(async () => {
  address = await addressFrom(npm);
  ({ page } = await visit(browser, `${address}#/admissions`));
  // An edit to Rust waits for a compiler, which may share its cores with another.
  page.setDefaultTimeout(600_000);
  await settled(page);
});

after(() => {
  if (npm.exitCode === null) process.kill(-npm.pid);
  return browser.close();
});

/** The one file that has a text, so that this test outlives a file's move. */
const fileWith = (text, files) => run(clone, ["git", "grep", "-lF", text, "--", files], USER).trim().split("\n")[0];

/** Changes a file, waits until the page shows it, and reports how long that took. */
async function edit(t, file, change, isShown) {
  const path = join(clone, file);
  const start = performance.now();
  writeFileSync(path, change(readFileSync(path, "utf8")));
  await isShown();
  t.diagnostic(`${file}: ${((performance.now() - start) / 1000).toFixed(1)} s`);
  await settled(page);
}

const shows = (text) => () => page.getByText(text).first().waitFor();

test("an edit to a slide shows", (t) =>
  edit(
    t,
    fileWith('id="admissions"', "www/*.html"),
    (html) => html.replace(/<section[^>]* id="admissions".*?<h2[^>]*>/s, "$&A new title. "),
    () => page.locator("section.present h2", { hasText: "A new title" }).waitFor(),
  ));

test("an edit to a style shows", (t) =>
  edit(
    t,
    fileWith("@font-face", "www/*page.css"),
    (css) => `${css}body { --edited: yes; }`,
    () => page.waitForFunction(() => getComputedStyle(document.body).getPropertyValue("--edited") === "yes"),
  ));

test("an edit to TypeScript shows", (t) =>
  edit(t, fileWith("↺ Reset", "www/*figure.ts"), (code) => code.replace("↺ Reset", "Start over"), shows("Start over")));

test("an edit to Rust shows, after a compile error that a reload does not hide", async (t) => {
  await page.goto(`${address}#lab/audit?v=1&example=berkeley`);
  await page.locator(".answers").first().waitFor();
  const file = fileWith("pub fn audit(", "src/metrics");
  const sound = readFileSync(join(clone, file), "utf8");
  const startingWith = (code) => () => sound.replace(/pub fn audit\(.*?\{\n/s, `$&${code}`);
  const error = page.locator("vite-error-overlay").getByText(/cannot find function `unheard_of`/);
  writeFileSync(join(clone, file), startingWith("unheard_of();")());
  await error.waitFor();
  await page.reload();
  await error.waitFor();
  await edit(t, file, startingWith('let reference = reference.or(Some("Rust was edited"));'), shows("Rust was edited"));
  assert.equal(await page.locator("vite-error-overlay").count(), 0);
  await edit(
    t,
    file,
    () => sound,
    () => page.locator(".answers").first().waitFor(),
  );
});

test("an edit to a worker runs", (t) =>
  edit(
    t,
    fileWith("generated/core.js", "www/*/worker.ts"),
    (code) => `${code}console.log("The worker was edited");`,
    () => page.waitForEvent("console", (message) => message.text() === "The worker was edited"),
  ));
