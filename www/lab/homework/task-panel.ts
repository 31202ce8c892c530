// A student's tasks, beside the lab.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { live } from "lit/directives/live.js";
import { DEFAULT_MISS_COST } from "../../api/options.js";
import { describeInput, type Unit } from "../../formats/course/numeric-answer.js";
import { optionIds, type StudentFile, type StudentTask } from "../../formats/homework/student-file.js";
import { keysOf } from "../../results/metric-names.js";
import { listed } from "../../runtime/format-text.js";
import { isSame } from "../../runtime/same-json.js";
import { markExported } from "../../runtime/storage/database.js";
import { inputValue } from "../../ui/controls.js";
import { download, slug } from "../../ui/download.js";
import { sanitised } from "../../ui/sanitise-html.js";
import { whereKept } from "../../ui/storage-notes.js";
import type { LabSession } from "../state/project-navigation.js";
import { controlsOf } from "../state/setting-labels.js";
import type { Settings } from "../state/settings.js";
import { withStepList } from "../state/steps/migrate-steps.js";
import { offerLine, ownerLine } from "./class-invitation.js";
import { pointsText, taskName } from "./page-frame.js";
import { answerShown, sheetPage } from "./printable-page.js";
import "./task-panel.css";
import type { Tasks } from "./answer-store.js";

const EXAMPLES: Record<Unit, string> = {
  number: "A number",
  share: "Such as 42% or 0.42",
  gap: "Such as −4.2",
  size: "Such as 4.2",
  p: "Such as 0.03",
};

/** Settings that change no answer by more than its tolerance. */
const SAFE_SETTINGS: (keyof Settings)[] = [
  "seed",
  "tests",
  "hidden",
  "plotted",
  "planGap",
  "planRate",
  "planGroup",
  "graph",
];

function control({ asked }: StudentTask, at: number, answer: string, tasks: Tasks): TemplateResult {
  const label = `Answer to task ${at + 1}`;
  const onInput = (event: Event): void => tasks.answer(at, inputValue(event));
  if (asked.kind === "text")
    return html`<textarea class="prose" rows="5" aria-label=${label} .value=${live(answer)} @input=${onInput}></textarea>`;
  if (asked.kind === "number") {
    return html`<div class="row">
      <input type="text" autocomplete="off" aria-label=${label} aria-describedby="reading-${at}" placeholder=${EXAMPLES[asked.unit]} .value=${live(answer)} @input=${onInput} />
      <span class="aside" id="reading-${at}">${answer.trim() === "" ? "" : describeInput(answer, asked.unit)}</span>
    </div>`;
  }
  const ids = optionIds(asked).map(String);
  const option = (text: string, place: number): TemplateResult =>
    html`<label><input type="radio" name="task-${at}" value=${ids[place]} .checked=${live(answer === ids[place])} @change=${onInput} /> <span>${sanitised(text)}</span></label>`;
  return html`<div class="options" role="radiogroup" aria-label=${label}>${asked.options.map(option)}</div>`;
}

/** The controls that differ from the homework's settings. */
function changedControls(sheet: StudentFile, chosen: Settings): string[] {
  const first = withStepList(sheet.settings);
  // Choosing a rule writes out the cost that it was chosen with.
  const settingText = (settings: Settings, option: keyof Settings): string =>
    JSON.stringify(option === "missCost" ? (settings.missCost ?? DEFAULT_MISS_COST) : settings[option]);
  const differs = (option: keyof Settings): boolean =>
    !SAFE_SETTINGS.includes(option) && settingText(first, option) !== settingText(chosen, option);
  return keysOf({ ...first, ...chosen })
    .filter(differs)
    .flatMap((option) => controlsOf({ [option]: chosen[option] ?? first[option] }));
}

/** Of two answers, from an opened file and from this browser, the one that is not shown. */
function otherAnswer(task: StudentTask, at: number, other: string | undefined, tasks: Tasks): unknown {
  if (other === undefined) return nothing;
  return html`<p class="note" role="status">Your file and this browser had different answers. The other one is <q>${answerShown(task, other)}</q>.
    <button aria-label="Use the other answer to task ${at + 1}" @click=${() => tasks.swapAnswer(at)}>Use it</button></p>`;
}

function savingLine({ answers, handedIn }: Tasks): string {
  const answered = `${answers.filter((answer) => answer.trim() !== "").length} of ${answers.length} answered.`;
  if (!handedIn) return answered;
  const isCurrent = isSame(handedIn, answers);
  return `${answered} ${isCurrent ? "Saved: hand in that file." : "You have changed an answer since you saved."}`;
}

export function tasksPanel(session: LabSession): unknown {
  const { tasks, workspace } = session;
  const { sheet, answers, conflict } = tasks;
  if (!sheet) return offerLine(session);
  const changed = changedControls(sheet, workspace.project.chosen);
  const save = async (): Promise<void> => {
    const name = [slug(sheet.title), slug(sheet.student.name || sheet.student.identifier), "hand-in"]
      .filter(Boolean)
      .join("-");
    download(`${name}.html`, new Blob([await sheetPage(await tasks.handIn(sheet))], { type: "text/html" }));
    markExported();
  };
  const task = (one: StudentTask, at: number): TemplateResult =>
    html`<article lang=${sheet.lang}><h3>${taskName(one, at)} <small lang="en">${pointsText(one.points)}</small></h3>${sanitised(one.prompt)} 
      ${control(one, at, answers[at] ?? "", tasks)} ${otherAnswer(one, at, conflict?.others.get(sheet.tasks[at]?.id ?? -1), tasks)}</article>`;
  const panel = html`<aside class="tasks" aria-label="Homework">
    <div class="sheet">
      <header><h2>${sheet.title}</h2>${ownerLine(session, sheet)}</header>
      <div lang=${sheet.lang}>${sanitised(sheet.introduction)}</div>
      ${sheet.tasks.map(task)}
      <p class="aside">${whereKept({ save: "Save your hand-in", unlockWith: "your homework file" })}</p>
    </div>
    <footer>
      ${changed.length > 0 ? html`<p class="aside">You have changed: ${listed(changed)}. <button @click=${session.returnToTasks}>Back to the first settings</button></p>` : nothing}
      <div class="row"><button class="primary" @click=${save}>Save my hand-in</button><span class="aside" role="status">${savingLine(tasks)}</span></div>
    </footer>
  </aside>`;
  return keyed(sheet.student.id, panel);
}
