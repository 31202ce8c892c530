// Refuses a Node that the build's tools do not support. npm runs this alone first, since an old Node cannot parse the rest.
import { inWords, isInRange, NODE_TO_BUILD } from "./supported-versions.js";

if (!isInRange(process.versions.node, NODE_TO_BUILD)) {
  console.error(
    `Building evenhand needs Node ${inWords(NODE_TO_BUILD)}, and this is ${process.versions.node}. See nodejs.org.`,
  );
  process.exit(1);
}
