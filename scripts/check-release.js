// `npm run check:release`: studies, long sweeps and installs, which are too slow for every commit. `npm test` has the rest.
import { testRelease, testRust } from "./run-test-suites.js";

await import("./build.js");
const { installBrowsers } = await import("./find-browsers.js");
installBrowsers();
testRelease();
testRust(["--test", "core", "fuzz"], { FUZZ_ROUNDS: "200000" });
await import("./size-and-power-study.js");
