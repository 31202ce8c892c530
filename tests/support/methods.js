// The catalogue of mitigation methods, as the build wrote it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.js";

const source = readFileSync(join(root, "www", "runtime", "generated", "catalogue.ts"), "utf8");

export const CATALOGUE = JSON.parse(source.slice(source.indexOf("["), source.lastIndexOf("]") + 1));

export const idsWhere = (test) => CATALOGUE.filter(test).map(({ id }) => id);
