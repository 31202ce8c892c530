// `npm run test:quick`: the tests that need no bundle and no browser.
import { buildWasm } from "./build-wasm.js";
import { installPackages } from "./setup.js";
import { testNode, testRust } from "./suites.js";

await Promise.all([installPackages(), buildWasm({ profile: "quick" })]);
// tests/core simulates thousands of tables, which takes minutes.
testRust(["--lib", "--quiet"]);
testNode("unit");
