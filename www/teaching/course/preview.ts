// A live preview of the slide being written, with the checks that need a DOM, such as overflow.

import type { Compiled } from "../../formats/course/compile.js";
import { assemble } from "../../lecture/custom-course/assemble.js";
import { bindQuestion } from "../../lecture/questions.js";
import { Slides } from "../../lecture/slide-loader.js";
import { showContents, slideFrame } from "../../lecture/slide-thumbnail.js";

const TOO_FULL = "This slide is too long for a projector. Shorten it, or split it with a line of three hyphens.";
const UNPLAYABLE = "This browser cannot play this file. Convert video to MP4 (H.264) or WebM, and audio to MP3.";

/** Whether this browser can decode it. A container such as MP4 may hold a codec that it lacks. */
function canPlay(player: HTMLMediaElement): Promise<boolean> {
  return new Promise((resolve) => {
    const judge = (): void => resolve(!(player instanceof HTMLVideoElement) || player.videoWidth > 0);
    if (player.error) resolve(false);
    if (player.readyState > 0) judge();
    player.addEventListener("loadedmetadata", judge);
    player.addEventListener("error", () => resolve(false), true);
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
    const isShown = (slide: { id: string }): boolean => slide.id === id;
    const course = assemble(compiled, isShown);
    // Every chapter stays, so that the slide's own has its number.
    const route = course.chapters.map((chapter) => ({ ...chapter, slides: chapter.slides.filter(isShown) }));
    const onFill = (section: HTMLElement): void => showContents(section, course, course.chapters);
    const slides = new Slides(route, null, { onFill, onWake() {} }, course.front);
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
    this.remarks = isTooFull ? [TOO_FULL] : [];
    this.notes = [...(section.querySelector("aside.notes")?.cloneNode(true).childNodes ?? [])];
    this.isBusy = false;
    this.#onChange();
    const played = await Promise.all([...section.querySelectorAll<HTMLMediaElement>("video, audio")].map(canPlay));
    if (key !== this.#key || played.every(Boolean)) return;
    this.remarks = [...this.remarks, UNPLAYABLE];
    this.#onChange();
  }
}
