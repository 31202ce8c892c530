// What a stranger gets from the last commit. Each of the two ways is a whole build from nothing.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/shell.js";
import { launch, visit } from "../support/browser.js";
import { scratchFolder } from "../support/folder.js";
import { addressFrom, projectWith, run, testInstalled, USER } from "../support/installed.js";

const commit = run(root, ["git", "rev-parse", "HEAD"], USER).trim();

// As on a server, where npm leaves out development packages unless it is told otherwise.
testInstalled(projectWith([`git+${pathToFileURL(root)}#${commit}`], { ...USER, NODE_ENV: "production" }));

test("`npm start` on a bare clone builds, serves, and prints the address", async (t) => {
  const clone = scratchFolder();
  run(clone, ["git", "clone", root, "."], USER);
  // In a group of its own, since npm would leave the server running.
  const npm = spawn("npm", ["start"], { cwd: clone, env: USER, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => npm.exitCode === null && process.kill(-npm.pid));
  const address = await addressFrom(npm);

  const browser = await launch();
  t.after(() => browser.close());
  const { page, errors } = await visit(browser, `${address}#/gap-null`);
  await page.locator("#gap-null .caption", { hasText: /\d/ }).waitFor();
  assert.deepEqual([errors, run(clone, ["git", "status", "--porcelain"], USER)], [[], ""]);
});
