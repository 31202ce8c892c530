// What leaves the gradebook: a CSV for a learning platform, and a page of feedback for each student.
import { html, nothing, type TemplateResult } from "lit";
import type { Expected, Key, KeyedTask, Student } from "../../formats/homework/answer-key.js";
import { answerShown, fileName, pointsText, printablePage, taskName } from "../../lab/homework/printable-page.js";
import { toCsv } from "../../results/csv.js";
import { sanitise } from "../../ui/sanitise-html.js";
import { type Mark, rightAnswer, type StudentResult, sum } from "./grade-answers.js";

export const fullMarks = ({ tasks }: Key): number => sum(tasks.map(({ points }) => points));

export function statusOf({ handIn, total }: StudentResult): string {
  if (!handIn) return "not handed in";
  return total === undefined ? "to mark by hand" : "marked";
}

/** A total is left empty until it is final, so that no platform takes part of one for the whole. */
export function gradesCsv(key: Key, results: StudentResult[]): string {
  const rows = results.map((result) => {
    const { student, marks, total } = result;
    const comments = marks.flatMap(({ manual }, at) => (manual?.comment ? `Task ${at + 1}: ${manual.comment}` : []));
    const points = key.tasks.map((_, at) => marks[at]?.points);
    return [student.name, student.identifier, total, fullMarks(key), statusOf(result), ...points, comments.join("\n")];
  });
  return toCsv([["name", "identifier", "total", "out of", "status", ...key.tasks.map(taskName), "comments"], ...rows]);
}

/** What was planted in the student's table, if that is known. */
export function biasOf({ biasedAgainst }: Student): string | undefined {
  if (biasedAgainst === undefined) return undefined;
  return biasedAgainst ? `The score is biased against ${biasedAgainst}.` : "The score has no direct bias.";
}

/** Each student's table and right answers, for marking on paper. */
export function answersCsv({ students, tasks }: Key): string {
  const rows = students.map((one) => [one.name, one.identifier, biasOf(one), ...one.expected.map(rightAnswer)]);
  return toCsv([["name", "identifier", "table", ...tasks.map(taskName)], ...rows]);
}

export function pointsOutOf({ points }: Mark, task: KeyedTask): TemplateResult {
  if (points === undefined) return html`<small>not marked yet, of ${pointsText(task.points)}</small>`;
  return html`<small class=${points === task.points ? "right" : "wrong"}>${points} of ${pointsText(task.points)}</small>`;
}

/** What the key and the task's writer say of one answer. */
export function explanation(task: KeyedTask, { answer, remark }: Mark, expected: Expected): TemplateResult {
  const feedback = task.asked.kind === "choice" && answer !== "" ? task.whys[Number(answer)] : undefined;
  const options = task.asked.kind === "choice" ? task.asked.options : [];
  const right =
    expected.kind === "choice"
      ? html`Right: ${expected.rights.map((at, place) => [place > 0 ? " or " : "", sanitise(options[at] ?? "")])}`
      : rightAnswer(expected);
  return html`${feedback ? html`<p>${sanitise(feedback)}</p>` : nothing}
    ${expected.kind === "text" ? nothing : html`<p>${remark} ${right}</p>`} ${sanitise(task.comment)}`;
}

function feedbackPage(key: Key, { student, marks, total }: StudentResult): string {
  const task = (mark: Mark, at: number): TemplateResult => {
    const one = key.tasks[at] as KeyedTask;
    return html`<article>
      <h2>${taskName(one, at)} ${pointsOutOf(mark, one)}</h2>
      ${sanitise(one.prompt)}
      <p class="given">${answerShown(one, mark.answer)}</p>
      ${mark.manual?.comment ? html`<p><b>Comment:</b> <span class="typed">${mark.manual.comment}</span></p>` : nothing}
      ${explanation(one, mark, student.expected[at] as Expected)}
    </article>`;
  };
  const result = total === undefined ? "Not all of it is marked yet." : `${total} of ${pointsText(fullMarks(key))}.`;
  return printablePage(
    `Feedback on ${key.title}: ${student.name}`,
    html`<h1>${key.title}</h1><p>Feedback for ${student.name}. <b>${result}</b></p>${marks.map(task)}`,
  );
}

export const feedbackFiles = (key: Key, results: StudentResult[]): [name: string, page: string][] =>
  results.flatMap((result, at): [string, string][] =>
    result.handIn ? [[fileName(result.student.name, at, "feedback"), feedbackPage(key, result)]] : [],
  );
