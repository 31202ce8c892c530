// `npm run check:release`: the checks that are too slow for every commit.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./shell.js";

await import("./build.js");
const { installBrowsers } = await import("./browser.js");
installBrowsers();
await import("./study.js");
run("cargo", ["test", "--locked", "--test", "core", "fuzz"], {
  stdio: "inherit",
  env: { ...process.env, FUZZ_ROUNDS: "200000" },
});
// These train nothing, so candle need not be optimised for them.
run("cargo", ["test", "--locked", "--lib", "--features", "nets", "--profile", "tool", "neural"], { stdio: "inherit" });
const files = readdirSync(join(root, "tests", "release")).map((name) => join("tests", "release", name));
run(process.execPath, ["--test", "--test-concurrency=1", "--test-reporter=spec", ...files], { stdio: "inherit" });
