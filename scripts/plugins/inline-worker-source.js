// `import source from "./worker.ts?script"` gives that file's bundled code as a string, from which a worker is made.

const QUERY = "?script";

/** @typedef {import("vite").Rolldown.OutputChunk} Script */

/** @type {Map<string, Promise<Script>>} several builds ask for the same scripts. */
const bundled = new Map();

/**
 * @param {(entry: string) => Promise<Script>} bundleScript
 * @returns {import("vite").Plugin}
 */
export function classicScripts(bundleScript) {
  return {
    name: "classic-scripts",
    enforce: "pre",
    load: {
      filter: { id: /\?script$/ },
      async handler(id) {
        const script = bundled.get(id) ?? bundleScript(id.slice(0, -QUERY.length));
        if (this.environment.mode === "build") bundled.set(id, script);
        const { code, moduleIds } = await script;
        for (const file of moduleIds) if (!file.startsWith("\0")) this.addWatchFile(file);
        return `export default ${JSON.stringify(code)};`;
      },
    },
  };
}
