// `npm run check:release`: studies, long sweeps and installs, which are too slow for every commit. `npm test` has the rest.
import { testNode, testRust } from "./suites.js";

await import("./build.js");
const { installBrowsers } = await import("./browser.js");
installBrowsers();
await import("./study.js");
testRust(["--test", "core", "fuzz"], { FUZZ_ROUNDS: "200000" });
testNode("release");
