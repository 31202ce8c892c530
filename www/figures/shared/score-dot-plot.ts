// A dot plot of a group's scores, drawn with icons of people, and a threshold that can be dragged.
import { css, html, svg, type TemplateResult } from "lit";
import type { ScoredGroup, ScoredPerson } from "../../runtime/generated/page.js";
import { followPointer } from "../../ui/pointer-drag.js";
import type { ColourGroup } from "./blue-green-groups.js";
import { person } from "./person-icons.js";

export const SCORE_STEP = 3;
export const MAX_THRESHOLD = 102;

const COLUMN = 12;
const ROW = 16.5;
const MARGIN = 8;
const FLOOR = 70;
const WIDTH = 2 * MARGIN + (MAX_THRESHOLD / SCORE_STEP) * COLUMN;

const left = (score: number): number => MARGIN + (score / SCORE_STEP) * COLUMN;

export const scoreLineStyles = css`
  svg.people { cursor: ew-resize; touch-action: pan-y pinch-zoom; -webkit-user-select: none; user-select: none; }
  svg.people text { font-size: 8.5px; text-anchor: middle; }
  /* The picture shrinks with the figure, and its numbers must not. */
  .number { transform: translate(var(--at), ${FLOOR + 1}px) scale(var(--zoom, 1)); }
  @container (width < 880px) { svg.people { --zoom: 1.35; margin-bottom: 0.3em; } }
  @container (width < 480px) { svg.people { --zoom: 1.9; margin-bottom: 0.6em; } }
  .selected { fill: var(--wash); }
  .floor { stroke: var(--edge); stroke-width: 0.6; }
  .handle { fill: var(--colour); stroke: var(--colour); stroke-width: 1.2; }
  svg.people .handle + text { fill: var(--paper); font-weight: 600; }
  .faded { opacity: 0.18; }
  g { transition: opacity 0.3s; }
`;

interface ScoreLine {
  group: ScoredGroup;
  colour: ColourGroup;
  threshold: number;
  /** Whether the criterion looks at this person. The others fade. */
  counts(person: ScoredPerson): boolean;
  onMove(threshold: number): void;
}

export function scoreLine({ group, colour, threshold, counts, onMove }: ScoreLine): TemplateResult {
  const people = group.people.map((one, at) => {
    const stackSize = group.people.filter(({ score }) => score === one.score).length;
    const level = group.people.slice(0, at).filter(({ score }) => score === one.score).length;
    // In a tall stack the icons overlap, so that it fits.
    const y = FLOOR - ROW - level * Math.min(ROW, (FLOOR - ROW) / Math.max(1, stackSize - 1));
    return svg`<g class=${counts(one) ? "" : "faded"}>${person({ x: left(one.score) + 1, y, style: colour.style, solid: one.outcome })}</g>`;
  });
  const moveTo = (svgRoot: Element, { clientX }: MouseEvent): void => {
    const box = svgRoot.getBoundingClientRect();
    const scale = Math.min(box.width / WIDTH, box.height / (FLOOR + 13));
    const x = WIDTH / 2 + (clientX - box.left - box.width / 2) / scale;
    onMove(Math.min(MAX_THRESHOLD, Math.max(0, Math.round((x - MARGIN) / COLUMN) * SCORE_STEP)));
  };
  const grab = (down: PointerEvent): void => {
    const svgRoot = down.currentTarget as Element;
    followPointer(down, (_, event) => moveTo(svgRoot, event));
  };
  const number = (x: number, content: TemplateResult): TemplateResult =>
    svg`<g class="number" style="--at: ${x}px">${content}</g>`;
  const at = left(threshold);
  const ticks = [0, 25, 50, 75, 100].filter((score) => Math.abs(left(score) + COLUMN / 2 - at) > 28);
  const { tp, fp } = group.table;
  return html`<svg class="people" viewBox="0 0 ${WIDTH} ${FLOOR + 13}" style="--colour: var(--${colour.style.colour})" role="img"
    aria-label="${colour.name}: ${tp + fp} of ${group.people.length} people score ${threshold} or more, and ${tp} of those would succeed."
    @pointerdown=${grab}>
    ${svg`
      <rect class="selected" x=${at} width=${WIDTH - at} height=${FLOOR} />
      <path class="floor" d="M0 ${FLOOR}H${WIDTH}" />
      ${ticks.map((score) => number(left(score) + COLUMN / 2, svg`<text y="9">${score}</text>`))}
      ${people}
      <path class="handle" d="M${at} 0V${FLOOR}" />
      ${number(at, svg`<rect class="handle" x="-8" width="16" height="11" rx="3" /><text y="8.5">${threshold}</text>`)}
    `}
  </svg>`;
}
