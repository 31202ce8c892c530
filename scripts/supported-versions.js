// What package.json says that building and running need. An old Node must be able to parse this file.
import { readFileSync } from "node:fs";

const manifest = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));

/** @type {string} */
export const NODE_TO_BUILD = manifest.devEngines.runtime.version;

/** @type {string} */
export const NODE_TO_RUN = manifest.engines.node;

/** @type {string[]} the oldest of each, such as `chrome123`. */
export const BROWSERS = manifest.browserslist.map((/** @type {string} */ query) => query.replace(" >= ", ""));

/**
 * For ranges of `^` and `>=` joined by `||`. The semver package is not yet installed when this is asked.
 * @param {string} version
 * @param {string} range
 */
export function isInRange(version, range) {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return range.split("||").some((part) => {
    const match = /^(\^|>=) ?(\d+)(?:\.(\d+))?(?:\.0)?$/.exec(part.trim());
    if (!match) throw new Error(`The range “${range}” is not understood`);
    if (major === Number(match[2])) return minor >= Number(match[3] || 0);
    return match[1] === ">=" && major > Number(match[2]);
  });
}

/** @type {(range: string) => string} */
export const inWords = (range) =>
  range
    .replace(/\^(\d+)\.(\d+)/g, "$1.$2+")
    .replace(/>=([\d.]+)/, "$1 or later")
    .replace(/ \|\| /g, ", ");
