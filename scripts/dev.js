// `npm run dev`: serves the sources, and reloads the page after every edit.
import { installPackages, useToolchain } from "./setup.js";

const installed = installPackages();
useToolchain();
await installed;
// Imported only now, since they need the packages that set-up installs.
const { createServer } = await import("vite");
const { devConfig } = await import("./dev-server-config.js");
const { rebuildRust } = await import("./plugins/rebuild-rust.js");

const server = await createServer(devConfig([rebuildRust()]));
await server.listen();
const address = server.resolvedUrls?.local[0];
console.log(`evenhand is at ${address} and its figures at ${address}gallery (Ctrl+C stops it)`);
