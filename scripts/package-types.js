// The package's type declarations.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { importSource } from "./import-source.js";
import { root, runTool, www } from "./shell.js";

const declarations = join(root, "target", "declarations");

/** Puts each option's help above it as a comment, which is where an editor looks. */
async function documentOptions() {
  const { describe } = await importSource("api/option-schema.ts");
  const options = await importSource("api/options.ts");
  const file = join(declarations, "api", "options.d.ts");
  const documented = readFileSync(file, "utf8").replace(/^export declare const (\w+): .*?^\S.*?$/gms, (block, name) =>
    block.replace(/^ {4}(\w+): /gm, (line, key) => `    /** ${describe(options[name][key])} */\n${line}`),
  );
  writeFileSync(file, documented);
}

/** @param {string} outDir */
export async function writePackageTypes(outDir) {
  runTool("typescript/bin/tsc", ["--project", join(www, "api", "tsconfig.json"), "--outDir", declarations]);
  cpSync(join(www, "runtime", "generated", "types.d.ts"), join(declarations, "runtime", "generated", "types.d.ts"));
  await documentOptions();
  // Only what the public types lead to is shipped.
  const reached = new Set([join("api", "index")]);
  for (const name of reached) {
    const file = join(declarations, `${name}.d.ts`);
    cpSync(file, join(outDir, `${name}.d.ts`));
    for (const [, next = ""] of readFileSync(file, "utf8").matchAll(/(?:from |import\()"(\.[^"]+)\.js"/g)) {
      reached.add(join(dirname(name), next));
    }
  }
}
