// `npm test`: builds, then runs the Rust, API and browser tests.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { root, run, runBeside } from "./shell.js";

await import("./build.js");
const { installBrowsers } = await import("./browser.js");
// Installing mostly waits, so the Rust tests compile meanwhile.
const compiled = runBeside("cargo", ["test", "--locked", "--lib", "--test", "core", "--no-run"]);
installBrowsers();
await compiled;

run("cargo", ["test", "--locked", "--lib", "--test", "core"], { stdio: "inherit" });
run("cargo", ["test", "--locked", "--doc"], { stdio: "inherit" });
const files = ["unit", "api", "browser"].flatMap((folder) =>
  readdirSync(join(root, "tests", folder))
    .filter((name) => name.endsWith(".test.js"))
    .map((name) => join("tests", folder, name)),
);
// By default Node leaves a core free, and so would run one file at a time on two.
run(process.execPath, ["--test", "--test-concurrency=2", "--test-reporter=spec", ...files], { stdio: "inherit" });
