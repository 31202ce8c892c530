// A compiled course as the lecture shows it, and its tables as the lab and the figures take them.
import type { Example } from "../../data/examples.js";
import type { Compiled, PlacedSlide } from "../../formats/course/compile.js";
import type { UserTable } from "../../formats/course/load-tables.js";
import { withFormulaStyles } from "../../ui/formula-styles.js";
import { BUILT_IN, type Chapter, type Course } from "../current-course.js";
import { coverOf, sectionOf } from "./slide-layout.js";

function fragmentOf(nodes: Node[]): DocumentFragment {
  const fragment = new DocumentFragment();
  fragment.append(...nodes);
  return fragment;
}

const sourceChaptersOf = (slides: PlacedSlide[]): Chapter[] =>
  BUILT_IN.chapters.filter(({ id }) => slides.some(({ content }) => "chapter" in content && content.chapter === id));

async function loadSlides(slides: PlacedSlide[], { lang, chapters }: Compiled): Promise<DocumentFragment> {
  const loaded = await Promise.all(sourceChaptersOf(slides).map((chapter) => chapter.load()));
  const sections = slides.map((slide) => {
    const { content, id } = slide;
    if ("own" in content) return sectionOf(slide, content.own, lang);
    const original = loaded.map((chapter) => chapter.getElementById(content.slide)).find(Boolean) as HTMLElement;
    return Object.assign(original.cloneNode(true) as HTMLElement, { id, lang: "en" });
  });
  const fragment = fragmentOf(sections);
  // A built-in slide may point at one that this course leaves out.
  const links = fragment.querySelectorAll("section:not(.own) a[href^='#/']");
  const kept = new Set(links.length > 0 ? chapters.flatMap(({ slides }) => slides.map(({ id }) => `#/${id}`)) : []);
  for (const link of links)
    if (!kept.has(link.getAttribute("href")?.split("?")[0] ?? "")) link.replaceWith(...link.childNodes);
  return withFormulaStyles(fragment);
}

async function loadFront(compiled: Compiled): Promise<DocumentFragment> {
  const front = await BUILT_IN.front.load();
  const contents = front.getElementById("contents") as HTMLElement;
  contents.classList.add("own");
  contents.querySelector(".notes")?.remove();
  return fragmentOf([coverOf(compiled), contents]);
}

/** Its chapters load only the slides that are `isWanted`. */
export function assemble(compiled: Compiled, isWanted = (_slide: PlacedSlide): boolean => true): Course {
  const { title, author } = compiled;
  const chapters = compiled.chapters.map(
    (chapter): Chapter => ({
      ...chapter,
      slides: chapter.slides.map(({ id, title, seconds }) => ({ id, title, seconds })),
      load: () => loadSlides(chapter.slides.filter(isWanted), compiled),
      loadBackMatter: async () =>
        fragmentOf(await Promise.all(sourceChaptersOf(chapter.slides).map((chapter) => chapter.loadBackMatter()))),
    }),
  );
  const slides = BUILT_IN.front.slides.map((slide, at) => (at === 0 ? { ...slide, title } : slide));
  const front = { ...BUILT_IN.front, title, slides, load: () => loadFront(compiled) };
  return { title, author, front, chapters, shortForms: [], presets: [] };
}

export const examplesOf = (tables: UserTable[]): Map<string, Example> =>
  new Map(
    tables.map(({ name, title, credit, bytes, roles }) => [
      name,
      { name: title, credit, load: async () => bytes, settings: roles },
    ]),
  );
