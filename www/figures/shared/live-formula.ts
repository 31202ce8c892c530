// A typeset formula with a figure's live numbers inside. The TeX is set at build time, by scripts/plugins/typeset-formulas.js.
import ams from "katex/dist/fonts/KaTeX_AMS-Regular.woff2?url";
import caligraphic from "katex/dist/fonts/KaTeX_Caligraphic-Regular.woff2?url";
import bold from "katex/dist/fonts/KaTeX_Main-Bold.woff2?url";
import regular from "katex/dist/fonts/KaTeX_Main-Regular.woff2?url";
import italic from "katex/dist/fonts/KaTeX_Math-Italic.woff2?url";
import size1 from "katex/dist/fonts/KaTeX_Size1-Regular.woff2?url";
import size2 from "katex/dist/fonts/KaTeX_Size2-Regular.woff2?url";
import size3 from "katex/dist/fonts/KaTeX_Size3-Regular.woff2?url";
import size4 from "katex/dist/fonts/KaTeX_Size4-Regular.woff2?url";
import katexCss from "katex/dist/katex.min.css?raw";
import { type CSSResultGroup, css, html, type TemplateResult, unsafeCSS } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";

const FONTS: [family: string, url: string, descriptors?: FontFaceDescriptors][] = [
  ["KaTeX_Main", regular],
  ["KaTeX_Main", bold, { weight: "bold" }],
  ["KaTeX_Math", italic, { style: "italic" }],
  ["KaTeX_AMS", ams],
  ["KaTeX_Caligraphic", caligraphic],
  ["KaTeX_Size1", size1],
  ["KaTeX_Size2", size2],
  ["KaTeX_Size3", size3],
  ["KaTeX_Size4", size4],
];
// A shadow root cannot declare a font. Each is fetched only when a formula uses it.
for (const [family, url, descriptors] of FONTS) document.fonts.add(new FontFace(family, `url("${url}")`, descriptors));

/** A figure that uses `tex` lists these among its styles. */
export const formulaStyles: CSSResultGroup = [
  unsafeCSS(katexCss.replace(/@font-face\{.*?\}/g, "")),
  css`
    .katex { font-size: 1.05em; }
    .katex-html > * { margin-block: 0.12em; }
    .live { color: var(--accent); }
    .formula { display: flex; flex-wrap: wrap; align-items: center; justify-content: center; gap: 0.15em 1.6em; }
    .formula > small { flex-basis: 100%; color: var(--muted); font-size: 0.85em; }
  `,
];

const escaped = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/**
 * A tag for TeX, as in `\frac{${part}}{${whole}}`. A value is shown as plain text, and is never read as TeX.
 * On a narrow screen the formula breaks after a relation or operator that is in no braces.
 */
export function tex([markup = ""]: TemplateStringsArray, ...values: (string | number)[]): TemplateResult {
  return html`${unsafeHTML(markup.replace(/@(\d+)@/g, (_, at) => escaped(String(values[at]))))}`;
}

/** Formulas in a box, side by side where there is room, over a line that explains their symbols. */
export const formula = (formulas: unknown, symbols?: unknown): TemplateResult =>
  html`<p class="formula">${formulas}${symbols ? html`<small>${symbols}</small>` : ""}</p>`;
