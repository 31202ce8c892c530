// A causal graph. Its arrows and nodes become buttons when they have a handler.
import { css, html, nothing, svg, type TemplateResult } from "lit";

export interface GraphNode {
  name: string;
  x: number;
  y: number;
  /** A second line. */
  note?: string;
  /** A source is filled; a hidden node, which no one measures, is dashed. */
  kind?: "source" | "hidden" | "chosen" | undefined;
}

export interface GraphArrow {
  from: number;
  to: number;
  label?: string | undefined;
  /** How far along it the label lies. */
  along?: number | undefined;
  /** An unfair arrow is dashed, and a highlighted (`lit`) one thick. */
  kind?: "unfair" | "lit" | undefined;
}

export interface GraphDiagram {
  title: string;
  size: [width: number, height: number];
  nodes: GraphNode[];
  arrows: GraphArrow[];
  onArrow?(at: number): void;
  onNode?(at: number): void;
}

export const graphStyles = css`
  .graph { display: flex; flex-direction: column; min-width: 0; margin: 0; padding: 0.3em 0.45em 0.35em;
    border: 1px solid var(--line); border-radius: 0.5em; background: var(--card); }
  .graph figcaption { padding-left: 0.25em; font-size: 0.9em; font-weight: 600; line-height: 24px; }
  .graph svg { flex: 1 1 0; width: 100%; min-height: min(var(--plot-height, 19em), 78cqw); overflow: visible; font-size: 18px; }
  .graph text { fill: var(--ink); text-anchor: middle; dominant-baseline: central; }
  .graph [role="button"] { cursor: pointer; }
  .graph [role="button"]:hover rect { stroke-width: 3; }
  .node rect { fill: var(--card); stroke: var(--ink); stroke-width: 1.5; }
  .node text { font-weight: 600; }
  .node .second { font-size: 16px; font-weight: 400; }
  .node.source rect { fill: var(--wash); stroke: var(--accent); stroke-width: 2.5; }
  .node.hidden rect { stroke-dasharray: 5 4; }
  .node.chosen rect { fill: var(--accent); stroke: var(--accent); }
  .node.chosen text { fill: var(--paper); }
  .arrow { color: var(--muted); }
  .arrow.lit { color: var(--accent); }
  .arrow.unfair { color: var(--alert); }
  .arrow line { stroke: currentcolor; stroke-width: 2.5; }
  .arrow.lit line { stroke-width: 4; }
  .arrow.unfair line { stroke-dasharray: 8 5; }
  .arrow line.reach { stroke: transparent; stroke-width: 18; stroke-dasharray: none; cursor: pointer; }
  .arrow path { fill: currentcolor; }
  .arrow rect { fill: var(--card); stroke: currentcolor; stroke-width: 1.2; }
  .arrow.unfair rect { fill: currentcolor; }
  .arrow.unfair text { fill: var(--paper); }
  .arrow text { fill: currentcolor; font-size: 17px; font-weight: 600; }
`;

const MAX_NAME_LENGTH = 14;
const LETTER_WIDTH = 9.2;
const HEAD = 13;

const shortened = (name: string): string => {
  const letters = [...name];
  return letters.length > MAX_NAME_LENGTH ? `${letters.slice(0, MAX_NAME_LENGTH - 1).join("")}…` : name;
};

const halfSize = ({ name, note = "" }: GraphNode): [number, number] => [
  Math.max(shortened(name).length * LETTER_WIDTH, note.length * 0.8 * LETTER_WIDTH) / 2 + 11,
  note ? 27 : 19,
];

const box = (x: number, y: number, [across, up]: [number, number], radius: number): TemplateResult =>
  svg`<rect x=${x - across} y=${y - up} width=${2 * across} height=${2 * up} rx=${radius} />`;

function pressable(name: string, isPressed: boolean, press: () => void, content: unknown): TemplateResult {
  const onKey = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" && event.key !== " ") return;
    // The deck would take the key as a turn of the slide.
    event.preventDefault();
    event.stopPropagation();
    press();
  };
  return svg`<g role="button" tabindex="0" aria-label=${name} aria-pressed=${isPressed} @click=${press} @keydown=${onKey}>${content}</g>`;
}

function drawNode(node: GraphNode, press: (() => void) | undefined): TemplateResult {
  const { name, x, y, note, kind } = node;
  const content = svg`${box(x, y, halfSize(node), 12)}<text x=${x} y=${note ? y - 10 : y}>${shortened(name)}</text>
    ${note ? svg`<text class="second" x=${x} y=${y + 11}>${note}</text>` : nothing}`;
  return svg`<g class="node ${kind ?? ""}">${press ? pressable(name, kind === "chosen", press, content) : content}</g>`;
}

/** The shaft and the label, apart so that no shaft is drawn over a label. */
function drawArrow(arrow: GraphArrow, from: GraphNode, to: GraphNode, press?: () => void): TemplateResult[] {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const dx = (to.x - from.x) / length;
  const dy = (to.y - from.y) / length;
  const toEdge = (node: GraphNode): number => {
    const [across, up] = halfSize(node);
    return Math.min(across / Math.abs(dx), up / Math.abs(dy)) + 2;
  };
  const point = (distance: number, aside = 0): [number, number] => [
    from.x + distance * dx - aside * dy,
    from.y + distance * dy + aside * dx,
  ];
  const start = toEdge(from);
  const end = length - toEdge(to);
  const [x1, y1] = point(start);
  const [x2, y2] = point(end - HEAD);
  const [x, y] = point(start + (arrow.along ?? 0.5) * (end - HEAD - start));
  const isUnfair = arrow.kind === "unfair";
  const allowed = press ? "✓" : "";
  const text = arrow.label ?? (isUnfair ? "×" : allowed);
  const chip = svg`${box(x, y, [Math.max(15, text.length * 4.2 + 8), 15], 15)}<text x=${x} y=${y}>${text}</text>`;
  const name = `${from.name} to ${to.name}${arrow.label ? `, ${arrow.label}` : ""}: unfair`;
  return [
    svg`<line x1=${x1} y1=${y1} x2=${x2} y2=${y2} /><path d="M${point(end)} L${point(end - HEAD, 6)} L${point(end - HEAD, -6)}z" />
      ${press ? svg`<line class="reach" x1=${x1} y1=${y1} x2=${x2} y2=${y2} @click=${press} />` : nothing}`,
    press ? pressable(name, isUnfair, press, chip) : text && chip,
  ].map((part) => svg`<g class="arrow ${arrow.kind ?? ""}">${part}</g>`);
}

export function causalGraph({ title, size, nodes, arrows, onArrow, onNode }: GraphDiagram): TemplateResult {
  const ends = ({ from, to }: GraphArrow): [GraphNode, GraphNode] => [nodes[from], nodes[to]] as [GraphNode, GraphNode];
  const drawn = arrows.map((arrow, at) => drawArrow(arrow, ...ends(arrow), onArrow && (() => onArrow(at))));
  const words = arrows.map((arrow) => {
    const [from, to] = ends(arrow);
    return `${from.name} causes ${to.name}${arrow.label ? ` (${arrow.label})` : ""}.`;
  });
  return html`<figure class="graph">
    <figcaption>${title}</figcaption>
    <svg viewBox="0 0 ${size.join(" ")}" role="group" aria-label=${words.join(" ") || "No arrows"}>
      ${drawn.map(([shaft]) => shaft)}${nodes.map((node, at) => drawNode(node, onNode && (() => onNode(at))))}${drawn.map(([, chip]) => chip)}
    </svg>
  </figure>`;
}
