// A class as a learning platform or a spreadsheet lists it: a name on each line, perhaps with an email or a number.
import { counted, quoted } from "../../results/format-text.js";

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

/** A number of students, or a line for each. */
function readNames(text: string): Roster {
  const lines = text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
  const only = lines.length === 1 ? lines[0] : undefined;
  const digits = only?.match(COUNT)?.[1];
  const size = digits ? Number(digits) : lines.length;
  if (size < 1 || size > MAX_STUDENTS) return invalid(ADVICE);
  const classOf = (names: string[], reading: string): Roster => ({
    students: names.map(parseEntry),
    reading,
    hasError: false,
  });
  if (digits) {
    const names = Array.from({ length: size }, (_, at) => `Student ${at + 1}`);
    return classOf(names, `${counted(size, "student")}, numbered.`);
  }
  if (!only) return classOf(lines, `${counted(size, "student")}, by name.`);
  if (FAILED_COUNT.test(only)) return invalid(`${quoted(only)} is not a number or a name. ${ADVICE}`);
  return classOf(lines, `One student, named ${quoted(only)}. For more, give a number or a name on each line.`);
}

const HEADER =
  /^((first|last|full|given|family|sur|user|student) ?)?(name|student|id|identifier|number|e-?mail( address)?|id number)s?$/i;

function cellsOf(line: string): string[] {
  // A comma also stands between a family name and a given name.
  const separator = ["\t", ";"].find((sign) => line.includes(sign)) ?? ",";
  const cells =
    line
      .replace(/\s*<([^<>\s]+@[^<>\s]+)>$/, `${separator}$1`)
      .match(new RegExp(`(?:"[^"]*"|[^${separator}])+`, "g")) ?? [];
  return cells
    .map((cell) =>
      cell
        .trim()
        .replace(/^"(.*)"$/, "$1")
        .replaceAll('""', '"'),
    )
    .filter(Boolean);
}

function parseEntry(line: string): RosterEntry {
  const cells = cellsOf(line);
  const identifiers = cells.length > 1 ? cells.filter((cell) => /^\S*[@\d]\S*$/.test(cell)) : [];
  if (identifiers.length === 0)
    return { name: cells.length === 1 ? (cells[0] ?? "") : line.replace(/\s*[\t;]\s*/g, " ").trim(), identifier: "" };
  const identifier = identifiers.find((cell) => cell.includes("@")) ?? identifiers.at(-1) ?? "";
  const names = cells.filter((cell) => !identifiers.includes(cell));
  return { name: names.join(" ") || identifier, identifier };
}

/** The same for the same student, however the line is typed. */
export const identityOf = ({ name, identifier }: RosterEntry): string =>
  (identifier || name).normalize().toLowerCase().replace(/\s+/g, " ");

export function parseRoster(text: string): Roster {
  const lines = text.split(/[\r\n]+/).filter((line) => cellsOf(line).length > 0);
  const hasHeader = lines.length > 1 && cellsOf(lines[0] ?? "").some((cell) => HEADER.test(cell));
  const { students, reading, hasError } = readNames(lines.slice(Number(hasHeader)).join("\n"));
  if (hasError) return invalid(reading);
  const twice = students.find(
    (student, at) => students.findIndex((other) => identityOf(other) === identityOf(student)) < at,
  );
  if (twice)
    return invalid(
      `${quoted(twice.identifier || twice.name)} is listed twice. Put a different email or number after each name.`,
    );
  const identified = students.filter(({ identifier }) => identifier).length;
  const remarks = [
    reading,
    identified > 0 && `${counted(identified, "has", "have")} an email or a number.`,
    hasHeader && "The first line is taken as a header.",
  ];
  return { students, reading: remarks.filter(Boolean).join(" "), hasError: false };
}
