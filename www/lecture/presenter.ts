import type { Chapter } from "./course.js";
import type { Slides } from "./slides.js";
import type { Place } from "./talk.js";

/** One way to lay out the slides: as a deck, as a page to scroll, on paper, or as a handout. */
export interface Presenter {
  show(place: Place): void;
  destroy(): void;
}

export interface Stage {
  container: HTMLElement;
  route: Chapter[];
  slides: Slides;
  first: Place;
  /** The user has moved, or opened an answer. */
  onMove(place: Partial<Place>): void;
  /** Opens the print dialog, once every figure is drawn. */
  print(): void;
}
