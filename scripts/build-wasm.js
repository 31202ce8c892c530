// Compiles the Rust core to www/generated/: its three modules, their bindings, their types and the catalogue of methods.
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { constants, getPriority, homedir } from "node:os";
import { join } from "node:path";
import { writeCatalogue } from "./catalogue.js";
import { useToolchain, WASM_TARGET } from "./setup.js";
import { root, runBeside } from "./shell.js";

const target = join(root, "target");
const generated = join(root, "www", "generated");
const MODULES = ["core", "nets", "page"];

/** Cargo's flags for all the modules at once, so that they share their compiled dependencies. */
export const ALL_MODULES = ["--target", WASM_TARGET, ...MODULES.map((name) => `--package=evenhand-${name}`)];

const CARGO = ["--locked", "--target-dir", target];
const BINDGEN = [...CARGO, "--profile", "tool", "--package", "evenhand-bindgen"];

export async function buildWasm() {
  useToolchain();
  // The tool is needed last, so it gives way, and fills the time when the longest module keeps only one core busy.
  const priority = Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL);
  await Promise.all([compileModules(), runBeside("cargo", ["build", ...BINDGEN], { priority })]);
  await Promise.all(MODULES.map(writeBindings));
  writeFileSync(join(generated, "types.d.ts"), plainTypes(readFileSync(join(generated, "core.d.ts"), "utf8")));
  await writeCatalogue(generated);
}

async function compileModules() {
  // Panic messages hold source paths, which should not give away where the build was made.
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const flags = ["-Ctarget-feature=+simd128", `--remap-path-prefix=${join(cargoHome, "registry", "src")}=`];
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
  await runBeside("cargo", ["build", ...CARGO, "--profile", "wasm", ...ALL_MODULES], { env });
}

/** @param {string} name */
async function writeBindings(name) {
  const compiled = join(target, WASM_TARGET, "wasm", `evenhand_${name}.wasm`);
  const module = join(generated, `${name}.wasm`);
  if (existsSync(module) && statSync(module).mtimeMs > statSync(compiled).mtimeMs) return;
  await runBeside("cargo", ["run", "--quiet", ...BINDGEN, "--", compiled, generated, name]);
  renameSync(join(generated, `${name}_bg.wasm`), module);
}

/**
 * The declarations of plain data alone. The package's types use these, and so need no DOM or WebAssembly library.
 * @param {string} declarations
 */
function plainTypes(declarations) {
  const blocks = declarations.split(/\n\n(?=\/\*\*|export )/);
  return `${blocks.filter((block) => /^export (interface|type) (?!Init|SyncInit)/m.test(block)).join("\n\n")}\n`;
}
