// Exports a plot as SVG or PNG, with its title and its font.
import { toBase64 } from "@exodus/bytes/base64.js";
import fontUrl from "@fontsource-variable/source-sans-3/files/source-sans-3-latin-wght-normal.woff2?url";
import type { Chart } from "../results/chart-types.js";
import { loadAsset } from "../runtime/load-asset.js";
import { cssColour, FONT, paint, type Surface, toSvg } from "./draw-chart.js";

const PNG_DENSITY = 3;
const MARGIN = 4;

const contextOf = (canvas: HTMLCanvasElement) => canvas.getContext("2d") as CanvasRenderingContext2D;

/** The strip above the plot. A long title is set smaller, so that it fits. */
function headingOf({ title }: Chart, { width, fontSize, probe }: Surface) {
  const ruler = contextOf(document.createElement("canvas"));
  ruler.font = `600 ${fontSize}px ${FONT}`;
  const size = fontSize * Math.min(1.06, (width - 2 * MARGIN) / ruler.measureText(title).width);
  return {
    font: `600 ${size}px ${FONT}`,
    height: Math.round(1.6 * fontSize),
    baseline: Math.round(1.15 * fontSize),
    ink: cssColour(probe, "ink"),
    paper: cssColour(probe, "card"),
  };
}

/** The rule that embeds the font, for a file that must stand alone. */
export async function fontFace(): Promise<string> {
  const source = `url(data:font/woff2;base64,${toBase64(await loadAsset(fontUrl))})`;
  return `@font-face { font-family: "Source Sans 3"; font-weight: 200 900; src: ${source}; }`;
}

export const pngOf = (canvas: HTMLCanvasElement): Promise<Blob> =>
  new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The image could not be created")))),
  );

export async function svgFile(chart: Chart, surface: Surface): Promise<Blob> {
  const { font, height, baseline, ink, paper } = headingOf(chart, surface);
  const svgRoot = new DOMParser().parseFromString(toSvg(chart, surface), "image/svg+xml").documentElement;
  const add = (tag: string, attributes: Record<string, string | number>, text = ""): void => {
    const element = svgRoot.appendChild(document.createElementNS(svgRoot.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.textContent = text;
  };
  // The core draws on a grid that is finer than pixels.
  const [, , across = 0, down = 0] = (svgRoot.getAttribute("viewBox") ?? "").split(" ").map(Number);
  const detail = across / surface.width;
  const transform = `scale(${detail}) translate(0 ${-height})`;
  svgRoot.setAttribute("height", String(surface.height + height));
  svgRoot.setAttribute("viewBox", `0 ${-detail * height} ${across} ${down + detail * height}`);
  add("rect", { transform, width: surface.width, height, fill: paper });
  add("text", { transform, x: MARGIN, y: baseline, fill: ink, style: `font: ${font}` }, chart.title);
  add("style", {}, await fontFace());
  return new Blob([new XMLSerializer().serializeToString(svgRoot)], { type: "image/svg+xml" });
}

export function pngFile(chart: Chart, surface: Surface): Promise<Blob> {
  const { font, height, baseline, ink, paper } = headingOf(chart, surface);
  const plot = document.createElement("canvas");
  paint(plot, chart, surface, PNG_DENSITY);
  const canvas = document.createElement("canvas");
  canvas.width = plot.width;
  canvas.height = plot.height + PNG_DENSITY * height;
  const context = contextOf(canvas);
  context.drawImage(plot, 0, PNG_DENSITY * height);
  context.scale(PNG_DENSITY, PNG_DENSITY);
  Object.assign(context, { fillStyle: paper }).fillRect(0, 0, surface.width, height);
  Object.assign(context, { fillStyle: ink, font }).fillText(chart.title, MARGIN, baseline);
  return pngOf(canvas);
}
