// Edits to the Markdown that buttons make: to its list of parts, and to its front matter.
import { withSetting } from "../../formats/course/front-matter.js";
import { type Part, splitMarkdown, textOf, withParts } from "../../formats/course/split-markdown.js";

export interface Piece {
  kind: Part["kind"];
  text: string;
}

export interface Edited {
  markdown: string;
  /** Where the part that was touched now starts. */
  line: number;
}

export const useDirective = (name: string): Piece => ({ kind: "use", text: `@use ${name}` });

/** Like an array's `splice`, on the parts. */
export function spliceParts(markdown: string, at: number, removed: number, added: Piece[]): Edited {
  const source = splitMarkdown(markdown);
  const pieces = source.parts
    .map(({ kind, lines }) => ({ kind, text: textOf(lines) }))
    .toSpliced(at, removed, ...added);
  const upToIt = withParts(source, pieces.slice(0, at + 1)).trimEnd();
  const length = (text = ""): number => text.split("\n").length;
  return {
    markdown: withParts(source, pieces),
    line: length(upToIt) - length(pieces[Math.min(at, pieces.length - 1)]?.text) + 1,
  };
}

export function movePart(markdown: string, from: number, to: number): Edited {
  const { kind, lines } = splitMarkdown(markdown).parts[from] as Part;
  return spliceParts(spliceParts(markdown, from, 1, []).markdown, to, 0, [{ kind, text: textOf(lines) }]);
}

/** The place of the part that a line is in, or of the last one before it; -1 in the front matter. */
export const partAt = (parts: Part[], line: number): number =>
  parts.findLastIndex(({ kind, lines }) => kind !== "comment" && lines[0].number <= line);

/** Nothing else of the text changes. */
export function withFrontMatter(markdown: string, path: string[], value: unknown): string {
  const { frontMatter } = splitMarkdown(markdown);
  const rest = markdown.split(/\r\n?|\n/).slice(frontMatter.at(-1)?.number ?? 0);
  return [withSetting(frontMatter, path, value), ...rest].join("\n");
}

/** With a paragraph after a line. */
export const withParagraph = (markdown: string, line: number, text: string): string =>
  markdown
    .split(/\r\n?|\n/)
    .toSpliced(line, 0, "", text, "")
    .join("\n");
