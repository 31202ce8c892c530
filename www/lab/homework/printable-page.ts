// Standalone pages with no scripts: a student's homework, hand-in and feedback.
import { html, nothing, type TemplateResult } from "lit";
import { type StudentFile, type StudentTask, sheetElement } from "../../formats/homework/student-file.js";
import { amount } from "../../results/format-text.js";
import { slug } from "../../ui/download.js";
import { markup } from "../../ui/render-to-html.js";
import { sanitise } from "../../ui/sanitise-html.js";
import tokens from "../../ui/theme/tokens.css?inline";
import styles from "./printable-page.css?inline";

export const pointsText = (points: number): string => `${amount(points)} ${points === 1 ? "point" : "points"}`;

export const taskName = ({ title }: StudentTask, at: number): string =>
  title ? `${at + 1}. ${title}` : `Task ${at + 1}`;

/** Numbered, since two names may give one file name. */
export const fileName = (name: string, at: number, ending: string): string =>
  `${[String(at + 1).padStart(3, "0"), slug(name), ending].filter(Boolean).join("-")}.html`;

/** A student's answer, as text. For multiple choice, the chosen option. */
export function answerShown({ asked }: StudentTask, answer: string): unknown {
  if (answer.trim() === "") return html`<i>No answer</i>`;
  const option = asked.kind === "choice" ? asked.options[Number(answer)] : undefined;
  return option === undefined ? html`<span class="typed">${answer}</span>` : sanitise(option);
}

export function printablePage(title: string, content: TemplateResult, head = "", tail = ""): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">${head}
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
${markup(html`<title .textContent=${title}></title>`)}
<style>${tokens}${styles}</style>
${markup(html`<main>${content}</main>`)}${tail}
</html>
`;
}

export function sheetPage(sheet: StudentFile): string {
  const { title, student, introduction, tasks, answers, lang } = sheet;
  const isHandIn = sheet.kind === "evenhand hand-in";
  const advice = isHandIn
    ? "This is the file to hand in. To change an answer, drop it on evenhand’s lab and save it again."
    : "To do this homework, open your course’s file or evenhand, choose “Lab”, and drop this file on it. Your own table and these tasks open there.";
  const task = (one: StudentTask, at: number): TemplateResult => html`<article lang=${lang}>
    <h2>${taskName(one, at)} <small>${pointsText(one.points)}</small></h2>
    ${sanitise(one.prompt)}
    ${one.asked.kind === "choice" && !isHandIn ? html`<ol type="A">${one.asked.options.map((option) => html`<li>${sanitise(option)}</li>`)}</ol>` : nothing}
    ${isHandIn ? html`<p class="given">${answerShown(one, answers[at] ?? "")}</p>` : nothing}
  </article>`;
  const content = html`<h1>${title}</h1><p>${student.name} ${student.identifier}</p><p class="advice">${advice}</p>
    <div lang=${lang}>${sanitise(introduction)}</div>${tasks.map(task)}`;
  // The first says what the file is, even if it is cut short.
  const generator = '\n<meta name="generator" content="evenhand homework">';
  return printablePage(`${title}: ${student.name}`, content, generator, `\n${sheetElement(sheet)}`);
}
