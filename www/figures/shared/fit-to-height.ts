// Fits an embedded figure to a height that its page gave it. The style for each `data-fit` is in embed.ts.
import type { Figure } from "./base-figure.js";

const overflows = (figure: Figure): boolean =>
  [...figure.renderRoot.querySelectorAll(".figure, .stage, .panel")].some(
    // Text may reach a little beyond its line.
    (part) => part.scrollHeight > part.clientHeight + Number.parseFloat(getComputedStyle(part).fontSize) / 2,
  );

/** Under a height that is too small its plots shrink, and if that is not enough it takes the height that it needs. */
function fit(figure: Figure): void {
  for (const way of ["tight", "grown"]) {
    if (figure.dataset.fit !== "grown" && overflows(figure)) figure.dataset.fit = way;
  }
}

export function fitToHeight(figure: Figure): void {
  let width = 0;
  const refit = (): void => {
    if (figure.offsetWidth !== width) delete figure.dataset.fit;
    width = figure.offsetWidth;
    fit(figure);
  };
  // In the next frame, since its plots are laid out after it is.
  const soon = (): void => void requestAnimationFrame(refit);
  const resizes = new ResizeObserver(soon);
  figure.addController({
    hostConnected: () => resizes.observe(figure),
    hostDisconnected: () => resizes.disconnect(),
    hostUpdated: soon,
  });
}
