// The mark for each answer: by the key where it can tell, and by hand where it cannot or is overruled.
import { checkAnswer, formatAnswer } from "../../formats/course/numeric-answer.js";
import { exactNumber } from "../../formats/course/parse-slide.js";
import type { Expected, HandIn, KeyedTask, ManualMark, Student } from "../../formats/homework/answer-key.js";
import { letter } from "../../results/format-text.js";

export interface Mark {
  answer: string;
  /** `undefined` while it waits for a person. */
  points: number | undefined;
  /** `undefined` where the key cannot tell. */
  isRight: boolean | undefined;
  /** What the key has to say of this answer. */
  remark: string;
  manual: ManualMark | undefined;
}

export interface StudentResult {
  student: Student;
  handIn: HandIn | undefined;
  /** None without a hand-in. */
  marks: Mark[];
  /** `undefined` until every answer has its mark. */
  total: number | undefined;
}

/** Sums of tenths would otherwise show their binary error. */
export const sum = (values: number[]): number => Number(values.reduce((total, value) => total + value, 0).toFixed(6));

export function rightAnswer(expected: Expected): string {
  if (expected.kind === "text") return "Marked by hand.";
  if (expected.kind === "choice") return `Right: ${expected.rights.map(letter).join(" or ")}.`;
  const { value, low, high, unit } = expected.key;
  const rounded = (number: number): string =>
    formatAnswer(unit === "number" ? Number(number.toPrecision(4)) : number, unit);
  return `Right: ${rounded(value)}${low === high ? "" : ` (from ${rounded(low)} to ${rounded(high)})`}.`;
}

function autoGrade(answer: string, expected: Expected): Pick<Mark, "isRight" | "remark"> {
  if (answer.trim() === "") return { isRight: false, remark: "" };
  if (expected.kind === "number") return checkAnswer(answer, expected.key);
  return { isRight: expected.kind === "choice" ? expected.rights.map(String).includes(answer) : undefined, remark: "" };
}

/** `undefined` unless the text is a number from 0 to the task's points. */
export function parsePoints(text: string, max: number): number | undefined {
  const number = /^[\d\s.,]+$/.test(text) ? exactNumber(text) : undefined;
  return number && number.value <= max ? number.value : undefined;
}

function markOf(task: KeyedTask, answer: string, expected: Expected, given: ManualMark | undefined): Mark {
  const { isRight, remark } = autoGrade(answer, expected);
  const manual = given?.answer === answer ? given : undefined;
  const automatic = isRight === undefined ? undefined : Number(isRight) * task.points;
  return {
    answer,
    isRight,
    remark,
    manual,
    points: manual?.points.trim() ? parsePoints(manual.points, task.points) : automatic,
  };
}

export function resultOf(
  tasks: KeyedTask[],
  student: Student,
  handIn: HandIn | undefined,
  givenTo: (task: number, answer: string) => ManualMark | undefined,
): StudentResult {
  if (!handIn) return { student, handIn, marks: [], total: undefined };
  const marks = tasks.map((task, at) => {
    const answer = handIn.answers[at] ?? "";
    return markOf(task, answer, student.expected[at] as Expected, givenTo(at, answer));
  });
  const points = marks.flatMap(({ points }) => points ?? []);
  return { student, handIn, marks, total: points.length === marks.length ? sum(points) : undefined };
}
