// Compiles homework's Markdown into tasks and diagnostics.
import { type Files, Folder } from "../../formats/course/attachments.js";
import { byLine, type Diagnostic, unknownNameMessage } from "../../formats/course/diagnostics.js";
import { readFrontMatter, readLanguage, readText } from "../../formats/course/front-matter.js";
import { readUserTable, type UserTable } from "../../formats/course/load-tables.js";
import type { Unit } from "../../formats/course/numeric-answer.js";
import {
  type Command,
  exactNumber,
  literalAnswer,
  type ParsedSlide,
  parseSlide,
  splitTolerance,
} from "../../formats/course/parse-slide.js";
import { readNumber } from "../../formats/course/parse-typed-number.js";
import { PartCache } from "../../formats/course/part-cache.js";
import { type Context, escapeHtml, plainText, renderMarkdown } from "../../formats/course/render-markdown.js";
import { type Line, namesIn, type ParsedFile, type Part, splitMarkdown } from "../../formats/course/split-markdown.js";
import type { Expected, KeyedTask } from "../../formats/homework/answer-key.js";
import type { AnswerFormat } from "../../formats/homework/student-file.js";
import { count, quoted } from "../../runtime/format-text.js";
import { messageOf } from "../../ui/background-job.js";
import { type Measure, unitOf } from "./measure.js";
import { readMeasure } from "./parse-metric-query.js";
import { type HomeworkTable, SIMULATED_CONFOUNDER } from "./student-tables.js";
import { BANK, bankTasks, type TaskColumns } from "./task-bank.js";

export interface Task extends KeyedTask {
  part: Part;
  solution: Expected | { measure: Measure; tolerance?: number | undefined; isVerdict?: boolean };
}

/** What the front matter says. The tasks can be compiled only once its table has been read. */
export interface Header extends TaskColumns {
  source: ParsedFile;
  title: string;
  lang: string;
  own: UserTable | undefined;
  isSimulated: boolean;
  rows: { text: string; line: number } | undefined;
  context: Context;
}

export interface Homework {
  title: string;
  lang: string;
  /** What comes before the first question, as HTML. */
  introduction: string;
  rows: number;
  tasks: Task[];
  diagnostics: Diagnostic[];
}

const COMMANDS = ["number", "text", "verdict", "points"];
const VERDICTS = ["Yes: the gap is significant", "These data do not show it: the gap is not significant"];
const SIMULATED_FEATURE = "income";
const DEFAULT_ROWS = 2000;
const MIN_ROWS = 100;
const MAX_ROWS = 20_000;
/** The share of a lecturer's rows that each student gets. With much more, two students' answers would agree within the tolerance. */
const DEFAULT_SHARE = 1 / 2;
const MAX_SHARE = 0.9;

export function readHeader(markdown: string, files: Files): Header {
  const source = splitMarkdown(markdown);
  const diagnostics = [...source.diagnostics];
  const folder = new Folder(files, diagnostics);
  const { title, lang, table, rows, confounder, feature } = readFrontMatter(
    source.frontMatter,
    ["title", "lang", "table", "rows", "confounder", "feature"],
    diagnostics,
  );
  return {
    source,
    title: readText(title, diagnostics) ?? "Homework",
    lang: readLanguage(lang, diagnostics),
    own: table && readUserTable(table, folder, diagnostics),
    isSimulated: !table,
    rows: rows && { text: readText(rows, diagnostics) ?? "", line: rows.line },
    confounder: readText(confounder, diagnostics) ?? (table ? undefined : SIMULATED_CONFOUNDER),
    feature: readText(feature, diagnostics) ?? (table ? undefined : SIMULATED_FEATURE),
    context: { folder, diagnostics, kind: "homework" },
  };
}

function rowsOf({ rows, own }: Header, { records }: HomeworkTable, diagnostics: Diagnostic[]): number {
  const available = records ? records.length - 1 : Infinity;
  const most = Math.min(MAX_ROWS, Math.floor(MAX_SHARE * available));
  const usual = Math.min(DEFAULT_ROWS, Math.floor(DEFAULT_SHARE * available));
  const wanted = rows ? (exactNumber(rows.text)?.value ?? Number.NaN) : usual;
  const fewest = records ? 2 : MIN_ROWS;
  if (Number.isInteger(wanted) && wanted >= fewest && wanted <= most) return wanted;
  const reason = records ? " Each student gets a different sample of your table’s rows." : "";
  const message = `“rows” takes a whole number from ${fewest} to ${count(most)}.${reason}`;
  diagnostics.push({ line: rows?.line ?? own?.line ?? 1, message });
  return usual;
}

type Solved = Pick<Task, "solution" | "asked">;

function toleranceOf(text: string | undefined, unit: Unit): number | undefined {
  if (text === undefined) return undefined;
  if (unit === "p") throw new Error("A p-value’s tolerance is its Monte Carlo error, so give none.");
  const tolerance = exactNumber(text);
  if (!tolerance || tolerance.value < 0)
    throw new Error(`${quoted(text)} is not a tolerance. Write one such as 0.01, or 1 point.`);
  const isRate = unit !== "number";
  if (isRate && !tolerance.isPercent && tolerance.value >= 0.1)
    throw new Error(`Give this tolerance its unit, as in “± ${text} points”.`);
  return tolerance.value;
}

function solve(
  command: Command,
  { groups, columns, roles }: HomeworkTable,
  diagnostics: Diagnostic[],
): Solved | undefined {
  if (command.name === "text") return { asked: { kind: "text" }, solution: { kind: "text" } };
  const [subject, tolerance] = splitTolerance(command.rest);
  if (command.name === "number" && (readNumber(subject) || !/\sof\s/i.test(subject))) {
    const key = literalAnswer(command, diagnostics);
    return key && { asked: { kind: "number", unit: key.unit }, solution: { kind: "number", key } };
  }
  const isVerdict = command.name === "verdict";
  try {
    const measure = readMeasure(isVerdict ? `p of ${subject}` : subject, groups, columns);
    const unit = unitOf(measure, roles);
    const asked: AnswerFormat = isVerdict ? { kind: "choice", options: VERDICTS } : { kind: "number", unit };
    return { asked, solution: { measure, tolerance: toleranceOf(tolerance, unit), isVerdict } };
  } catch (error) {
    diagnostics.push({ line: command.line, message: messageOf(error) });
    return undefined;
  }
}

function pointsOf({ commands }: ParsedSlide, diagnostics: Diagnostic[]): number {
  const command = commands.find(({ name }) => name === "points");
  const points = command ? exactNumber(command.rest.replace(/\s*points?$/i, ""))?.value : 1;
  if (points !== undefined && points >= 0) return points;
  diagnostics.push({ line: command?.line ?? 1, message: "“@points” takes a number, such as 2." });
  return 1;
}

function html(lines: Line[], context: Context, isInline = false): string {
  const { html, figures } = renderMarkdown(lines, context, isInline);
  for (const { line } of figures)
    context.diagnostics.push({ line, message: "Homework holds no live figures. Put this one in the course." });
  return html.trim();
}

function taskOf(written: ParsedSlide, part: Part, dataset: HomeworkTable, context: Context): Task | undefined {
  const { options, commands, heading } = written;
  const command = commands.find(({ name }) => name !== "points");
  const solved: Solved | undefined = command
    ? solve(command, dataset, context.diagnostics)
    : {
        asked: { kind: "choice", options: options.map(({ text }) => html(text, context, true)) },
        solution: { kind: "choice", rights: [options.findIndex(({ isRight }) => isRight)] },
      };
  const words = {
    title: plainText(heading?.text ?? ""),
    prompt: html(written.body, context),
    whys: options.map(({ feedback }) => html(feedback, context, true)),
    comment: html(written.answer, context),
  };
  return solved && { ...solved, ...words, points: pointsOf(written, context.diagnostics), part };
}

/** The bank's tasks on a line of `@use`, as if they were written on that line. */
export function bankParts(part: Part, dataset: HomeworkTable, columns: TaskColumns, diagnostics: Diagnostic[]): Part[] {
  const line = part.lines[0].number;
  if (namesIn(part).length === 0) diagnostics.push({ line, message: "“@use” needs the name of a task in the bank." });
  return namesIn(part).flatMap((name) => {
    try {
      const entry = new Map(Object.entries(BANK)).get(name.toLowerCase());
      if (!entry) throw new Error(unknownNameMessage("task", name, Object.keys(BANK)));
      const { parts } = splitMarkdown(bankTasks(entry, dataset, columns).join("\n---\n"));
      for (const each of parts.flatMap(({ lines }) => lines)) each.number = line;
      return parts;
    } catch (error) {
      diagnostics.push({ line, message: messageOf(error) });
      return [];
    }
  });
}

/** What one part of the Markdown gives. */
export type CompiledPart = Pick<Homework, "tasks" | "introduction">;

function compilePart(part: Part, isFirst: boolean, header: Header, dataset: HomeworkTable): CompiledPart {
  const { context } = header;
  const { diagnostics } = context;
  const tasks: Task[] = [];
  let introduction = "";
  for (const inner of part.kind === "use" ? bankParts(part, dataset, header, diagnostics) : [part]) {
    const written = parseSlide(inner, COMMANDS, "homework", diagnostics);
    const isQuestion = written.options.length > 0 || written.commands.some(({ name }) => name !== "points");
    const task = isQuestion ? taskOf(written, part, dataset, context) : undefined;
    if (task) tasks.push(task);
    if (isQuestion) continue;
    if (isFirst && written.answer.length === 0)
      introduction = html(
        [...(written.heading ? [{ ...written.heading, text: `### ${written.heading.text}` }] : []), ...written.body],
        context,
      );
    else {
      const message = "This task has no question. Give it options, “@number” or “@text”.";
      diagnostics.push({ line: written.line, message });
    }
  }
  return { tasks, introduction };
}

/** With the `cache` of an earlier compile, only the parts that have changed are compiled. */
export function compileHomework(
  header: Header,
  dataset: HomeworkTable,
  cache = new PartCache<CompiledPart>(),
): Homework {
  const { source, title, lang, own, context } = header;
  const { diagnostics } = context;
  const [first, ...others] = source.parts.filter(({ kind }) => kind !== "comment");
  // Only the first may be an introduction, so the same text means something else there.
  let { tasks, introduction } = first ? compilePart(first, true, header, dataset) : { tasks: [], introduction: "" };
  cache.start(context, dataset, header.confounder, header.feature);
  for (const part of others) {
    const [made] = cache.get(part, context, (context) => compilePart(part, false, { ...header, context }, dataset));
    tasks.push(...made.tasks.map((task) => ({ ...task, part })));
  }
  if (tasks.length === 0 && diagnostics.length === 0) diagnostics.push({ line: 1, message: "There are no tasks yet." });
  if (own?.credit) introduction += `<p><small>${escapeHtml(own.credit)}</small></p>`;
  const rows = rowsOf(header, dataset, diagnostics);
  context.folder.checkSize();
  return { title, lang, introduction, rows, tasks, diagnostics: byLine(diagnostics) };
}
