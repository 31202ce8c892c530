// Markdown with maths, images and recordings, as HTML. It is not yet safe for a page: see sanitise-html.ts.
import katex from "katex";
import { Marked, type Token } from "marked";
import { quoted } from "../../runtime/format-text.js";
import type { FileKind } from "./answer-leak-checks.js";
import { type Folder, playerOf } from "./attachments.js";
import type { Diagnostic } from "./diagnostics.js";
import { syntax, withBars } from "./markdown-syntax.js";
import { type Line, textOf } from "./split-markdown.js";

export interface Located {
  text: string;
  line: number;
}

export interface Rendered {
  html: string;
  /** The opening tag of each figure. */
  figures: Located[];
  /** Where its links lead. */
  links: Located[];
}

export interface Context {
  folder: Folder;
  diagnostics: Diagnostic[];
  kind: FileKind;
}

const ACTIVE = /<(script|iframe|object|embed|style|link|form)\b|(?<=[\s/"'])on[a-z]+(?=\s*=)|javascript:/i;
const FIGURE = /<evenhand-(?:"[^"]*"|'[^']*'|[^>"'])*>/gi;
const ANCHOR = /<a\s(?:"[^"]*"|'[^']*'|[^>"'])*>/gi;
const ATTRIBUTE = /([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/g;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const WITH_FILE = /<(img|video|audio|source|track)\b(?:"[^"]*"|'[^']*'|[^>"'])*>/gi;

export const escapeHtml = (text: string): string => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

const unescapeHtml = (text: string): string =>
  text.replace(
    /&(?:(amp|lt|gt|quot|apos)|#(\d{1,5}));/g,
    (_, name, code) => ENTITIES[name] ?? String.fromCodePoint(code),
  );

/** An opening tag's attributes, by their names in lower case. */
export const attributesOf = (tag: string): Record<string, string> =>
  Object.fromEntries(
    Array.from(tag.matchAll(ATTRIBUTE), ([, name = "", ...quotings]) => [
      name.toLowerCase(),
      unescapeHtml(quotings.join("")),
    ]),
  );

/** All tokens, including nested ones. */
export function tokenise(markdown: string): Token[] {
  const marked = new Marked(syntax(() => ""));
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  return tokens;
}

/** The lines have no comments. `isInline` is for text that stands within a heading or a button. */
export function renderMarkdown(lines: Line[], { folder, diagnostics, kind }: Context, isInline = false): Rendered {
  if (lines.length === 0) return { html: "", figures: [], links: [] };
  const source = textOf(lines);
  const lineOf = (piece: string): number => {
    const start = piece.trim().split("\n")[0] ?? "";
    return (lines.find(({ text }) => text.includes(start)) ?? lines[0])?.number ?? 1;
  };
  const figures: Located[] = [];
  const links: Located[] = [];

  const typeset = (tex: string, displayMode: boolean, raw: string): string => {
    try {
      return katex.renderToString(tex, { displayMode, strict: "ignore" });
    } catch (error) {
      const cause = error instanceof katex.ParseError ? error.rawMessage : String(error);
      diagnostics.push({ line: lineOf(raw), message: `This formula cannot be typeset. ${cause}.` });
      return `<code>${escapeHtml(raw)}</code>`;
    }
  };
  const warnIfActive = (text: string): void => {
    const [found, tag] = ACTIVE.exec(text) ?? [];
    if (!found) return;
    const message = `${quoted(tag ? `<${tag}>` : found)} is left out: a course runs no scripts, and loads nothing from elsewhere.`;
    diagnostics.push({ line: lineOf(found), message, isWarning: true });
  };
  const walkTokens = (token: Token): void => {
    if (token.type === "link") {
      links.push({ text: unescapeHtml(token.href), line: lineOf(token.href) });
      if (/^javascript:/i.test(token.href)) warnIfActive(token.href);
    }
    if (token.type !== "html") return;
    const markup: string = token.text;
    warnIfActive(markup);
    for (const [tag] of markup.matchAll(FIGURE)) figures.push({ text: tag, line: lineOf(tag) });
    for (const [tag] of markup.matchAll(ANCHOR)) links.push({ text: attributesOf(tag).href ?? "", line: lineOf(tag) });
    token.text = markup.replace(WITH_FILE, (tag, element: string) =>
      tag.replace(ATTRIBUTE, (attribute, name: string, ...quotings) => {
        if (!/^(src|poster)$/i.test(name)) return attribute;
        const isPicture = /^img$/i.test(element) || /^poster$/i.test(name);
        return `${name}="${addressOf(quotings.slice(0, 3).join(""), isPicture)}"`;
      }),
    );
  };
  const addressOf = (path: string, isPicture: boolean): string => {
    const line = lineOf(path);
    if (isPicture || kind === "course")
      return escapeHtml((isPicture ? folder.image(path, line) : folder.recording(path, line)) ?? "");
    diagnostics.push({ line, message: "Homework holds no video or audio. Put this in the course." });
    return "";
  };
  const image = ({ href, text }: { href: string; text: string }): string => {
    const player = playerOf(href);
    return player
      ? `<${player} src="${addressOf(href, false)}" aria-label="${escapeHtml(text)}"></${player}>`
      : `<img src="${addressOf(href, true)}" alt="${escapeHtml(text)}">`;
  };

  const marked = new Marked(syntax(typeset), { walkTokens, renderer: { image } });
  const html = isInline ? marked.parseInline(source, { async: false }) : marked.parse(source, { async: false });
  return { html: withBars(html), figures, links };
}

/** A heading as plain text, for the contents and for a slide's name. */
export const plainText = (markdown: string): string =>
  markdown
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/<\/?[a-z][^>]*>|[*`]|(?<!\w)_|_(?!\w)/gi, "")
    .replace(/\$(\S(?:[^$]*\S)?)\$(?!\d)/g, (_, tex: string) => tex.replace(/[\\{}]/g, ""))
    .replace(/\\(?=\W)/g, "")
    .trim();
