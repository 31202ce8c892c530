// A lecturer's Markdown file, cut into its front matter and its parts. Courses and homework share this layout.
import type { Diagnostic } from "./diagnostics.js";

export interface Line {
  text: string;
  /** From 1. */
  number: number;
  /** Within code, a formula or a comment, where nothing is a command. */
  isLiteral: boolean;
}

/** A line of `@use`, what a lecturer wrote between two rules, or only a comment. */
export interface Part {
  kind: "use" | "written" | "comment";
  lines: [Line, ...Line[]];
}

export interface ParsedFile {
  /** With the rule above it and the one below. Empty if there is none. */
  frontMatter: Line[];
  parts: Part[];
  diagnostics: Diagnostic[];
}

const RULE = /^ {0,3}-{3,}\s*$/;
const USE = /^\s*@use\b:?/i;
export const COMMENT = /<!--[\s\S]*?-->/g;

export const textOf = (lines: Line[]): string => lines.map(({ text }) => text).join("\n");

const isBlank = ({ text }: Line): boolean => text.trim() === "";

/** What a line leaves open, and the pattern of the line that ends it. */
function openedBy(text: string): [name: string, end: RegExp] | undefined {
  if (!/```|~~~|<|\$/.test(text)) return undefined;
  const fence = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(text)?.[1];
  if (fence) return ["block of code", new RegExp(`^\\s*${fence}+\\s*$`)];
  const plain = text.replace(/(`+).*?\1/g, "").replace(COMMENT, "");
  if (plain.includes("<!--")) return ["comment", /-->/];
  return /^\s*\$\$(?!.*\$\$)/.test(plain) ? ["formula", /\$\$/] : undefined;
}

function markLiteral(lines: Line[], diagnostics: Diagnostic[]): void {
  let open: { name: string; end: RegExp; line: number } | undefined;
  for (const line of lines) {
    line.isLiteral = open !== undefined;
    if (open) {
      if (open.end.test(line.text)) open = undefined;
    } else {
      const opened = openedBy(line.text);
      open = opened && { name: opened[0], end: opened[1], line: line.number };
    }
  }
  if (open) diagnostics.push({ line: open.line, message: `This ${open.name} is never closed.` });
}

function partsOf(lines: Line[]): Part[] {
  const parts: Part[] = [];
  let pending: Line[] = [];
  const end = (): void => {
    const [first, ...rest] = pending.slice(
      pending.findIndex((line) => !isBlank(line)),
      pending.findLastIndex((line) => !isBlank(line)) + 1,
    );
    const kind = textOf(pending).replace(COMMENT, "").trim() === "" ? "comment" : "written";
    if (first) parts.push({ kind, lines: [first, ...rest] });
    pending = [];
  };
  for (const line of lines) {
    const isUse = !line.isLiteral && USE.test(line.text);
    const last = parts.at(-1);
    if (isUse || (!line.isLiteral && RULE.test(line.text))) end();
    // The rest of a comment that began after a name.
    else if (line.isLiteral && pending.length === 0 && last) last.lines.push(line);
    else pending.push(line);
    if (isUse) parts.push({ kind: "use", lines: [line] });
  }
  end();
  return parts;
}

export function splitMarkdown(markdown: string): ParsedFile {
  const lines = markdown
    .replace(/^\ufeff/, "")
    .split(/\r\n?|\n/)
    .map((text, at) => ({ text, number: at + 1, isLiteral: false }));
  const diagnostics: Diagnostic[] = [];
  const first = lines.findIndex((line) => !isBlank(line));
  const hasFrontMatter = RULE.test(lines[first]?.text ?? "");
  const last = hasFrontMatter ? lines.findIndex(({ text }, at) => at > first && RULE.test(text)) : -1;
  if (hasFrontMatter && last < 0) {
    const message = "The front matter is never closed. End it with a line of three hyphens.";
    diagnostics.push({ line: first + 1, message });
  }
  const body = lines.slice(last + 1);
  markLiteral(body, diagnostics);
  return { frontMatter: last < 0 ? [] : lines.slice(first, last + 1), parts: partsOf(body), diagnostics };
}

/** The names on a line of `@use`, as typed. */
export const namesIn = ({ lines }: Part): string[] =>
  textOf(lines)
    .replace(USE, "")
    .replace(COMMENT, "")
    .split(/[\s,]+/)
    .filter(Boolean);

/** The file with these parts in place of its own. */
export function withParts({ frontMatter }: ParsedFile, parts: { kind: Part["kind"]; text: string }[]): string {
  const body = parts.map(({ kind, text }, at) => {
    if (at === 0) return text;
    const isList = kind !== "written" && parts[at - 1]?.kind !== "written";
    return `${isList ? "\n" : "\n\n---\n\n"}${text}`;
  });
  return `${frontMatter.length > 0 ? `${textOf(frontMatter)}\n\n` : ""}${body.join("")}\n`;
}
