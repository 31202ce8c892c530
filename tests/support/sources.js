// The project's own files as text, for tests that hold code and manual to each other.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.js";

export const read = (...path) => readFileSync(join(root, ...path), "utf8");

export const found = (text, pattern) => [...text.matchAll(pattern)].map(([, first]) => first);
