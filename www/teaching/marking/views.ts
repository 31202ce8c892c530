// The gradebook's views: the class, its tasks, the answers to one task side by side, and one student's script.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import type { Key, KeyedTask } from "../../formats/homework/answer-key.js";
import { pointsText, taskName } from "../../lab/homework/page-frame.js";
import { answerShown } from "../../lab/homework/printable-page.js";
import { count, DASH, percent } from "../../runtime/format-text.js";
import { groupBy } from "../../runtime/group-by.js";
import { sanitise } from "../../ui/sanitise-html.js";
import { biasOf, statusOf } from "./export-grades.js";
import { explanation, pointsOutOf } from "./feedback.js";
import { fullMarks, type Mark, parsePoints, rightAnswer, type StudentResult, sum } from "./grade-answers.js";
import type { Marked, MarkField } from "./stored-gradebook.js";

export interface GradebookView {
  key: Key;
  results: StudentResult[];
  give(marked: Marked, field: MarkField, event: InputEvent): void;
  showStudent(id: string): void;
  showTask(at: number): void;
}

const scroller = (label: string, table: TemplateResult): TemplateResult =>
  html`<div class="scroller" tabindex="0" role="group" aria-label=${label}>${table}</div>`;

function pointsLabel(mark: Mark, task: KeyedTask): TemplateResult {
  const { text, look } = pointsOutOf(mark, task);
  return html`<small class=${look}>${text}</small>`;
}

function markCell(mark: Mark | undefined, task: KeyedTask): TemplateResult {
  if (!mark) return html`<td></td>`;
  if (mark.points === undefined) return html`<td class="waiting">?</td>`;
  return html`<td class=${mark.points < task.points ? "short" : nothing}>${mark.points}</td>`;
}

export function classTable({ key, results, showStudent }: GradebookView): TemplateResult {
  const row = (result: StudentResult): TemplateResult => {
    const { member, marks, total, handIn } = result;
    const identifier =
      member.identifier && member.identifier !== member.name ? html`<small>${member.identifier}</small>` : nothing;
    return html`<tr>
      <th scope="row">${handIn ? html`<button class="quiet" @click=${() => showStudent(member.key)}>${member.name}</button>` : member.name} ${identifier}</th>
      <td class="total">${total ?? html`<small>${statusOf(result)}</small>`}</td>
      ${key.tasks.map((task, at) => markCell(marks[at], task))}
    </tr>`;
  };
  const table = html`<table class="data grades">
    <caption>Points by task. Press a name to see that student’s answers, or to change a mark.</caption>
    <thead><tr><th scope="col">Student</th><th scope="col">Total, of ${fullMarks(key)}</th>
      ${key.tasks.map((task, at) => html`<th scope="col" title=${taskName(task, at)}>${at + 1}</th>`)}</tr></thead>
    <tbody>${results.map(row)}</tbody>
  </table>`;
  return scroller("The gradebook", table);
}

/** The option that most of those who were wrong chose, or the remark that most of them got. */
function commonestMistake(task: KeyedTask, marks: Mark[]): unknown {
  const mistakes = marks
    .filter(({ isRight }) => isRight === false)
    .map(({ answer, remark }) =>
      answer.trim() === "" ? "" : (task.asked.kind === "choice" && answer) || remark || undefined,
    );
  const tally = groupBy(mistakes, (mistake) => (mistake === undefined ? [] : [mistake]));
  const [first] = [...tally]
    .map(([mistake, all]) => ({ mistake, times: all.length }))
    .sort((a, b) => b.times - a.times);
  return first ? html`${answerShown(task, first.mistake)} (${first.times})` : DASH;
}

export function taskTable({ key, results, showTask }: GradebookView): TemplateResult {
  const rows = key.tasks.map((task, at) => {
    const marks = results.flatMap(({ marks }) => marks[at] ?? []);
    const points = marks.flatMap(({ points }) => points ?? []);
    const missed = points.filter((given) => given < task.points).length;
    return {
      task,
      at,
      marks,
      marked: points.length,
      missed,
      share: points.length > 0 && task.points > 0 ? sum(points) / points.length / task.points : undefined,
    };
  });
  const row = ({ task, at, marks, marked, missed, share }: (typeof rows)[number]): TemplateResult => html`<tr>
    <th scope="row"><button class="quiet" @click=${() => showTask(at)}>${taskName(task, at)}</button></th>
    <td>${share === undefined ? DASH : html`<meter aria-hidden="true" value=${share}></meter> ${percent(share, 0)}`}</td>
    <td>${count(missed)} of ${count(marked)}</td><td class="slip">${commonestMistake(task, marks)}</td>
  </tr>`;
  const table = html`<table class="data missed">
    <caption>The most missed first, of the answers that are marked so far</caption>
    <thead><tr>${["Task", "Points earned", "Students who lost points", "Most common mistake"].map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows.sort((a, b) => (a.share ?? 2) - (b.share ?? 2)).map(row)}</tbody>
  </table>`;
  return scroller("What the class missed", table);
}

function markFields(
  { give }: GradebookView,
  { member }: StudentResult,
  mark: Mark,
  task: KeyedTask,
  at: number,
): TemplateResult {
  const { points = "", comment = "" } = mark.manual ?? {};
  const change = (field: MarkField) => (event: InputEvent) => give(mark, field, event);
  const isInvalid = points.trim() !== "" && parsePoints(points, task.points) === undefined;
  const of = `${member.name}, task ${at + 1}`;
  return html`<div class="giving">
    <label><input type="text" inputmode="decimal" autocomplete="off" aria-label="Points for ${of}" aria-invalid=${isInvalid}
      placeholder=${mark.isRight === undefined ? "" : Number(mark.isRight) * task.points} .value=${live(points)} @input=${change("points")} /> of ${task.points}</label>
    <input type="text" autocomplete="off" aria-label="Comment for ${of}" placeholder="Comment" .value=${live(comment)} @input=${change("comment")} />
    ${isInvalid ? html`<p class="note error" role="alert">Give a number from 0 to ${task.points}.</p>` : nothing}
  </div>`;
}

/** Those that the key cannot mark come first, and stay where they are once they are marked. */
export function sideBySide(book: GradebookView, at: number): TemplateResult {
  const task = book.key.tasks[at] as KeyedTask;
  const results = book.results.filter(({ handIn }) => handIn);
  const rank = ({ marks }: StudentResult): number => [undefined, false, true].indexOf(marks[at]?.isRight);
  const card = (result: StudentResult): TemplateResult => {
    const mark = result.marks[at] as Mark;
    const { expected } = mark;
    return html`<article class="card stack ${mark.points === undefined ? "waiting" : ""}">
      <h3>${result.member.name} ${pointsLabel(mark, task)}</h3>
      <p>${guard([task, mark.answer], () => answerShown(task, mark.answer))}</p>
      <p class="aside">${mark.remark} ${expected?.kind === "text" ? biasOf(result) : expected && rightAnswer(expected)}</p>
      ${markFields(book, result, mark, task, at)}
    </article>`;
  };
  const question = (): TemplateResult =>
    html`${sanitise(task.prompt)}<div class="aside">${sanitise(task.comment)}</div>`;
  return html`<div class="stack">${guard([task], question)}</div>
    <div class="answers">${repeat(
      results.sort((a, b) => rank(a) - rank(b)),
      ({ member }) => `${member.key} ${at}`,
      (result) => guard([task, result], () => card(result)),
    )}</div>`;
}

export function studentView(book: GradebookView, result: StudentResult): TemplateResult {
  const { member, marks, total } = result;
  const card = (mark: Mark, at: number): TemplateResult => {
    const task = book.key.tasks[at] as KeyedTask;
    const words =
      (): TemplateResult => html`${sanitise(task.prompt)}<p class="given">${answerShown(task, mark.answer)}</p>
      <div class="aside">${sanitise(explanation(task, mark))}</div>`;
    return html`<article class="card stack ${mark.points === undefined ? "waiting" : ""}">
      <h3>${taskName(task, at)} ${pointsLabel(mark, task)}</h3>
      ${guard([task, mark.expected, mark.answer], words)} ${markFields(book, result, mark, task, at)}
    </article>`;
  };
  return html`<p><b>${total === undefined ? "Not all marked yet." : `${total} of ${pointsText(fullMarks(book.key))}.`}</b> From ${result.handIn?.file}.
    ${biasOf(result)}</p>
    <div class="answers">${repeat(marks, (_, at) => `${member.key} ${at}`, card)}</div>`;
}
