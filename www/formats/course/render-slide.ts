// One of a lecturer's own slides, as pieces of HTML.
import { EXAMPLE_NAMES } from "../../data/example-names.js";
import { quoted } from "../../results/format-text.js";
import { FIGURE_TAGS } from "./built-in-slides.js";
import type { NumericAnswer } from "./numeric-answer.js";
import { fixedKey, type Written } from "./parse-slide.js";
import { type Problem, unknownNameMessage } from "./problems.js";
import { type Context, type Mention, type Rendered, renderMarkdown } from "./render-markdown.js";
import type { Line } from "./split-markdown.js";

export type Question =
  | { kind: "choice"; options: { text: string; why: string; isRight: boolean }[] }
  | { kind: "number"; key: NumericAnswer }
  | { kind: "text" };

export interface OwnSlide {
  heading: string | undefined;
  /** Whether it starts a chapter. */
  isOpening: boolean;
  body: string;
  question: Question | undefined;
  answer: string;
  notes: string;
  figure: Mention | undefined;
  /** Outside the notes. */
  links: Mention[];
  noteLinks: Mention[];
}

export const SLIDE_COMMANDS = ["number", "text"];

const tagOf = ({ text }: Mention): string => /^<([^\s/>]+)/.exec(text)?.[1]?.toLowerCase() ?? "";

function checkFigures(figures: Mention[], tables: string[], problems: Problem[]): void {
  for (const [at, figure] of figures.entries()) {
    const { line, text } = figure;
    const table = /\stable\s*=\s*["']?([^"'\s>]*)/i.exec(text)?.[1]?.toLowerCase();
    if (!FIGURE_TAGS.includes(tagOf(figure)))
      problems.push({ line, message: unknownNameMessage("figure", tagOf(figure), FIGURE_TAGS) });
    else if (at > 0)
      problems.push({ line, message: `A slide holds one figure. Give ${quoted(tagOf(figure))} a slide of its own.` });
    if (table !== undefined && !tables.includes(table))
      problems.push({ line, message: unknownNameMessage("table", table, tables) });
  }
}

/** `tables` are the names of the course's own. */
export function ownSlide(written: Written, tables: string[], context: Context): OwnSlide {
  const pieces: Rendered[] = [];
  const render = (lines: Line[], isInline = false): string => {
    const piece = renderMarkdown(lines, context, isInline);
    pieces.push(piece);
    return piece.html.trim();
  };
  const body = render(written.body);
  const [command] = written.commands;
  const options = written.options.map(({ text, why, isRight }) => ({
    text: render(text, true),
    why: render(why, true),
    isRight,
  }));
  const key = command?.name === "number" ? fixedKey(command, context.problems) : undefined;
  let question: Question | undefined = key && { kind: "number", key };
  if (command?.name === "text") question = { kind: "text" };
  if (options.length > 0) question = { kind: "choice", options };
  const heading = written.heading && render([written.heading], true);
  const [answer, notes] = [render(written.answer), render(written.notes)];

  const figures = pieces[0]?.figures ?? [];
  checkFigures(figures, [...tables, ...EXAMPLE_NAMES], context.problems);
  for (const { line } of pieces.slice(1).flatMap(({ figures }) => figures))
    context.problems.push({
      line,
      message: "A figure belongs in the slide’s text, above its question, answer and notes.",
    });
  const links = pieces.slice(0, -1).flatMap(({ links }) => links);
  const noteLinks = pieces.at(-1)?.links ?? [];
  const isOpening = written.heading?.level === 1;
  return { heading, isOpening, body, question, answer, notes, figure: figures[0], links, noteLinks };
}
