// Writes what Rust declares as TypeScript data: the mitigation methods, the rates, and each function's options.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** @param {string} generated the folder of the built modules */
export async function writeCatalogue(generated) {
  /** @param {string} name */
  const load = async (name) => {
    const bindings = await import(pathToFileURL(join(generated, `${name}.js`)).href);
    bindings.initSync({ module: readFileSync(join(generated, `${name}.wasm`)) });
    return bindings;
  };
  /** @type {(file: string, constants: [string, unknown][]) => void} */
  const write = (file, constants) => {
    const lines = constants.map(
      ([name, value]) => `export const ${name} = ${JSON.stringify(value, null, 2)} as const;\n`,
    );
    writeFileSync(join(generated, file), lines.join("\n"));
  };
  const core = await load("core");
  const methods = [core, await load("nets")].flatMap((module) =>
    module.catalogue().map((/** @type {object} */ about) => ({ ...about, neural: module !== core })),
  );
  // Those that make twins stand together, whichever module has them.
  methods.sort((first, second) => Number(first.product === "twin") - Number(second.product === "twin"));
  write("catalogue.ts", [["CATALOGUE", methods]]);
  write("rates.ts", [["RATES", core.rates()]]);
  write("options.ts", core.signatures());
}
