// `npm run study`: the size and power of the permutation test.
import { useToolchain } from "./setup.js";
import { run } from "./shell.js";

useToolchain();
run("cargo", ["run", "--locked", "--release", "--example", "study", "--", ...process.argv.slice(2)], {
  stdio: "inherit",
});
