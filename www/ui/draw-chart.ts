// Draws a chart with the core, in the theme's colours.

import type { Chart, Colour } from "../results/chart-types.js";
import type { Chart as CoreChart, Frame, PlotArea } from "../runtime/generated/page.js";
import { page } from "../runtime/page-module.js";

export interface Surface {
  width: number;
  height: number;
  fontSize: number;
  /** An element inside the theme, whose colour scheme applies. */
  probe: HTMLElement;
}

export const FONT = "'Source Sans 3', system-ui, sans-serif";

const resolved = new Map<string, number>();

/** Only the browser can resolve `light-dark()`. */
export function cssColour(probe: HTMLElement, colour: Colour): string {
  probe.style.color = `var(--${colour})`;
  return getComputedStyle(probe).color;
}

/** Resolves colours to RGB numbers, cached by colour scheme. */
function colourReader(probe: HTMLElement): (colour: Colour) => number {
  const read = (colour: Colour): string => cssColour(probe, colour);
  const scheme = read("ink");
  return (colour) => {
    const key = scheme + colour;
    const rgb =
      resolved.get(key) ??
      (read(colour).match(/\d+/g) ?? []).slice(0, 3).reduce((sum, channel) => sum * 256 + Number(channel), 0);
    resolved.set(key, rgb);
    return rgb;
  };
}

function forCore({ x, y, marks }: Chart, { width, height, fontSize, probe }: Surface): [CoreChart, Frame] {
  const colour = colourReader(probe);
  // The core reads typed arrays as it does plain ones.
  const chart = { x, y, marks: marks.map((mark) => ({ ...mark, colour: colour(mark.colour) })) } as CoreChart;
  return [
    chart,
    { width, height, font: FONT, fontSize, background: colour("card"), ink: colour("muted"), grid: colour("line") },
  ];
}

export function paint(canvas: HTMLCanvasElement, chart: Chart, surface: Surface, density: number): PlotArea {
  return page.drawChart(canvas, ...forCore(chart, surface), density);
}

export function toSvg(chart: Chart, surface: Surface): string {
  return page.chartSvg(...forCore(chart, surface));
}
