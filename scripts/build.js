// `npm run build`: the package, the static site and the single file, from a bare clone.
import { buildWasm } from "./build-wasm.js";
import { installPackages } from "./setup.js";

await Promise.all([installPackages(), buildWasm()]);
// Imported only now, since it needs the packages that set-up installs.
const { bundle } = await import("./bundle.js");
await bundle();
