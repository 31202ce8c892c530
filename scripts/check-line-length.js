// Biome wraps code, but not strings, templates or comments.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { generated } from "./paths.js";
import { root } from "./shell.js";

const MAX_LENGTH = 200;
const FOLDERS = ["benches", "scripts", "tests", "www"];
const GENERATED = relative(root, generated);

/** A complaint for each line of TypeScript or JavaScript that is too long. */
export function longLines() {
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  return files
    .filter((file) => /\.[cm]?[jt]s$/.test(file) && !file.startsWith(GENERATED))
    .flatMap((file) =>
      readFileSync(join(root, file), "utf8")
        .split(/\r?\n/)
        .flatMap((line, at) =>
          [...line].length > MAX_LENGTH ? [`${file}:${at + 1} is over ${MAX_LENGTH} characters`] : [],
        ),
    );
}
