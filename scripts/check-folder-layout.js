// Keeps src/ and www/ each in a few folders that do not depend on each other in a cycle.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";

const MAX_FOLDERS = { src: 10, www: 12 };
const COMMENTS_AND_LITERALS = /\/\/.*|\/\*[\s\S]*?\*\/|r(#+)"[\s\S]*?"\1|"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\.)'/g;
/** Tests may use any module, since nothing depends on them. */
const TEST_FILE = /(^|\/)(tests|testing)\.rs$/;
const TEST_MODULE = /^#\[cfg\(test\)\]\s*mod \w+ \{[\s\S]*?^\}/gm;

/**
 * The source files under a folder, by their paths within it.
 * @param {string} folder
 */
export function readSources(folder) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.(rs|ts|css)$/.test(name),
  );
  return Object.fromEntries(names.map((name) => [name.replaceAll(sep, "/"), readFileSync(join(folder, name), "utf8")]));
}

/** @type {(source: string) => string} */
const codeOf = (source) => source.replace(COMMENTS_AND_LITERALS, " ").replace(TEST_MODULE, "");

/**
 * The first name of each path that `text` starts with: `a::B` gives a, and `{a::{B, C}, d}` gives a and d.
 * @param {string} text
 */
function firstNames(text) {
  if (!text.startsWith("{")) return text.match(/^\w+/) ?? [];
  const names = [];
  let depth = 0;
  for (const [, mark, name] of text.matchAll(/([{},])\s*(\w+)?/g)) {
    if (mark !== ",") depth += mark === "{" ? 1 : -1;
    if (depth === 0) break;
    if (depth === 1 && name) names.push(name);
  }
  return names;
}

/**
 * The names at the crate's root that a file uses, through `crate::` or enough `super::`s.
 * @type {(path: string, code: string) => string[]}
 */
function rootNames(path, code) {
  const depth = path.replace(/(\/mod)?\.rs$/, "").split("/").length;
  const fromRoot = new RegExp(`\\bcrate::|(?<!::)\\b(?:super::){${depth}}`, "g");
  return [...code.matchAll(fromRoot)].flatMap((match) => firstNames(code.slice(match.index + match[0].length)));
}

/**
 * For each top-level module, the others that it uses, each with one file that does.
 * @param {Record<string, string>} sources
 */
function rustDependencies({ "lib.rs": lib = "", ...sources }) {
  const reexports = [...codeOf(lib).matchAll(/\buse (?:crate::)?(\w+)::([^;]*);/g)];
  const homes = new Map(
    reexports.flatMap(([, home, items]) => (items?.match(/\w+/g) ?? []).map((item) => [item, home])),
  );
  /** @type {Map<string, Map<string, string>>} */
  const graph = new Map();
  const files = Object.entries(sources).filter(([path]) => !TEST_FILE.test(path));
  const moduleOf = (/** @type {string} */ path) => path.replace(/(\/.*|\.rs)$/, "");
  for (const [path] of files) graph.set(moduleOf(path), new Map());
  for (const [path, source] of files) {
    for (const name of rootNames(path, codeOf(source))) {
      const used = graph.has(name) ? name : homes.get(name);
      if (used && used !== moduleOf(path)) graph.get(moduleOf(path))?.set(used, path);
    }
  }
  return graph;
}

/**
 * The same for the folders of www/, from the relative paths that their files import.
 * @param {Record<string, string>} sources
 */
function webDependencies(sources) {
  /** @type {Map<string, Map<string, string>>} */
  const graph = new Map();
  for (const [path, source] of Object.entries(sources)) {
    const folder = path.replace(/\/.*/, "");
    const used = graph.get(folder) ?? new Map();
    graph.set(folder, used);
    for (const [, target = ""] of source.matchAll(/\b(?:from|import)\s*\(?\s*"(\.[^"]+)"/g)) {
      const other = posix.join(posix.dirname(path), target).replace(/\/.*/, "");
      if (other !== folder) used.set(other, path);
    }
  }
  return graph;
}

/**
 * A complaint for each cycle between top-level modules, and one if there are too many folders.
 * @param {Record<string, string>} sources
 * @param {"src" | "www"} top
 */
export function layoutErrors(sources, top = "src") {
  const graph = top === "src" ? rustDependencies(sources) : webDependencies(sources);
  /** @type {string[]} */
  const errors = [];
  const finished = new Set();
  /** @type {(module: string, trail: string[]) => void} */
  const visit = (module, trail) => {
    if (trail.includes(module)) {
      const cycle = trail.slice(trail.indexOf(module));
      const steps = cycle.map((from, at) => {
        const to = cycle[at + 1] ?? module;
        return `${top}/${graph.get(from)?.get(to)} uses ${to}`;
      });
      errors.push(`Modules of ${top} depend on each other: ${steps.join(", and ")}.`);
    } else if (!finished.has(module)) {
      for (const used of graph.get(module)?.keys() ?? []) visit(used, [...trail, module]);
      finished.add(module);
    }
  };
  for (const module of graph.keys()) visit(module, []);
  const folders = new Set(Object.keys(sources).flatMap((path) => path.match(/^[^/]+(?=\/)/) ?? []));
  if (folders.size > MAX_FOLDERS[top])
    errors.push(`${top} has ${folders.size} folders, but the limit is ${MAX_FOLDERS[top]}.`);
  return errors;
}
