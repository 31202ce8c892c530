// The tasks as one student gets them, with that student's right answers.
import { html, nothing, type TemplateResult } from "lit";
import type { Expected } from "../../formats/homework/answer-key.js";
import { pointsText, taskName } from "../../lab/homework/page-frame.js";
import { sanitised } from "../../ui/sanitise-html.js";
import { rightAnswer } from "../marking/grade-answers.js";
import type { Homework } from "./compile.js";

/** `current` is the line of the part that is being written. */
export function tasksPreview(
  { introduction, tasks }: Homework,
  answers: Expected[] | undefined,
  current: number | undefined,
): TemplateResult {
  const items = tasks.map((task, at) => {
    const expected = answers?.[at];
    const options = task.asked.kind === "choice" ? task.asked.options : [];
    return html`<article aria-current=${task.part.lines[0].number === current}>
      <h3>${taskName(task, at)} <small>${pointsText(task.points)}</small></h3>
      ${sanitised(task.prompt)}
      ${options.length > 0 ? html`<ol type="A">${options.map((option) => html`<li>${sanitised(option)}</li>`)}</ol>` : nothing}
      <p class="aside">${expected ? rightAnswer(expected) : "…"}</p>
      ${expected && "worked" in expected ? html`<details><summary>Worked solution</summary>${sanitised(`${expected.worked}${task.comment}`)}</details>` : nothing}
    </article>`;
  });
  return html`<div class="sample" tabindex="0" role="group" aria-label="One student’s tasks">${sanitised(introduction)}${items}</div>`;
}
