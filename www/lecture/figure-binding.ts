// Binds the figure on a slide to the presentation state: its settings, its open tables and whether it was cancelled.
import type { Figure } from "../figures/shared/base-figure.js";
import type { Plot } from "../ui/plot.js";
import { DAMAGED_LINK, notify } from "../ui/toast.js";
import { presentationState, updatePresentation } from "./presentation-state.js";

const plotsOf = (figure: Figure): Plot[] => [...figure.renderRoot.querySelectorAll<Plot>("evenhand-plot")];

export function showTables(slide: string, figure: Figure): void {
  for (const [at, plot] of plotsOf(figure).entries()) plot.tableAt = presentationState.tables[slide]?.[at] ?? null;
}

export class BoundFigure {
  readonly #slide: string;
  readonly #figure: Figure;
  #state: string | undefined;

  /** `onUse` is called before the user's change goes into the presentation state. */
  constructor(slide: string, figure: Figure, onUse: () => void) {
    this.#slide = slide;
    this.#figure = figure;
    figure.addEventListener("evenhand-change", () => {
      onUse();
      this.#save(String(figure.save()));
    });
    figure.addEventListener("evenhand-table", () => {
      onUse();
      updatePresentation({
        tables: { ...presentationState.tables, [slide]: plotsOf(figure).map(({ tableAt }) => tableAt) },
      });
    });
    const hostUpdated = (): void => {
      showTables(slide, figure);
      if (slide === presentationState.slide) updatePresentation({ isCancelled: figure.cancelled });
    };
    figure.addController({ hostUpdated });
    this.follow();
  }

  #save(state: string): void {
    this.#state = state;
    updatePresentation({ figures: { ...presentationState.figures, [this.#slide]: state } });
  }

  follow(): void {
    showTables(this.#slide, this.#figure);
    const state = presentationState.figures[this.#slide] ?? "";
    if (state === this.#state) return;
    this.#state = state;
    if (this.#figure.restore(new URLSearchParams(state))) return;
    this.#save("");
    notify(DAMAGED_LINK);
  }

  followCancel(): void {
    if (this.#slide === presentationState.slide) this.#figure.cancelled = presentationState.isCancelled;
  }
}
