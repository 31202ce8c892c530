// The lecture: shows the presentation state, and writes its route, slide, mode and figure in the link.

import { html, nothing, render } from "lit";
import { isSame } from "../runtime/same-json.js";
import { DAMAGED_LINK, dismissNotice, notify } from "../ui/toast.js";
import { addressOf, isFromOutside, writeLink } from "../ui/url-state.js";
import { chapterOf, detourTo, readRoute, routeOf, writeRoute } from "./chapter-routes.js";
import { type Chapter, course } from "./current-course.js";
import { presentDeck } from "./deck.js";
import { BoundFigure } from "./figure-binding.js";
import { GlossaryDialog } from "./glossary-dialog.js";
import { releaseFocus } from "./keyboard-focus.js";
import {
  type Mode,
  onPresentationChange,
  type PresentationState,
  positionOf,
  presentationState,
  type SlidePosition,
  updatePresentation,
} from "./presentation-state.js";
import type { Presenter, Stage } from "./presenter-interface.js";
import { presentPrint } from "./print-view.js";
import { bindQuestion, type ShowReply } from "./questions.js";
import { presentReading } from "./reading-view.js";
import { Slides } from "./slide-loader.js";
import { contents } from "./table-of-contents.js";
import { isSpeaker, openSpeaker } from "./window-sync.js";
import "./slide.css";
import "./questions.css";
import "./diagram.css";
import "./deck.css";
import "./reading-view.css";

const PRESENTERS: Record<Mode, (stage: Stage) => Promise<Presenter>> = {
  slides: presentDeck,
  read: presentReading,
  print: presentPrint,
  handout: async (stage) => (await import("./handout/handout.js")).presentHandout(stage),
};

/** Where a slide would be too small to read. */
const SMALL_SCREEN = matchMedia("(width < 800px) or (height < 420px)");

/** The browser's Print menu does not wait for figures to be drawn, so this is printed in their place. */
const PRINT_HELP =
  "To print the lecture, close this dialog and press “PDF” on the page, or Ctrl+P (⌘P on a Mac). " +
  "That draws every figure first, and then opens this dialog with a page for each slide. " +
  "For a text to read, press “Handout” first.";

const isMode = (text: string): text is Mode => Object.hasOwn(PRESENTERS, text);

interface MountedView {
  mode: Mode;
  /** The view is rebuilt when this changes. */
  key: string;
  slides: Slides;
  presenter: Promise<Presenter>;
  figures: Map<string, BoundFigure>;
  questions: ShowReply[];
  /** Where the presenter is known to be. */
  position: SlidePosition | undefined;
}

/** The route and the mode, as a link has them. */
function choices(): [string, string][] {
  return Object.entries({ route: presentationState.route, mode: presentationState.mode }).filter(
    (entry): entry is [string, string] => entry[1] !== null,
  );
}

const routeText = (route: Chapter[]): string | null => (isSame(route, course.chapters) ? null : writeRoute(route));

export class Lecture {
  readonly element = Object.assign(document.createElement("div"), { className: "lecture-view" });
  readonly #tools = document.getElementById("tools") as HTMLElement;
  readonly #glossary = new GlossaryDialog();
  #isOpen = false;
  #screenMode: Mode = "slides";
  #shown: MountedView | undefined;
  /** The mode to which closing the handout returns. */
  #modeBeforeHandout: Mode | null = null;

  constructor() {
    this.element.dataset.printHelp = PRINT_HELP;
    releaseFocus(document.body, () => this.#shown?.mode === "slides");
    onPresentationChange((changes, isOwn) => this.#isOpen && this.#follow(changes, isOwn));
    addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || !this.#shown) return;
      if (event.key === "k") this.#glossary.open();
      else if (event.key === "p" && !isSpeaker) this.#print();
      else return;
      event.preventDefault();
    });
  }

  /**
   * A link in the page leaves the route and the figure as they are, unless it names them. One from outside shows what
   * its sender saw, so there they go back to their defaults. Both keep the mode, except that they close the handout.
   */
  open(name: string, state: URLSearchParams): void {
    const isWhole = isFromOutside();
    const linkedRoute = state.get("route");
    const route = linkedRoute === null ? routeOf(isWhole ? null : presentationState.route) : readRoute(linkedRoute);
    const mode =
      state.get("mode") ?? (presentationState.mode === "handout" ? this.#modeBeforeHandout : presentationState.mode);
    const isModeKnown = mode === null || isMode(mode);
    const exists = chapterOf(name) !== undefined;
    if (!route || !isModeKnown || (name !== "" && !exists)) notify(DAMAGED_LINK);
    const slide = exists ? name : "start";
    for (const choice of ["route", "mode"]) state.delete(choice);
    this.#glossary.close();
    this.#isOpen = false;
    updatePresentation({
      slide,
      route: routeText(route ?? course.chapters),
      detour: detourTo(route ?? course.chapters, slide),
      ...(isModeKnown && { mode }),
      ...(slide !== presentationState.slide && { answers: 0, isOverview: false }),
      ...((state.size > 0 || isWhole) &&
        exists && { figures: { ...presentationState.figures, [slide]: String(state) } }),
    });
    // A reader may have scrolled part of the way from the slide.
    if (this.#shown) this.#shown.position = undefined;
    this.#screenMode = SMALL_SCREEN.matches ? "read" : "slides";
    this.start();
  }

  /** Shows the current state, and follows it from now on. */
  start(): void {
    this.#isOpen = true;
    this.#follow({}, true);
  }

  close(): void {
    this.#isOpen = false;
    this.#glossary.close();
    this.#clear();
    render(nothing, this.#tools);
    updatePresentation({ isBlack: false, isOverview: false });
  }

  #clear(): void {
    this.#shown?.presenter.then((presenter) => presenter.destroy());
    this.#shown = undefined;
    this.element.replaceChildren();
  }

  /** What the audience sees. Only a deck has a black screen and an overview. */
  get #projectedMode(): Mode {
    return presentationState.isBlack || presentationState.isOverview
      ? "slides"
      : (presentationState.mode ?? this.#screenMode);
  }

  #follow(changes: Partial<PresentationState>, isOwn: boolean): void {
    // The audience must see what the speaker has turned to.
    if (!isOwn && !isSpeaker && ("slide" in changes || "isBlack" in changes)) this.#glossary.close();
    if (presentationState.mode !== "handout") this.#modeBeforeHandout = presentationState.mode;
    const mode = isSpeaker ? "slides" : this.#projectedMode;
    const key = JSON.stringify([mode, presentationState.route, presentationState.detour]);
    const shown = this.#shown?.key === key ? this.#shown : this.#build(mode, key);
    if (!isSame(shown.position, positionOf(presentationState))) {
      shown.position = positionOf(presentationState);
      shown.presenter.then((presenter) => this.#shown === shown && presenter.show(positionOf(presentationState)));
    }
    for (const figure of shown.figures.values()) {
      figure.follow();
      if (!isOwn && "isCancelled" in changes) figure.followCancel();
    }
    for (const showReply of shown.questions) showReply();
    this.#writeLink();
    this.#renderTools();
  }

  #build(mode: Mode, key: string): MountedView {
    const focusedName = this.element.querySelector(":focus-visible")?.ariaLabel;
    this.#clear();
    const figures = new Map<string, BoundFigure>();
    const questions: ShowReply[] = [];
    const onMove = (position: Partial<SlidePosition>): void => {
      if (this.#shown?.slides === slides) this.#moved(this.#shown, position);
    };
    const route = routeOf(presentationState.route);
    const slides = new Slides(route, presentationState.detour, {
      onFill: (section) => {
        this.#addContents(section);
        const question = mode === "slides" || mode === "read" ? bindQuestion(section) : undefined;
        if (question) questions.push(question);
        if (section.id === presentationState.slide) this.#writeLink();
      },
      onWake: ({ id }, figure) => {
        // A handout's figures stay as they open, which is what its text describes.
        if (mode !== "handout" && !figures.has(id))
          figures.set(id, new BoundFigure(id, figure, () => onMove({ slide: id })));
      },
    });
    // Each view has its own container, so one that is slow to start cannot overwrite the next.
    const container = Object.assign(document.createElement("div"), { className: `lecture ${mode}-mode` });
    if (mode === "print" || mode === "handout") container.ariaBusy = "true";
    this.element.append(container);
    const position = positionOf(presentationState);
    const presenter = PRESENTERS[mode]({
      container,
      route,
      slides,
      first: position,
      onMove,
      print: () => this.#print(),
    });
    // Someone who changes the route at the keyboard must not lose their place.
    if (focusedName) {
      presenter.then(() => container.querySelector<HTMLElement>(`[aria-label="${CSS.escape(focusedName)}"]`)?.focus());
    }
    this.#shown = { mode, key, slides, presenter, figures, questions, position };
    return this.#shown;
  }

  #moved(shown: MountedView, move: Partial<SlidePosition>): void {
    const position = positionOf({ ...presentationState, ...move });
    shown.position = position;
    // A page that is being scrolled keeps its detour, so that nothing jumps.
    const detour =
      shown.mode === "slides" ? detourTo(routeOf(presentationState.route), position.slide) : presentationState.detour;
    updatePresentation({ ...position, detour });
  }

  #writeLink(): void {
    if (isSpeaker || !this.#shown) return;
    // With the slide's own settings, so that a link's values make the same figure in any page.
    const settings = [
      ...this.#shown.slides.settingsOf(presentationState.slide),
      ...new URLSearchParams(presentationState.figures[presentationState.slide]),
    ];
    writeLink(`/${presentationState.slide}`, new URLSearchParams([...new Map(settings), ...choices()]));
  }

  #addContents(section: HTMLElement): void {
    const list = section.querySelector<HTMLElement>(".contents");
    if (!list) return;
    const reroute = (route: Chapter[]): void =>
      updatePresentation({ route: routeText(route), detour: null, slide: section.id, answers: 0 });
    const address = (): string => addressOf(`/${section.id}`, new URLSearchParams(choices()));
    render(contents(course, routeOf(presentationState.route), reroute, address), list);
  }

  #print(): void {
    const before = presentationState.mode;
    this.#glossary.close();
    updatePresentation({ mode: before === "handout" ? "handout" : "print", isBlack: false, isOverview: false });
    const paper = this.element.firstElementChild as HTMLElement;
    const openDialog = (): void => {
      dismissNotice();
      addEventListener("afterprint", () => updatePresentation({ mode: before }), { once: true });
      print();
    };
    if (paper.ariaBusy !== "true") {
      openDialog();
    } else if (!paper.dataset.isAwaited) {
      paper.dataset.isAwaited = "true";
      notify("Drawing every figure. In the dialog that follows, choose “Save as PDF”.");
      paper.addEventListener("settled", openDialog);
    }
  }

  #renderTools(): void {
    const tool = (name: string, action: () => void) => html`<button class="quiet" @click=${action}>${name}</button>`;
    const isDeck = this.#projectedMode === "slides";
    const isHandout = this.#projectedMode === "handout";
    const toMode = (mode: Mode | null) => () => updatePresentation({ mode, isBlack: false, isOverview: false });
    const tools = [
      isHandout && !isSpeaker
        ? tool("Close the handout", toMode(this.#modeBeforeHandout))
        : tool(isDeck ? "Read" : "Slides", toMode(isDeck ? "read" : "slides")),
      html`<button class="quiet" title="Glossary, formulas and search (Ctrl+K)" aria-haspopup="dialog"
        aria-keyshortcuts="Control+K Meta+K" @click=${() => this.#glossary.open()}>Glossary</button>`,
      isDeck && !isSpeaker ? tool("Notes", openSpeaker) : nothing,
      isSpeaker || isHandout ? nothing : [tool("Handout", toMode("handout")), tool("PDF", () => this.#print())],
    ];
    render(tools, this.#tools);
  }
}
