// Runs the test suites. `npm test`, `npm run test:quick` and `npm run check:release` each choose among them.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.js";

/** For the Rust tests by themselves. */
export const CRATE = ["--locked", "--features", "nets"];

/** Every native build of CI has these, so that the crate and its dependencies compile once for the Rust and the Python tests. */
export const NATIVE = ["--locked", "--package=evenhand", "--package=evenhand-python", "--features=evenhand/nets"];

// The extension uses Python's stable interface, so it compiles with no interpreter at hand and links to none.
Object.assign(process.env, { PYO3_NO_PYTHON: "1", PYO3_BUILD_EXTENSION_MODULE: "1" });

/**
 * @param {string[]} parameters for `cargo test`
 * @param {Record<string, string>} [variables]
 */
export function testRust(parameters, variables = {}) {
  run("cargo", ["test", ...NATIVE, ...parameters], { stdio: "inherit", env: { ...process.env, ...variables } });
}

/** @param {string} folder under tests/ */
const filesIn = (folder) =>
  readdirSync(join(root, "tests", folder))
    .filter((name) => name.endsWith(".test.js"))
    .map((name) => join("tests", folder, name));

/** @param {string[]} folders under tests/ */
export function testNode(...folders) {
  const files = folders.flatMap(filesIn);
  // By default Node leaves a core free, and so would run one file at a time on two.
  run(process.execPath, ["--test", "--test-concurrency=2", "--test-reporter=spec", ...files], { stdio: "inherit" });
}

/** They start first, so that no core waits for one of them at the end. */
const LONGEST = ["install", "figures", "python", "networks", "dev", "wander", "engines", "memory", "probe"];

export function testRelease() {
  const longest = LONGEST.map((name) => join("tests", "release", `${name}.test.js`));
  const files = new Set([...longest, ...filesIn("release")]);
  run(process.execPath, [join(root, "scripts", "run-test-files.js"), ...files], { stdio: "inherit" });
}
