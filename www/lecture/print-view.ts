// Every slide at once, a page each, with its figure drawn and its answer open.
import type { Presenter, Stage } from "./presenter-interface.js";

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

/** Waits until everything in the container is drawn, then removes its `aria-busy` and fires `settled`. */
export async function waitUntilDrawn(container: HTMLElement): Promise<void> {
  do await nextFrame();
  while (container.isConnected && container.querySelector("[aria-busy=true]"));
  await document.fonts.ready;
  await nextFrame();
  container.removeAttribute("aria-busy");
  if (container.isConnected) container.dispatchEvent(new Event("settled"));
}

export async function presentPrint({ container, slides }: Stage): Promise<Presenter> {
  const size = Object.assign(document.createElement("style"), {
    textContent: "@page { size: 1280px 720px; margin: 0; }",
  });
  container.replaceChildren(size, ...slides.sections);
  await Promise.all(slides.sections.map((section) => slides.wake(section)));
  for (const answer of container.querySelectorAll("details")) answer.open = true;
  waitUntilDrawn(container);
  return { show: ({ slide }) => slides.byId(slide)?.scrollIntoView(), destroy: () => size.remove() };
}
