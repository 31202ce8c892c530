// The package's entry in Node.
import { nodePlatform } from "../runtime/node-platform.js";
import { usePlatform } from "../runtime/worker-platform.js";

usePlatform(nodePlatform);

export * from "./index.js";
