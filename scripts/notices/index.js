// One text with evenhand's licence, the data's credits and the licence of every library that is bundled.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../shell.js";
import { carriedNotices, crateNotices, packageNotice } from "./libraries.js";

/** www/app/credits-page.ts splits the text at these. */
const RULE = "=".repeat(80);

/** @type {Set<string>} */
const packageFolders = new Set();

/** @returns {import("vite").Plugin} notes the packages that a build reads. */
export function notePackages() {
  return {
    name: "note-packages",
    buildEnd() {
      for (const id of this.getModuleIds()) {
        const folder = /^[^\0]*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0];
        if (folder) packageFolders.add(folder);
      }
    },
  };
}

/**
 * The data's README, with each row of its table as a paragraph.
 * @param {string} readme
 */
export function dataCredits(readme) {
  const text = readme.replaceAll("\r", "").replace(/^# .*/, "");
  return text.replace(/(^\|.*\n?)+/gm, (table) => {
    const [header = [], , ...rows] = table.split(/\|\s*\n/).map((row) => row.split("|").slice(1));
    /** @type {(cell: string, at: number) => string} */
    const line = (cell, at) => (cell.trim() ? `${header[at]?.trim()}: ${cell.trim().replaceAll("`", "")}\n` : "");
    return rows.map((row) => row.map(line).join("")).join("\n");
  });
}

/** @param {import("./libraries.js").Notice} notice */
export function section({ title, text }) {
  const body = text.replaceAll("\r", "").trim();
  if (!body) throw new Error(`The credits for “${title}” came out empty`);
  return `${RULE}\n${title}\n\n${body}\n`;
}

/** Covers the builds that have been made so far. */
export function noticesText() {
  const libraries = [...Array.from(packageFolders, packageNotice), ...crateNotices(), ...carriedNotices()];
  /** @type {Map<string, string[]>} libraries with the very same text share a notice. */
  const titlesOf = new Map();
  for (const { title, text } of libraries.sort((a, b) => a.title.localeCompare(b.title, "en")))
    titlesOf.set(text, [...(titlesOf.get(text) ?? []), title]);
  const notices = [
    { title: "evenhand (MIT)", text: readFileSync(join(root, "LICENSE"), "utf8") },
    { title: "Data", text: dataCredits(readFileSync(join(root, "www", "data", "README.md"), "utf8")) },
    ...Array.from(titlesOf, ([text, titles]) => ({ title: titles.join(", "), text })),
  ];
  return notices.map(section).join("\n");
}

/** Shorter paragraphs, such as copyright lines, cost less than a reference to them. */
const MIN_SHARED_LENGTH = 200;

/**
 * The same notices, with each long paragraph given once and numbered. Most libraries share the text of MIT or Apache.
 * @param {string} notices
 */
export function withoutRepeats(notices) {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  const paragraphs = notices.split(/\n\s*\n/).map((paragraph) => {
    const words = paragraph.trim().replace(/\s+/g, " ");
    if (words.length < MIN_SHARED_LENGTH || words.startsWith(RULE)) return paragraph;
    if (numbers.has(words)) return `[The text of paragraph ${numbers.get(words)} above.]`;
    numbers.set(words, numbers.size + 1);
    return `[${numbers.size}] ${paragraph.trimStart()}`;
  });
  return paragraphs.join("\n\n");
}
