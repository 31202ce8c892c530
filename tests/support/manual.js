// The manual's pages, and the examples in them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.js";

const names = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));

export const PAGES = ["README.md", "CONTRIBUTING.md", ...names.map((name) => `docs/${name}`)].map((path) => ({
  path,
  text: readFileSync(join(root, path), "utf8"),
}));

/** Every fenced block. */
export const EXAMPLES = PAGES.flatMap(({ path, text }) =>
  Array.from(text.matchAll(/^ *```(\w*)\n(.*?)^ *```/gms), ({ 1: language, 2: code, index }) => ({
    place: `${path}:${text.slice(0, index).split("\n").length}`,
    language,
    code,
  })),
);

export const examplesIn = (language) => EXAMPLES.filter((example) => example.language === language);
