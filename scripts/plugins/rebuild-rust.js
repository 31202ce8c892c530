// Rebuilds the WebAssembly modules after an edit to Rust. The page then reloads, or shows the compiler's errors.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { normalizePath } from "vite";
import { generated } from "../paths.js";
import { root } from "../shell.js";

const WATCHED = ["src", "modules", "Cargo.toml", "Cargo.lock"].map((name) => join(root, name));

/** @returns {Promise<string | undefined>} the errors, if it failed */
async function compile() {
  // In a process of its own, since the build loads the modules that it makes, and exits when it fails.
  const child = spawn(process.execPath, [join(root, "scripts", "build-wasm-quick.js")], {
    stdio: ["ignore", "inherit", "pipe"],
    env: { ...process.env, CARGO_TERM_COLOR: process.stderr.isTTY ? "always" : "never" },
  });
  let output = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    output += text;
    process.stderr.write(text);
  });
  const [status] = await once(child, "close");
  if (status === 0) return undefined;
  const plain = stripVTControlCharacters(output).replace(/modules\/\w+\/\.\.\/\.\.\//g, "");
  // Each of the three modules reports the same errors, by its own path to src/.
  const errors = new Set(plain.match(/^error(?!: could not compile).*?(?=\n\n|$(?!\n))/gms));
  return [...errors].join("\n\n") || plain;
}

/** @returns {import("vite").Plugin} */
export function rebuildRust() {
  return {
    name: "rebuild-rust",
    async configureServer({ watcher, ws, environments }) {
      /** @type {string | undefined} */
      let errors;
      let isWaiting = false;
      let latest = Promise.resolve();
      const showErrors = () =>
        errors && ws.clients.size > 0 && ws.send({ type: "error", err: { message: errors, stack: "" } });

      async function rebuild() {
        // One save may be reported as several changes.
        await setTimeout(100);
        isWaiting = false;
        errors = await compile();
        if (errors) return void showErrors();
        for (const name of readdirSync(generated))
          environments.client.moduleGraph.onFileChange(normalizePath(join(generated, name)));
        // With no page open, Vite would keep the message and reload the first page that opens.
        if (ws.clients.size > 0) ws.send({ type: "full-reload" });
      }

      /** One build runs at a time, and all the edits made meanwhile share the next. */
      function request() {
        if (!isWaiting) latest = latest.then(rebuild);
        isWaiting = true;
        return latest;
      }

      watcher.add(WATCHED).on("all", (_, file) => {
        if (/\.(rs|toml|lock)$/.test(file)) request();
      });
      // A page that is opened or reloaded while Rust is broken would otherwise run the old modules in silence.
      ws.on("vite:client:connect", showErrors);
      await request();
    },
  };
}
