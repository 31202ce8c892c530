// Who gets a personal file: a platform's export, or a name on each line, perhaps with an email, a number or a login.
import { counted, quoted } from "../../runtime/format-text.js";
import { EMAIL, readClassList } from "./class-list.js";
import { delimiterOf, rowsOf } from "./delimited-text.js";

export interface RosterEntry {
  name: string;
  /** What a learning platform knows them by. It may be empty. */
  identifier: string;
}

export interface Roster {
  students: RosterEntry[];
  /** How the text was understood, or why it was not. */
  reading: string;
  hasError: boolean;
}

const MAX_STUDENTS = 500;
const COUNT = /^(\d+)\s*(?:students?|pupils?|people|tables?)?\.?$/i;
/** Alone in the box, "30 or so" and "-3" are far likelier to be a count gone wrong than someone's name. */
const FAILED_COUNT = /^\P{L}*$|^\P{L}*\p{Nd}/u;
const ADVICE = `Give from 1 to ${MAX_STUDENTS} students: a number, or a name on each line.`;

const invalid = (reading: string): Roster => ({ students: [], reading, hasError: true });

/** What an identifier looks like, the surest first. A login without a digit is told from a given name by its case. */
const IDENTIFIERS = [EMAIL, /^#?\d{3,}$/, /^\S*\d\S*$/, /^\p{Ll}[\p{Ll}._-]*$/u];

/** Lines with no header. One column is the identifier for all, so that a group or a grade is never taken for one. */
function readLines(text: string): RosterEntry[] {
  const lines = text.match(/.*[^\s,;].*/g) ?? [];
  const rows = lines.map((line) => {
    const delimiter = delimiterOf(line);
    const [cells = []] = rowsOf(line.replace(/\s*<([^<>\s]+@[^<>\s]+)>\s*$/, `${delimiter}$1`), delimiter);
    return cells.map(({ text }) => text).filter(Boolean);
  });
  const width = rows.reduce((most, { length }) => Math.max(most, length), 0);
  const columns = Array.from({ length: width }, (_, at) => rows.flatMap((row) => (row.length > 1 && row[at]) || []));
  const fitting = IDENTIFIERS.flatMap((pattern) =>
    columns.filter((values) => values.length > 0 && values.every((value) => pattern.test(value))),
  );
  const chosen = fitting.find((values) => new Set(values).size === values.length) ?? fitting[0];
  const [chosenAt, identifiers] = [chosen ? columns.indexOf(chosen) : -1, new Set(chosen)];
  return rows.map((cells, row) => {
    const inColumn = identifiers.has(cells[chosenAt] ?? "") ? chosenAt : -1;
    const own = IDENTIFIERS.slice(0, 3).map((pattern) => cells.findIndex((cell) => pattern.test(cell)));
    const at = [cells.findIndex((cell) => EMAIL.test(cell)), inColumn, ...own].find((found) => found >= 0);
    if (cells.length === 1) return { name: cells[0] ?? "", identifier: "" };
    if (at === undefined) return { name: (lines[row] ?? "").replace(/\s*[\t;]\s*/g, " ").trim(), identifier: "" };
    const names = (at > 0 ? cells.slice(0, at) : cells.slice(1)).filter((cell) => !/^\S*[@\d]\S*$/.test(cell));
    return { name: names.join(" ") || (cells[at] ?? ""), identifier: cells[at] ?? "" };
  });
}

function readEntries(text: string): Omit<Roster, "hasError"> | undefined {
  const list = readClassList(text);
  if (list) {
    const students = list.people.map(({ name, email, identifier }) => ({ name, identifier: email || identifier }));
    return { students, reading: `${counted(students.length, "student")}, under a header.` };
  }
  const size = Number(COUNT.exec(text.trim())?.[1] ?? Number.NaN);
  if (size > MAX_STUDENTS) return undefined;
  if (size >= 0) {
    const students = Array.from({ length: size }, (_, at) => ({ name: `Student ${at + 1}`, identifier: "" }));
    return { students, reading: `${counted(size, "student")}, numbered.` };
  }
  const students = readLines(text);
  return { students, reading: `${counted(students.length, "student")}, by name.` };
}

/** The same for the same student, however the line is typed. */
export const identityOf = ({ name, identifier }: RosterEntry): string =>
  (identifier || name).normalize().toLowerCase().replace(/\s+/g, " ");

export function parseRoster(text: string): Roster {
  const { students = [], reading = "" } = readEntries(text) ?? {};
  if (students.length < 1 || students.length > MAX_STUDENTS) return invalid(ADVICE);
  const only = text.trim();
  if (!/[\r\n]/.test(only) && !COUNT.test(only) && !students[0]?.identifier && FAILED_COUNT.test(only))
    return invalid(`${quoted(only)} is not a number or a name. ${ADVICE}`);
  const identities = students.map(identityOf);
  const twice = students.find((student, at) => identities.indexOf(identityOf(student)) < at);
  if (twice)
    return invalid(
      `${quoted(twice.identifier || twice.name)} is listed twice. Put a different email, number or login after each name.`,
    );
  const first = students
    .slice(0, 3)
    .map(({ name, identifier }) => quoted(name) + (identifier ? ` (${identifier})` : ""));
  return { students, reading: `${reading} ${first.join(", ")}${students.length > 3 ? ", …" : "."}`, hasError: false };
}
