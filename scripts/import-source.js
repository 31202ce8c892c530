// Runs the TypeScript under www/ in Node, with no bundle: for unit tests, and for build steps that read the source.
import { join } from "node:path";
import { createRunnableDevEnvironment, resolveConfig } from "vite";
import { www } from "./shell.js";
import { configWith } from "./vite-config.js";

/** @type {import("vite").Plugin} Node has no server to fetch a module or a data set from. */
const inlineAssets = {
  name: "inline-assets",
  enforce: "pre",
  load: {
    filter: { id: /\.(wasm|bin)\?url$/ },
    handler(id) {
      // Read when it runs, since every later plugin would have to parse megabytes of text.
      return `import { readFileSync } from "node:fs";
        export default "data:;base64," + readFileSync(${JSON.stringify(id.replace("?url", ""))}, "base64");`;
    },
  },
};

async function start() {
  const config = await resolveConfig(
    configWith({
      plugins: [inlineAssets],
      // Styles need their plugin started, which otherwise happens only for a browser.
      server: { perEnvironmentStartEndDuringDev: true },
      environments: {
        source: { consumer: "server", dev: { moduleRunnerTransform: true }, resolve: { external: true } },
      },
    }),
    "serve",
  );
  const environment = createRunnableDevEnvironment("source", config, { hot: false, runnerOptions: { hmr: false } });
  await environment.init();
  return environment.runner;
}

/** @type {ReturnType<typeof start> | undefined} */
let runner;

/**
 * Each file is run once in a process, so files that import one another share their state.
 * @param {string} path under www/, such as `lab/work.ts`
 * @returns {Promise<any>} its exports
 */
export async function importSource(path) {
  runner ??= start();
  return (await runner).import(join(www, path));
}
