// A lecturer's lines without their comments: HTML's, LaTeX's, and Markdown's `[//]: # (…)`. Code keeps its own.
import { tokenise } from "./render-markdown.js";
import { type Line, textOf } from "./split-markdown.js";
import { withCleanSvgUrls } from "./strip-svg-metadata.js";

const OPENING = /(?<!\\)<!--/g;
const DEFINITION = /^ {0,3}\[[^\]\n]*\]:[ \t]*(?:#|<>)\s+(?:\([\s\S]*?\)|"[\s\S]*?"|'[\s\S]*?')[ \t]*$/gm;
const BEFORE_TEX_COMMENT = /^(?:\\.|[^\\%])*%/;

interface Comment {
  start: number;
  end: number;
  /** Whether it parts the blocks around it, as a blank line does. */
  isBlock: boolean;
}

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split("\n").length - 1;

/** Only the parser knows what is code, and its tokens have no offsets. So each opening is first labelled with its own. */
function firstHtmlComment(text: string): Comment | undefined {
  const starts = Array.from(text.matchAll(OPENING), ({ index }) => index);
  if (starts.length === 0) return undefined;
  const labelled = (start: number): string => `<!--\ue000${start}\ue000`;
  const tokens = tokenise(text.replace(OPENING, (_, start: number) => labelled(start)));
  const code = tokens.filter(({ type }) => type === "code" || type === "codespan");
  const start = starts.find((one) => !code.some(({ raw }) => raw.includes(labelled(one))));
  if (start === undefined) return undefined;
  const closing = text.indexOf("-->", start + 4);
  const isBlock = tokens.some(
    (token) => "block" in token && token.block && token.raw.trim().startsWith(labelled(start)),
  );
  return { start, end: closing < 0 ? text.length : closing + 3, isBlock };
}

function firstComment(lines: Line[]): Comment | undefined {
  const text = textOf(lines);
  const definition = [...text.matchAll(DEFINITION)].find(({ index }) => !lines[lineAt(text, index)]?.isLiteral);
  return (
    firstHtmlComment(text) ??
    (definition && { start: definition.index, end: definition.index + definition[0].length, isBlock: true })
  );
}

function cut(lines: Line[], { start, end, isBlock }: Comment): Line[] {
  const text = textOf(lines);
  const [first, last] = [lineAt(text, start), lineAt(text, end)];
  const before = text.slice(0, start).split("\n").at(-1) ?? "";
  const after = text.slice(end).split("\n")[0] ?? "";
  const rest = after.trim() === "" ? before.trimEnd() : before + (before.trim() === "" ? after.trimStart() : after);
  // A blank line would end the HTML element or the paragraph that the comment is in.
  const kept = rest === "" && !isBlock ? [] : [{ ...(lines[first] as Line), text: rest }];
  return lines.toSpliced(first, last - first + 1, ...kept);
}

/** The `%` stays, since it also joins its line to the next. */
function withoutTexComments(lines: Line[]): Line[] {
  const text = textOf(lines);
  if (!text.includes("%")) return lines;
  const formulas = tokenise(text).flatMap((token): string[] => ("tex" in token ? token.tex.split("\n") : []));
  return formulas.reduce((all, formula) => {
    const kept = BEFORE_TEX_COMMENT.exec(formula)?.[0];
    return kept ? all.map((line) => ({ ...line, text: line.text.replace(formula, () => kept) })) : all;
  }, lines);
}

/** Each line keeps its number. */
export function withoutComments(given: Line[]): Line[] {
  let lines = given;
  // One at a time, since a backtick in one comment can make the next look like code.
  for (let comment = firstComment(lines); comment; comment = firstComment(lines)) lines = cut(lines, comment);
  return withoutTexComments(lines).map((line) => ({ ...line, text: withCleanSvgUrls(line.text) }));
}
