// A user's graph as an image: for the screen, the report and a file.

import { amount } from "../../../runtime/format-text.js";
import { isSame } from "../../../runtime/same-json.js";
import type { GraphArrow, GraphDiagram } from "../../../ui/causal-graph.js";
import { download } from "../../../ui/download.js";
import { fontFace, pngOf } from "../../../ui/export-image.js";
import type { PathResult } from "../../state/analysis-jobs.js";
import { type CausalGraph, columnsOf, isCrowded, placed, sizeOf } from "../../state/causal-graph.js";

const PNG_DENSITY = 3;
const MARGIN = 16;
/** A file has no style sheet, so each element is given these as the page computed them. */
const STYLES = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "font-family",
  "font-size",
  "font-weight",
  "text-anchor",
  "dominant-baseline",
];

/** One for each arrow, once this exact graph has been fitted. */
export function weightsOf(graph: CausalGraph, pathResult: PathResult | undefined): (string | undefined)[] {
  if (!pathResult || !isSame(pathResult.graph, graph)) return [];
  return pathResult.report.effects.weights.map((weight) => (typeof weight === "number" ? amount(weight) : undefined));
}

export function diagramOf(graph: CausalGraph, pathResult: PathResult | undefined): GraphDiagram {
  const columns = columnsOf(graph);
  const weights = isCrowded(graph) ? [] : weightsOf(graph, pathResult);
  const arrows = graph.arrows.map(
    ([from, to, unfair], at): GraphArrow => ({
      from: columns.indexOf(from),
      to: columns.indexOf(to),
      label: weights[at],
      // Off the middle, where arrows cross.
      along: 0.36,
      kind: unfair ? "unfair" : undefined,
    }),
  );
  return {
    title: "The causal graph. Dashed arrows are marked unfair",
    size: sizeOf(graph),
    nodes: placed(graph).map((node, at) => ({ ...node, kind: at === 0 ? "source" : undefined })),
    arrows,
  };
}

async function svgOf(shown: SVGSVGElement): Promise<Blob> {
  const copy = shown.cloneNode(true) as SVGSVGElement;
  const originals = shown.querySelectorAll("*");
  for (const [at, element] of copy.querySelectorAll("*").entries()) {
    const computed = getComputedStyle(originals[at] as Element);
    for (const name of STYLES) element.setAttribute(name, computed.getPropertyValue(name));
    for (const name of ["role", "tabindex", "aria-pressed", "class"]) element.removeAttribute(name);
  }
  const { x, y, width, height } = shown.getBBox();
  const box = { x: x - MARGIN, y: y - MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
  const paper = document.createElementNS(copy.namespaceURI, "rect");
  const fill = getComputedStyle(shown.parentElement as Element).backgroundColor;
  for (const [name, value] of Object.entries({ ...box, fill })) paper.setAttribute(name, String(value));
  const style = document.createElementNS(copy.namespaceURI, "style");
  style.textContent = await fontFace();
  copy.prepend(style, paper);
  copy.setAttribute("viewBox", Object.values(box).join(" "));
  copy.setAttribute("width", String(box.width));
  copy.setAttribute("height", String(box.height));
  return new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" });
}

async function rasterised(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = PNG_DENSITY * image.width;
  canvas.height = PNG_DENSITY * image.height;
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return pngOf(canvas);
}

export async function saveGraph(shown: SVGSVGElement, format: "svg" | "png"): Promise<void> {
  const svg = await svgOf(shown);
  download(`causal-graph.${format}`, format === "svg" ? svg : await rasterised(svg));
}
