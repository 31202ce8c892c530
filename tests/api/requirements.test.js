// The versions of Node and of browsers are stated in package.json. All else must follow it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { BROWSERS, inWords, isInRange, NODE_TO_BUILD, NODE_TO_RUN } from "../../scripts/supported-versions.js";
import { COMMAND } from "../support/command.js";
import { read } from "../support/sources.js";

/** Runs a script in a Node that gives another version as its own. */
function runAs(version, ...words) {
  const disguise = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "${version}" })`;
  return spawnSync(process.execPath, ["--import", disguise, ...words], { cwd: root, encoding: "utf8" });
}

test("the manual states the versions that package.json does", () => {
  const readme = read("README.md").replace(/\s+/g, " ").toLowerCase();
  const stated = [`node ${inWords(NODE_TO_BUILD)}`, ...BROWSERS.map((browser) => browser.replace(/\d/, " $&"))];
  for (const words of stated) assert.ok(readme.includes(words), words);
  assert.ok(
    read("docs", "api.md")
      .replace(/\s+/g, " ")
      .includes(`Node ${inWords(NODE_TO_RUN)}`),
  );
});

test("the bundler, and the one library with a narrower range, support every Node that may build", () => {
  const versions = Array.from({ length: 15 * 30 }, (_, at) => `${16 + Math.floor(at / 30)}.${at % 30}.0`);
  const allowed = versions.filter((version) => isInRange(version, NODE_TO_BUILD));
  assert.ok(allowed.includes("24.0.0"));
  for (const name of ["vite", "@exodus/bytes"]) {
    const { engines } = JSON.parse(read("node_modules", name, "package.json"));
    for (const version of allowed) assert.ok(isInRange(version, engines.node), `${name} on ${version}`);
  }
});

test("the build refuses a Node outside its range, and says which it needs", () => {
  for (const version of ["18.20.8", "20.18.3", "21.7.3", "22.11.0", "23.11.1"]) {
    const { status, stderr } = runAs(version, "scripts/setup.js");
    assert.equal(status, 1, version);
    assert.ok(stderr.includes(`needs Node ${inWords(NODE_TO_BUILD)}, and this is ${version}`), stderr);
  }
  for (const version of ["20.19.0", "22.12.0", "26.1.0"]) assert.equal(runAs(version, "scripts/setup.js").status, 0);
});

test("the command refuses a Node that is too old, before it loads anything else", () => {
  const { status, stderr } = runAs("18.20.8", COMMAND, "--version");
  assert.equal(status, 1);
  assert.ok(stderr.includes(`needs Node ${inWords(NODE_TO_RUN)}, and this is 18.20.8`), stderr);
  assert.match(runAs("20.0.0", COMMAND, "--version").stdout, /^\d+\.\d+/);
  assert.doesNotMatch(readFileSync(COMMAND, "utf8"), /^import\s/m);
});
