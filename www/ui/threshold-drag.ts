import { handleHeight, type ShownGroup, thresholdOffset, thresholdRange } from "../results/score-charts.js";
import type { Curves } from "../runtime/generated/page.js";
import type { PlotPointer } from "./plot.js";

/** Drags the threshold whose handle is nearest to where the pointer came down. */
export class ThresholdDrag {
  #held = 0;

  handler(
    curves: Curves,
    groups: ShownGroup[],
    move: (group: number, threshold: number) => void,
    release?: () => void,
  ): (pointer: PlotPointer) => void {
    const { min, max, step } = thresholdRange(curves);
    return ({ phase, x, up }) => {
      const threshold = x + thresholdOffset(curves);
      if (phase === "start") {
        // Height only chooses between thresholds that lie close together.
        const distances = groups.map(({ report }, rank) =>
          Math.hypot(((report.threshold ?? 0) - threshold) / (max - min), 0.2 * (handleHeight(rank) - up)),
        );
        this.#held = groups[distances.indexOf(Math.min(...distances))]?.at ?? 0;
      }
      move(this.#held, Math.min(max, Math.max(min, Number((Math.round(threshold / step) * step).toPrecision(14)))));
      if (phase === "end") release?.();
    };
  }
}
