// Bundles www/ into dist/.
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build, mergeConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";
import { notePackages, noticesText } from "./notices/index.js";
import { writePackageTypes } from "./package-types.js";
import { chapters } from "./plugins/chapters.js";
import { formulas } from "./plugins/formulas.js";
import { packedData, packedModules } from "./plugins/packed-assets.js";
import { revealTimer } from "./plugins/reveal-timer.js";
import { securityPolicy } from "./plugins/security-policy.js";
import { selfUnpacking } from "./plugins/self-unpacking.js";
import { SERVICE_WORKER, writeServiceWorker } from "./precache.js";
import { BROWSERS, NODE_TO_RUN } from "./requirements.js";
import { root, runTool } from "./shell.js";

const www = join(root, "www");
const dist = join(root, "dist");
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** @param {import("vite").InlineConfig} config */
function buildWith(config) {
  /** @type {import("vite").InlineConfig} */
  const common = {
    root: www,
    base: "./",
    configFile: false,
    publicDir: false,
    logLevel: "warn",
    plugins: [packedData(), formulas(), revealTimer(), notePackages()],
    define: {
      EVENHAND_VERSION: JSON.stringify(version),
      EVENHAND_PACKS_MODULES: "false",
      // A library build leaves NODE_ENV alone, which Workbox reads.
      "process.env.NODE_ENV": '"production"',
    },
    build: {
      // The first with light-dark() and :has(), which the theme rests on.
      target: BROWSERS,
      emptyOutDir: false,
      reportCompressedSize: false,
      modulePreload: { polyfill: false },
      chunkSizeWarningLimit: 20_000,
      // It would warn of the seconds that packing takes.
      rolldownOptions: { checks: { pluginTimings: false } },
    },
  };
  return build(mergeConfig(common, config));
}

/** @type {(entry: string, outDir: string, file: string, plugins?: import("vite").Plugin[]) => Promise<unknown>} */
const bundleClassicScript = (entry, outDir, file, plugins = []) =>
  buildWith({ plugins, build: { outDir, lib: { entry, formats: ["iife"], name: "evenhand", fileName: () => file } } });

async function bundlePackage() {
  const outDir = join(dist, "package");
  const entry = { index: "api/index.ts", node: "api/node.ts", cli: "cli/start.ts" };
  const rolldownOptions = {
    external: /^node:|^(fs|path|querystring)$/,
    output: { chunkFileNames: "shared-[hash].js" },
  };
  const define = { EVENHAND_OLDEST_NODE: NODE_TO_RUN.replace(">=", "") };
  await buildWith({
    define,
    plugins: [chapters()],
    build: { outDir, minify: false, lib: { entry, formats: ["es"] }, rolldownOptions },
  });
  chmodSync(join(outDir, "cli.js"), 0o755);
  await writePackageTypes(join(outDir, "types"));
}

/** The static site, whose notices cover every build before it too. */
async function bundleSite() {
  const outDir = join(dist, "site");
  const scratch = join(root, "target", "offline");
  await buildWith({
    plugins: [chapters(), securityPolicy({ hasServiceWorker: true })],
    define: { EVENHAND_IS_SITE: "true", EVENHAND_NOTICES: "undefined" },
    build: { outDir, assetsInlineLimit: 0 },
  });
  await bundleClassicScript("embed.ts", outDir, "embed.js", [packedModules()]);
  // It has other globals than the page, and so a project of its own.
  runTool("typescript/bin/tsc", ["--project", join(www, "offline", "tsconfig.json")]);
  await bundleClassicScript("offline/service-worker.ts", scratch, SERVICE_WORKER);

  const notices = noticesText();
  writeFileSync(join(outDir, "notices.txt"), notices);
  // This script is copied alone, so the notices go inside it. The byte order mark has it read as UTF-8 in any page.
  const embed = join(outDir, "embed.js");
  writeFileSync(
    embed,
    `\ufeff${readFileSync(embed, "utf8")}\n/*! Credits and licences\n\n${notices.replaceAll("*/", "* /")}*/\n`,
  );
  writeServiceWorker(outDir, readFileSync(join(scratch, SERVICE_WORKER), "utf8"));
  return notices;
}

/** @param {string} notices */
async function bundleSingleFile(notices) {
  const outDir = join(root, "target", "single-file");
  await bundleClassicScript("loader.ts", outDir, "loader.js");
  const loader = readFileSync(join(outDir, "loader.js"), "utf8");
  await buildWith({
    // Quiet, since the inliner misreads the policy's hashes and warns of them.
    logLevel: "error",
    plugins: [chapters(), viteSingleFile(), securityPolicy({ hasServiceWorker: false }), selfUnpacking(loader)],
    define: { EVENHAND_IS_SITE: "false", EVENHAND_NOTICES: JSON.stringify(notices) },
    build: { outDir },
  });
  // The site offers it too, but its service worker does not keep it.
  for (const folder of [dist, join(dist, "site")]) cpSync(join(outDir, "index.html"), join(folder, "evenhand.html"));
  // The top-level index.html loads this to learn that there is a build: a script is all that a file on disk may load.
  writeFileSync(join(dist, "open.js"), 'location.replace("dist/evenhand.html" + location.hash);\n');
}

export async function bundle() {
  // `prepare` inherits the environment of whoever installs, and Vite would bundle libraries' development builds.
  process.env.NODE_ENV = "production";
  rmSync(dist, { recursive: true, force: true });
  await bundleClassicScript("runtime/worker.ts", "generated", "worker.js");
  await bundleClassicScript("runtime/nets-worker.ts", "generated", "nets-worker.js");
  await bundlePackage();
  const notices = await bundleSite();
  writeFileSync(join(dist, "package", "notices.txt"), notices);
  await bundleSingleFile(notices);
}
