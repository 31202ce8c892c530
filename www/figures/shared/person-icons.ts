// Icons of people. Each keeps its element, so that a change of position is animated.
import { css, html, svg, type TemplateResult } from "lit";
import type { GroupStyle } from "../../results/chart-types.js";

/** Heads differ as the groups' symbols do, so colour is never the only cue. A person is 10 wide and 16 tall. */
const HEADS: Partial<Record<GroupStyle["symbol"], string>> = {
  square: "M2.4 .7h5.2v5.2H2.4z",
  triangle: "M5 .2l3.3 5.7H1.7z",
};
const ROUND_HEAD = "M5 .5a2.8 2.8 0 0 0 0 5.6A2.8 2.8 0 0 0 5 .5";
const BODY = "M.9 15.4v-4.2a3.7 3.7 0 0 1 3.7-3.7h.8a3.7 3.7 0 0 1 3.7 3.7v4.2z";

export const peopleStyles = css`
  svg.people { flex: 1; width: 100%; min-height: 0; overflow: visible; }
  svg.people text { fill: var(--muted); }
  .person { fill: var(--card); stroke: var(--colour); stroke-width: 0.9; transition: transform 0.6s ease-in-out, fill 0.3s; }
  .person.solid { fill: var(--colour); }
  .key { display: flex; flex-wrap: wrap; gap: 0 1.2em; color: var(--muted); font-size: 0.9em; }
  .key svg { height: 1em; margin-right: 0.3em; vertical-align: -0.12em; }
`;

export interface Person {
  x: number;
  y: number;
  style: GroupStyle;
  solid: boolean;
}

export const person = ({ x, y, style, solid }: Person): TemplateResult =>
  svg`<path class="person ${solid ? "solid" : ""}" d="${HEADS[style.symbol] ?? ROUND_HEAD} ${BODY}"
    style="--colour: var(--${style.colour}); transform: translate(${x}px, ${y}px)" />`;

/** Says what solid and outlined people stand for. */
export function peopleLegend(solid: string, outlined: string, note: string): TemplateResult {
  const sample = (isSolid: boolean): TemplateResult =>
    html`<svg viewBox="0 0 10 16" aria-hidden="true">${person({ x: 0, y: 0, style: { colour: "muted", symbol: "circle" }, solid: isSolid })}</svg>`;
  return html`<div class="key"><span>${sample(true)}${solid}</span><span>${sample(false)}${outlined}</span><span>${note}</span></div>`;
}
