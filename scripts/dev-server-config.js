// The development server's settings.
import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { noticesText } from "./notices/index.js";
import { ENTRIES, generated } from "./paths.js";
import { gallery } from "./plugins/gallery.js";
import { SERVICE_WORKER } from "./precache.js";
import { root } from "./shell.js";
import { configWith } from "./vite-config.js";

/** @type {import("vite").Plugin} the files that the page fetches, and that only a build writes. */
const builtFiles = {
  name: "built-files",
  configureServer({ middlewares }) {
    middlewares.use("/notices.txt", (_, response) => response.end(noticesText()));
    // The real one would keep serving the files as they were before an edit.
    middlewares.use(`/${SERVICE_WORKER}`, (_, response) => response.setHeader("Content-Type", "text/javascript").end());
    middlewares.use("/evenhand.html", (_, response, next) => {
      const file = join(root, "dist", "evenhand.html");
      if (existsSync(file)) createReadStream(file).pipe(response);
      else next();
    });
  },
};

/** @param {import("vite").Plugin[]} [plugins] */
export const devConfig = (plugins = []) =>
  configWith({
    appType: "mpa",
    clearScreen: false,
    plugins: [builtFiles, gallery(), ...plugins],
    // A library that is found only later would cost a reload.
    optimizeDeps: { entries: ["index.html", ENTRIES.embed] },
    // A module and its bindings are written one after the other, and the page must not reload in between.
    server: { watch: { ignored: [generated] } },
  });
