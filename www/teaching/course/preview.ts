// A live preview of the slide being written, with the checks that need a DOM, such as overflow.

import type { Figure } from "../../figures/shared/base-figure.js";
import { kebab } from "../../figures/shared/setting-fields.js";
import type { Compiled } from "../../formats/course/compile.js";
import { unknownNameMessage } from "../../formats/course/diagnostics.js";
import { assemble } from "../../lecture/custom-course/assemble.js";
import { bindQuestion } from "../../lecture/questions.js";
import { Slides } from "../../lecture/slide-loader.js";
import { showContents, slideFrame } from "../../lecture/slide-thumbnail.js";
import { quoted } from "../../results/format-text.js";

const TOO_FULL = "This slide is too long for a projector. Shorten it, or split it with a line of three hyphens.";

function attributeErrors(figure: Figure, settings: [name: string, value: string][]): string[] {
  const fields = new Map(Object.entries(figure.fields).map(([name, field]) => [kebab(name), field]));
  return settings.flatMap(([name, value]) => {
    const field = fields.get(name);
    if (!field) return unknownNameMessage("setting", name, fields.keys());
    if (field.parse(value) !== undefined) return [];
    const { options, min, max } = field as { options?: [string, string][]; min?: number; max?: number };
    if (options) return unknownNameMessage(quoted(name), value, new Map(options).keys());
    return `${quoted(name)} takes a number${min === undefined ? "" : ` from ${min} to ${max}`}, but is ${quoted(value)}.`;
  });
}

export class CoursePreview {
  readonly frame = slideFrame();
  notes: Node[] = [];
  remarks: string[] = [];
  isBusy = false;
  readonly #onChange: () => void;
  #key = "";

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** A slide is drawn again only when `key` changes, so that its figure does not start afresh at each keystroke. */
  async show(compiled: Compiled, id: string, key: string): Promise<void> {
    if (key === this.#key) return;
    this.#key = key;
    this.isBusy = true;
    const course = assemble(compiled);
    let remarks: string[] = [];
    const onFill = (section: HTMLElement): void => showContents(section, course, course.chapters);
    const onWake = (_section: HTMLElement, figure: Figure): void => {
      remarks = attributeErrors(figure, slides.settingsOf(id));
    };
    const slides = new Slides(course.chapters, null, { onFill, onWake }, course.front);
    const section = slides.byId(id) as HTMLElement;
    await slides.wake(section);
    await Promise.allSettled([...section.querySelectorAll("img")].map((image) => image.decode()));
    if (key !== this.#key) return;

    let reply = "";
    const set = (given: string): void => {
      reply = given;
      showReply?.();
    };
    const showReply = bindQuestion(section, { get: () => reply, set });
    // The lecture may have a section of this name.
    section.dataset.slide = id;
    section.removeAttribute("id");
    this.frame.replaceChildren(section);
    const body = section.querySelector(".body") ?? section;
    const isTooFull = section.matches(".own") && body.scrollHeight > body.clientHeight + 2;
    this.remarks = [...remarks, ...(isTooFull ? [TOO_FULL] : [])];
    this.notes = [...(section.querySelector("aside.notes")?.cloneNode(true).childNodes ?? [])];
    this.isBusy = false;
    this.#onChange();
  }
}
