// Gzips the data and the modules that a build carries. www/runtime/assets.ts unpacks them.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { byColumn } from "../columns.js";
import { root } from "../shell.js";

const folder = join(root, "target", "packed");

/** @type {Set<string>} several builds ask for the same files. */
const done = new Set();

/**
 * @param {string} source a CSV file or a module
 * @returns {string} the path of its packed copy
 */
export function packed(source) {
  // Not .gz, which some servers take as a sign to have the browser unpack it.
  const copy = join(folder, basename(source).replace(/\.\w+$/, ".bin"));
  if (done.has(source)) return copy;
  const bytes = readFileSync(source);
  mkdirSync(folder, { recursive: true });
  writeFileSync(copy, gzipSync(source.endsWith(".csv") ? byColumn(bytes.toString()) : bytes, { level: 9 }));
  done.add(source);
  return copy;
}

/**
 * Has the URL of each such file lead to its packed copy.
 * @param {string} extension
 * @returns {import("vite").Plugin}
 */
function packedFiles(extension) {
  return {
    name: `packed-${extension}`,
    enforce: "pre",
    load: (id) =>
      id.endsWith(`.${extension}?url`)
        ? `export { default } from ${JSON.stringify(`${packed(id.replace("?url", ""))}?url`)};`
        : undefined,
  };
}

/** @type {() => import("vite").Plugin} */
export const packedData = () => packedFiles("csv");

/** @type {() => import("vite").Plugin} */
export const packedModules = () => ({
  ...packedFiles("wasm"),
  config: () => ({ define: { EVENHAND_PACKS_MODULES: "true" } }),
});
