// Starts the single file, which holds the page's script gzipped. The security policy knows that script by its hash.
import { loadPacked } from "../runtime/load-asset.js";

async function start(): Promise<void> {
  const text = new TextDecoder().decode(await loadPacked("#packed-script"));
  const script = Object.assign(document.createElement("script"), { type: "module", text });
  document.head.append(script);
  // It runs all the same, and finds a document that is still a faithful copy of the file.
  script.remove();
}

start().catch((error: unknown) => {
  document.querySelector("main")?.append(`This file could not be unpacked (${error}). Get a new copy of it.`);
});
