// Runs the test suites. `npm test`, `npm run test:quick` and `npm run check:release` each choose among them.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.js";

/** Every native build has these, so that the crate and its dependencies compile once for all the tests. */
export const NATIVE = ["--locked", "--features", "nets"];

/**
 * @param {string[]} parameters for `cargo test`
 * @param {Record<string, string>} [variables]
 */
export function testRust(parameters, variables = {}) {
  run("cargo", ["test", ...NATIVE, ...parameters], { stdio: "inherit", env: { ...process.env, ...variables } });
}

/** @param {string[]} folders under tests/ */
export function testNode(...folders) {
  const files = folders.flatMap((folder) =>
    readdirSync(join(root, "tests", folder))
      .filter((name) => name.endsWith(".test.js"))
      .map((name) => join("tests", folder, name)),
  );
  // By default Node leaves a core free, and so would run one file at a time on two.
  run(process.execPath, ["--test", "--test-concurrency=2", "--test-reporter=spec", ...files], { stdio: "inherit" });
}
