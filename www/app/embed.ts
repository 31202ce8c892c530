// The script for other people's pages and decks: it defines every figure's tag.
import fontUrl from "@fontsource-variable/source-sans-3/files/source-sans-3-latin-wght-normal.woff2?url";
import type { Figure } from "../figures/shared/base-figure.js";
import { fitToHeight } from "../figures/shared/fit-to-height.js";
import { isForDeck, releaseFocus } from "../lecture/keyboard-focus.js";
import { loadAsset } from "../runtime/load-asset.js";
import { redrawPlots } from "../ui/plot.js";

const figures = import.meta.glob("../figures/*.ts", { eager: true });
const TAGS = Object.keys(figures)
  .map((path) => path.replace(/^.*\/(.*)\.ts$/, "evenhand-$1"))
  .join();

const figureOf = (event: Event): Element | null =>
  event.target instanceof Element ? event.target.closest(TAGS) : null;

// A figure brings its own paper, so that it reads on any background.
const paper = new CSSStyleSheet();
paper.replaceSync(`
  :where(${TAGS}) {
    box-sizing: border-box;
    padding: 0.8em;
    border-radius: 0.5em;
    background: var(--paper);
    print-color-adjust: exact;

    &[data-fit="tight"] { --plot-height: 8em; }
    &[data-fit="grown"] { height: auto !important; max-height: none !important; }
  }
`);
document.adoptedStyleSheets.push(paper);

for (const figure of document.querySelectorAll<Figure>(TAGS)) fitToHeight(figure);
for (const tag of TAGS.split(",")) {
  (customElements.get(tag) as unknown as typeof Figure).addInitializer((figure) => fitToHeight(figure as Figure));
}

loadAsset(fontUrl).then(async (bytes) => {
  document.fonts.add(await new FontFace("Source Sans 3", bytes, { weight: "200 900" }).load());
  redrawPlots();
});

// A deck listens on the document, so what is meant for a figure is stopped before it gets there.
document.documentElement.addEventListener(
  "keydown",
  (event) => figureOf(event) && !isForDeck(event) && event.stopPropagation(),
);
for (const type of ["pointerdown", "touchstart"]) {
  addEventListener(type, (event) => figureOf(event)?.setAttribute("data-prevent-swipe", ""), {
    capture: true,
    passive: true,
  });
}
releaseFocus(
  document.documentElement,
  (event) => figureOf(event) !== null && document.querySelector(".reveal") !== null,
);
// reveal.js scales its slides with a transform, which no observer reports.
for (const type of ["ready", "slidechanged"]) addEventListener(type, redrawPlots);
// It also centres a slide by its height, which changes once a figure is drawn.
const resizes = new ResizeObserver(() => requestAnimationFrame(() => dispatchEvent(new Event("resize"))));
const watchDeck = (): void =>
  document.querySelectorAll(`.reveal :is(${TAGS})`).forEach((figure) => void resizes.observe(figure));
watchDeck();
addEventListener("ready", watchDeck);
