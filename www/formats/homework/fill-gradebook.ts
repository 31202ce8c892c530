// A platform's gradebook with one column filled. Every other cell keeps its bytes.
import { counted, listed, quoted } from "../../runtime/format-text.js";
import { groupBy } from "../../runtime/group-by.js";
import { type ClassList, END_OF_LINE, type GradeColumn, type ListedPerson, plainId, pointsRow } from "./class-list.js";
import type { Cell } from "./delimited-text.js";

export interface Filling {
  /** The name of a new column, or one that is there. */
  column: GradeColumn | string;
  totals: Map<ListedPerson, number>;
  fullMarks: number;
  /** Whether totals are scaled to the column's own maximum. */
  scales: boolean;
}

export interface Filled {
  text: string;
  written: number;
  /** What the lecturer should know before importing it. */
  remarks: string[];
}

const names = (people: ListedPerson[]): string =>
  listed([
    ...people.slice(0, 5).map(({ name }) => quoted(name)),
    ...(people.length > 5 ? [`${people.length - 5} more`] : []),
  ]);

/**
 * Moodle credits a row whose identifier is blank to the row above it, but refuses a file that starts with one. So such
 * rows go first. That guards one column; a row that is blank in another, or shares an identifier, is left out.
 */
function safeOrder({ platform, rows, people, idColumns }: ClassList): { kept: ListedPerson[]; remarks: string[] } {
  if (platform !== "other") return { kept: people, remarks: [] };
  const idAt = ({ cells }: ListedPerson, at: number): string => plainId(cells[at]?.text ?? "");
  const byId = new Map(idColumns.map((at) => [at, groupBy(people, (person) => [idAt(person, at)])]));
  const having = (id: string, at: number): number => byId.get(at)?.get(id)?.length ?? 0;
  const blanks = (at: number): number => having("", at);
  const used = idColumns.filter((at) => blanks(at) < people.length).sort((a, b) => blanks(b) - blanks(a));
  const [gappy = -1] = used.length > 1 ? used : [];
  const isUnsafe = (person: ListedPerson, at: number): boolean =>
    idAt(person, at) ? having(idAt(person, at), at) > 1 : at !== gappy;
  const placeOf = (person: ListedPerson): string => {
    if (used.some((at) => isUnsafe(person, at))) return "omitted";
    return gappy >= 0 && !idAt(person, gappy) ? "moved" : "others";
  };
  const { omitted = [], moved = [], others = [] } = Object.fromEntries(groupBy(people, (person) => [placeOf(person)]));
  const header = (at = -1): string => quoted(rows[0]?.[at]?.text ?? "");
  const remarks = [
    moved.length > 0 &&
      `When you import it, identify students by ${header(used.at(-1))}, since ${header(gappy)} is blank for ${names(moved)}. ` +
        "Such rows are put first, where Moodle cannot credit them to the student above.",
    omitted.length > 0 &&
      `Enter the grades of ${names(omitted)} by hand. Their rows are left out, since an identifier is blank or not unique.`,
  ];
  return {
    kept: [...moved, ...others],
    remarks: remarks.filter((one) => one !== false),
  };
}

export function fillGradebook(list: ClassList, { column, totals, fullMarks, scales }: Filling): Filled {
  const { text, delimiter, platform, rows, people, gradeColumns } = list;
  const [headers = []] = rows;
  const isNew = typeof column === "string";
  const outOf = (!isNew && scales && fullMarks > 0 && column.outOf) || fullMarks;
  const hasCommas = rows.some((row) => gradeColumns.some(({ at }) => /^\d+,\d+$/.test(row[at]?.text ?? "")));
  const numeral = (value: number): string => String(Number(value.toFixed(2))).replace(".", hasCommas ? "," : ".");
  const { kept, remarks } = safeOrder(list);
  const grades = new Map<Cell[] | undefined, string>();
  for (const person of kept) {
    const total = totals.get(person);
    if (total !== undefined)
      grades.set(person.cells, numeral(outOf === fullMarks ? total : (total * outOf) / fullMarks));
  }
  const written = grades.size;

  // Brightspace's last column must stay last.
  const last = headers.findIndex(({ text }) => text === END_OF_LINE);
  const newAt = last < 0 ? headers.length : last;
  const at = isNew ? newAt : column.at;
  if (isNew) {
    const name = column.replace(/^[=+\-@\s]+/, "");
    grades.set(headers, platform === "Brightspace" ? `${name} Points Grade <Numeric MaxPoints:${fullMarks}>` : name);
    grades.set(pointsRow(rows), numeral(fullMarks));
  } else {
    const numberIn = (cell = ""): number => Number(cell.replace(",", "."));
    const replaced = kept.filter(({ cells }) => {
      const before = cells[at]?.text ?? "";
      return (
        grades.has(cells) && !/^(-|Needs Grading.*)?$/.test(before) && numberIn(before) !== numberIn(grades.get(cells))
      );
    });
    if (replaced.length > 0)
      remarks.push(`It replaces ${counted(replaced.length, "earlier grade")}: ${names(replaced)}.`);
  }
  if (outOf !== fullMarks)
    remarks.unshift(`The column is out of ${outOf}, so totals out of ${fullMarks} are scaled to that.`);

  const span = (row: Cell[]): [number, number] => [row[0]?.start ?? 0, row.at(-1)?.end ?? 0];
  const line = (row: Cell[]): string => {
    const cells = row.map(({ start, end }) => text.slice(start, end));
    const grade = grades.get(row);
    if (grade === undefined && !isNew) return cells.join(delimiter);
    const plain = grade ?? "";
    const isQuoted = /["\r\n]/.test(plain) || plain.includes(delimiter) || cells[isNew ? 0 : at]?.startsWith('"');
    while (cells.length < at) cells.push("");
    return cells.toSpliced(at, Number(!isNew), isQuoted ? `"${plain.replaceAll('"', '""')}"` : plain).join(delimiter);
  };
  // Each student's line takes the next of those that are kept, and the text between lines stays.
  const students = new Set(people.map(({ cells }) => cells));
  const queue = kept.map(({ cells }) => cells);
  let [filled, from] = ["", 0];
  for (const row of rows) {
    const [start, end] = span(row);
    const shown = students.has(row) ? queue.shift() : row;
    if (shown) filled += text.slice(from, start) + line(shown);
    from = end;
  }
  return { text: filled + text.slice(from), written, remarks };
}
