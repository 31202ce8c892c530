// The mark for each answer: by the key where it can tell, and by hand where it cannot or is overruled.
import { checkAnswer, formatAnswer } from "../../formats/course/numeric-answer.js";
import { exactNumber } from "../../formats/course/parse-slide.js";
import type { Expected, HandIn, Key, KeyedTask, ManualMark } from "../../formats/homework/answer-key.js";
import { placeOf } from "../../formats/homework/student-file.js";
import { letter } from "../../runtime/format-text.js";
import type { Member } from "./match-owners.js";

export interface Mark extends Pick<ManualMark, "student" | "task" | "answer"> {
  /** `undefined` if there is none for this student. */
  expected: Expected | undefined;
  /** `undefined` while it waits for a person. */
  points: number | undefined;
  /** `undefined` where the key cannot tell. */
  isRight: boolean | undefined;
  /** What the key has to say of this answer. */
  remark: string;
  manual: ManualMark | undefined;
}

export interface StudentResult {
  member: Member;
  /** The one that is marked. */
  handIn?: HandIn;
  others: HandIn[];
  /** Where their feedback goes in the platform's zip. */
  path?: string | undefined;
  biasedAgainst?: string | undefined;
  /** Whether a hand-in that may be theirs awaits the lecturer's decision. */
  isInDoubt: boolean;
  /** None without a hand-in. */
  marks: Mark[];
  /** `undefined` until every answer has its mark. */
  total: number | undefined;
}

/** Sums of tenths would otherwise show their binary error. */
export const sum = (values: number[]): number => Number(values.reduce((total, value) => total + value, 0).toFixed(6));

export const fullMarks = ({ tasks }: Key): number => sum(tasks.map(({ points }) => points));

export function rightAnswer(expected: Expected): string {
  if (expected.kind === "text") return "Marked by hand.";
  if (expected.kind === "choice") return `Right: ${expected.rights.map(letter).join(" or ")}.`;
  const { value, low, high, unit } = expected.key;
  const rounded = (number: number): string =>
    formatAnswer(unit === "number" && Math.abs(number) < 1e4 ? Number(number.toPrecision(4)) : number, unit);
  return `Right: ${rounded(value)}${low === high ? "" : ` (from ${rounded(low)} to ${rounded(high)})`}.`;
}

/** `null` where the student's table has no answer, and `undefined` until it is worked out. */
type Known = Expected | "not asked" | null | undefined;

function autoGrade({ asked }: KeyedTask, answer: string, expected: Known): Pick<Mark, "isRight" | "remark"> {
  const byHand = (remark = "") => ({ isRight: undefined, remark });
  if (expected === "not asked") return byHand("This task was not in the revision that was handed in.");
  if (expected === null) return byHand("This student’s table has no answer to this task.");
  if (answer.trim() === "") return { isRight: false, remark: "" };
  if (expected?.kind === "number") return checkAnswer(answer, expected.key);
  const place = placeOf(asked, answer);
  return expected?.kind === "choice" && place >= 0
    ? { isRight: expected.rights.includes(place), remark: "" }
    : byHand();
}

/** `undefined` unless the text is a number from 0 to the task's points. */
export function parsePoints(text: string, max: number): number | undefined {
  const number = /^[\d\s.,]+$/.test(text) ? exactNumber(text) : undefined;
  return number && number.value <= max ? number.value : undefined;
}

export function markOf(task: KeyedTask, marked: Pick<Mark, "student" | "task" | "answer">, known: Known): Mark {
  const { isRight, remark } = autoGrade(task, marked.answer, known);
  const points = isRight === undefined ? undefined : Number(isRight) * task.points;
  const expected = (known !== "not asked" && known) || undefined;
  return { ...marked, expected, isRight, remark, manual: undefined, points };
}

/** The key's mark, with what a person has typed for it. */
export const overruled = (mark: Mark, task: KeyedTask, manual: ManualMark): Mark => ({
  ...mark,
  manual,
  points: manual.points.trim() ? parsePoints(manual.points, task.points) : mark.points,
});

export function totalOf(marks: Mark[]): number | undefined {
  const points = marks.flatMap(({ points }) => points ?? []);
  return points.length === marks.length ? sum(points) : undefined;
}
