// The speaker's window: the lecture itself, with its notes, what comes next, and the time.
import { html, nothing, render, type TemplateResult } from "lit";
import { loadValue, saveValue } from "../runtime/storage/web-storage.js";
import { select } from "../ui/controls.js";
import { Lecture } from "./lecture.js";
import { SpeakerPreview } from "./speaker-preview.js";
import "./speaker-view.css";
import { onPresentationChange, presentationState } from "./presentation-state.js";
import { Timer } from "./speaker-timer.js";

const LAYOUTS = { default: "Default", wide: "Wide", tall: "Tall", "notes-only": "Notes only" };
type Layout = keyof typeof LAYOUTS;

const VIEWS: Record<string, string> = {
  lab: "the lab",
  credits: "the credits",
  course: "the course editor",
  homework: "the homework editor",
  marking: "the gradebook",
};

/** A notice for when the audience sees something other than the slide. */
function projectorNotice(): TemplateResult | typeof nothing {
  if (presentationState.view === "")
    return html`Waiting for the projector’s window. If it is closed, close this one too.`;
  if (presentationState.view !== "lecture") {
    return html`The projector shows ${VIEWS[presentationState.view]}. Use it in that window.
      <a class="button" href="#/${presentationState.slide}">Back to this slide</a>`;
  }
  if (presentationState.mode === "read")
    return html`The projector shows this slide in the reading view, with its notes.`;
  if (presentationState.mode === "print") return html`The projector shows every slide, ready to print.`;
  return presentationState.mode === "handout" ? html`The projector shows the handout.` : nothing;
}

export function speakerView(): HTMLElement {
  const element = Object.assign(document.createElement("div"), { className: "speaker" });
  const lecture = new Lecture();
  const timer = new Timer();
  const preview = new SpeakerPreview();
  let layout = loadValue<Layout>("localStorage", "speaker-layout") ?? "default";
  const setLayout = (chosen: Layout): void => {
    layout = chosen;
    saveValue("localStorage", "speaker-layout", layout);
    draw();
  };
  const draw = (): void => {
    const message = projectorNotice();
    element.dataset.layout = layout;
    const view = html`
      <p class="note" role="status" ?hidden=${message === nothing}>${message}</p>
      <div id="current-slide">${lecture.element}</div>
      <div id="upcoming-slide"><h2>Upcoming</h2>${preview.upcoming}</div>
      <div id="speaker-controls">
        <div class="row">
          ${timer.view()}
          ${select("Layout", Object.entries(LAYOUTS) as [Layout, string][], layout, setLayout)}
        </div>
        <div class="script scroller" tabindex="0" role="group" aria-label="Notes">${preview.notes}</div>
      </div>
    `;
    render(view, element);
  };
  let hasStarted = false;
  const follow = (): void => {
    draw();
    if (presentationState.view === "" || presentationState.slide === "") return;
    if (!hasStarted) lecture.start();
    hasStarted = true;
    preview.follow();
  };
  draw();
  // A deck and its plots fit themselves only to a change of the window.
  const resizes = new ResizeObserver(() => dispatchEvent(new Event("resize")));
  resizes.observe(element.querySelector("#current-slide") as Element);
  onPresentationChange(follow);
  setInterval(draw, 1000);
  // Once it is in the page, where a deck can measure itself.
  setTimeout(follow);
  return element;
}
