// `npm run lint`: formatting, clippy, the TypeScript linter and the type checker. It needs a build's generated types.
import { join } from "node:path";
import { ALL_MODULES, buildWasm } from "./build-wasm.js";
import { longLines } from "./long-lines.js";
import { layoutProblems, readSources } from "./rust-layout.js";
import { installPackages } from "./setup.js";
import { root, run, runTool, stop, www } from "./shell.js";

const tooLong = longLines();
if (tooLong.length > 0) stop(tooLong.join("\n"));
const misplaced = layoutProblems(readSources(join(root, "src")));
if (misplaced.length > 0) stop(misplaced.join("\n"));
await Promise.all([installPackages(), buildWasm()]);
run("cargo", ["fmt", "--all", "--check"]);
const native = ["--package=evenhand", "--package=evenhand-bindgen", "--all-targets", "--features", "nets"];
for (const scope of [native, ALL_MODULES]) {
  run("cargo", ["clippy", "--locked", "--profile", "tool", ...scope, "--", "--deny", "warnings"]);
}
runTool("@biomejs/biome/bin/biome", ["ci", "--error-on-warnings"]);
runTool("typescript/bin/tsc", ["--strict"]);
// The service worker has other globals than the page, and so a project of its own.
runTool("typescript/bin/tsc", ["--project", join(www, "offline")]);
