// A course's cover and its lecturer's own slides, as sections like the built-in ones.
import { html, nothing, render, type TemplateResult } from "lit";
import { FIGURE_TAGS } from "../../formats/course/built-in-slides.js";
import type { Compiled, PlacedSlide } from "../../formats/course/compile.js";
import { formatAnswer } from "../../formats/course/numeric-answer.js";
import type { CustomSlide, Question } from "../../formats/course/render-slide.js";
import { letter } from "../../runtime/format-text.js";
import { sanitise } from "../../ui/sanitise-html.js";
import "./slides.css";

function section(id: string, className: string, lang: string, content: TemplateResult): HTMLElement {
  const element = Object.assign(document.createElement("section"), { id, className, lang });
  render(content, element);
  return element;
}

export function coverOf({ title, subtitle, author, logo, lang }: Compiled): HTMLElement {
  const content = html`
    ${logo ? html`<img class="logo" src=${logo} alt="" />` : nothing}
    <h1>${title}</h1>
    ${subtitle ? html`<p class="question">${subtitle}</p>` : nothing}
    ${author ? html`<p class="author">${author}</p>` : nothing}
    <p class="row" lang="en">
      <a class="button primary" href="#/contents">The lecture</a>
      <a class="button" href="#lab">The lab</a>
    </p>
    <p class="lead" lang="en">→ shows the next slide, S opens the speaker view and F fills the screen. Nothing leaves this tab.</p>
    <p lang="en"><small>Made with evenhand · <a href="#credits">Credits and licences</a> · <a href="#course">Edit this course</a> ·
      <a href="#homework">Set homework</a> · <a href="#marking">Mark it</a></small></p>`;
  return section("start", "cover own", lang, content);
}

function asked(question: Question): TemplateResult {
  if (question.kind !== "choice")
    return html`<div class="reply" data-key=${question.kind === "number" ? JSON.stringify(question.key) : nothing}></div>`;
  const { options } = question;
  return html`<ol class="cards options" style="--across: ${options.length <= 3 ? options.length : Math.ceil(options.length / 2)}">
    ${options.map(({ text, feedback, isRight }) => html`<li ?data-right=${isRight}><span>${sanitise(text)}</span><span class="why" hidden>${sanitise(feedback)}</span></li>`)}
  </ol>`;
}

/** The right option or number, and then the lecturer's words. */
function answerOf({ question, answer }: CustomSlide): DocumentFragment | undefined {
  const right = question?.kind === "choice" ? question.options.findIndex(({ isRight }) => isRight) : -1;
  const feedback = question?.kind === "choice" ? question.options[right]?.feedback : "";
  const lead =
    question?.kind === "number" ? formatAnswer(question.key.value, question.key.unit) : right >= 0 && letter(right);
  if (!answer && !lead) return undefined;
  const content = sanitise(answer || `<p>${feedback}</p>`);
  const first = content.firstElementChild?.matches("p") ? content.firstElementChild : content;
  if (lead) first.prepend(Object.assign(document.createElement("b"), { textContent: `${lead}.` }), " ");
  return content;
}

/** A figure takes the room that the text above it and below it leaves. */
function aroundFigure(body: DocumentFragment): Node[] | undefined {
  const figure = body.querySelector(FIGURE_TAGS.join());
  if (!figure) return undefined;
  // HTML does not close `<evenhand-x />`, which then holds all that follows it.
  figure.after(...figure.childNodes);
  const before = new Range();
  before.setStart(body, 0);
  before.setEndBefore(figure);
  const above = before.extractContents();
  figure.remove();
  for (const other of body.querySelectorAll(FIGURE_TAGS.join())) other.remove();
  for (const paragraph of [...above.querySelectorAll("p"), ...body.querySelectorAll("p")])
    if (paragraph.innerHTML.trim() === "") paragraph.remove();
  return [above, figure, body];
}

export function sectionOf({ id, title }: PlacedSlide, slide: CustomSlide, lang: string): HTMLElement {
  const body = sanitise(slide.body, FIGURE_TAGS);
  const answer = answerOf(slide);
  const question = [
    slide.question ? asked(slide.question) : nothing,
    answer
      ? html`<details class="answer fragment custom"><summary lang="en">Answer</summary><div>${answer}</div></details>`
      : nothing,
  ];
  const withFigure = aroundFigure(body);
  const content = html`
    ${slide.heading ? html`<h2>${sanitise(slide.heading)}</h2>` : html`<h2 class="unseen">${title}</h2>`}
    ${withFigure ? [withFigure, question] : html`<div class="body">${body}${question}</div>`}
    ${slide.notes ? html`<aside class="notes">${sanitise(slide.notes)}</aside>` : nothing}`;
  const element = section(id, slide.isOpening ? "own opening" : "own", lang, content);
  element.classList.toggle("with-figure", withFigure !== undefined);
  // The audience would see nothing happen at their key press.
  for (const unseen of element.querySelectorAll(":is(.notes, .why) .fragment")) unseen.classList.remove("fragment");
  return element;
}
