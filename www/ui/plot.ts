// One chart on a canvas, with its table view and its exports. It is a part of figures, not one itself.
import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from "lit";
import { type Chart, tableOf } from "../results/chart-types.js";
import type { PlotArea, Span } from "../runtime/generated/page.js";
import { download, slug } from "./download.js";
import { paint, type Surface } from "./draw-chart.js";
import { followPointer, type Phase } from "./pointer-drag.js";
import { dataTable } from "./tables.js";
import { theme } from "./theme-styles.js";

/** A pointer on the plot: in data units, and as a share of the way along each axis. */
export interface PlotPointer {
  phase: Phase;
  x: number;
  y: number;
  across: number;
  up: number;
}

const plots = new Set<Plot>();
const drawPlots = (): void => plots.forEach((plot) => void plot.draw());
export const redrawPlots = (): void => void requestAnimationFrame(drawPlots);

/** Everything that changes a plot's pixels without changing its size: theme, font, zoom, screen, a deck's scale. */
function watchDisplay(): void {
  const watchDensity = (): void =>
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener(
      "change",
      () => [redrawPlots(), watchDensity()],
      { once: true },
    );
  watchDensity();
  addEventListener("resize", redrawPlots);
  // No frame comes between this and the printing.
  addEventListener("beforeprint", drawPlots);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redrawPlots);
  document.fonts.addEventListener("loadingdone", redrawPlots);
  new MutationObserver(redrawPlots).observe(document.documentElement, { attributes: true });
}

export class Plot extends LitElement {
  static override properties = {
    chart: { attribute: false },
    onPointer: { attribute: false },
    tableAt: { attribute: false },
  };
  static override styles = [
    theme,
    css`
      :host {
        display: flex;
        flex-direction: column;
        min-width: 0;
        min-height: var(--plot-height, 19em);
        padding: 0.3em 0.45em 0.35em;
        border: 1px solid var(--line);
        border-radius: 0.5em;
        background: var(--card);
      }
      header { display: flex; align-items: start; font-size: 0.9em; line-height: 24px; }
      header b { flex: 1; min-width: 0; padding-left: 0.25em; font-weight: 600; overflow-wrap: anywhere; }
      header button { display: var(--plot-buttons, inline-flex); font-size: max(0.75em, 12px); }
      .surface { position: relative; flex: 1; font-size: 0.85em; }
      canvas, .scroller { position: absolute; inset: 0; width: 100%; height: 100%; }
      .grippable { cursor: grab; touch-action: pan-y pinch-zoom; }
      @media print { header button { display: none; } }
    `,
  ];

  declare chart: Chart;
  declare onPointer: ((pointer: PlotPointer) => void) | undefined;
  /** How far its table is scrolled, or null while it shows its picture. */
  declare tableAt: number | null;
  #area: PlotArea | undefined;
  /** The size at which it was last drawn. An observer also reports the size that an element starts with. */
  #drawnAt = "";
  #resizes = new ResizeObserver(() => this.#size !== this.#drawnAt && this.draw());

  constructor() {
    super();
    this.tableAt = null;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    plots.add(this);
    this.#resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    plots.delete(this);
    this.#drawnAt = "";
    this.#resizes.disconnect();
  }

  #surface(): Surface {
    const box = this.renderRoot.querySelector(".surface") as HTMLElement;
    const probe = this.renderRoot.querySelector(".probe") as HTMLElement;
    return {
      width: box.offsetWidth,
      height: box.offsetHeight,
      fontSize: Number.parseFloat(getComputedStyle(box).fontSize),
      probe,
    };
  }

  get #size(): string {
    const canvas = this.renderRoot.querySelector("canvas");
    return `${canvas?.offsetWidth} ${canvas?.offsetHeight} ${canvas?.getBoundingClientRect().width}`;
  }

  draw(): void {
    this.#drawnAt = this.#size;
    const canvas = this.renderRoot.querySelector("canvas");
    if (!canvas?.offsetWidth || !canvas.offsetHeight) return;
    const density = (devicePixelRatio * canvas.getBoundingClientRect().width) / canvas.offsetWidth;
    // plotters draws on whole pixels, which makes curves ragged on a coarse screen unless it has twice as many.
    this.#area = paint(canvas, this.chart, this.#surface(), density < 1.5 ? 2 * density : density);
  }

  #reportPointer(phase: Phase, event: MouseEvent): void {
    const canvas = this.renderRoot.querySelector("canvas");
    if (!canvas || !this.onPointer || !this.#area) return;
    const box = canvas.getBoundingClientRect();
    const scale = canvas.offsetWidth / box.width;
    const share = ({ start, end }: Span, pixel: number): number =>
      Math.min(1, Math.max(0, (pixel * scale - start) / (end - start)));
    const { x, y } = this.#area;
    const across = share(x, event.clientX - box.left);
    const up = share(y, event.clientY - box.top);
    this.onPointer({ phase, across, up, x: x.min + across * (x.max - x.min), y: y.min + up * (y.max - y.min) });
  }

  async #save(format: "svg" | "png"): Promise<void> {
    const { pngFile, svgFile } = await import("./export-image.js");
    const image = await (format === "png" ? pngFile : svgFile)(this.chart, this.#surface());
    download(`${slug(this.chart.title)}.${format}`, image);
  }

  #showTable(at: number | null): void {
    this.tableAt = at;
    this.dispatchEvent(new Event("evenhand-table", { bubbles: true, composed: true }));
  }

  #isScrolledTo(scroller: Element): boolean {
    return Math.abs(scroller.scrollTop - (this.tableAt ?? 0)) < 2;
  }

  override render(): TemplateResult {
    const { title, summary } = this.chart;
    const showsTable = this.tableAt !== null;
    const grab = (event: PointerEvent): void => {
      if (this.onPointer) followPointer(event, (phase, at) => this.#reportPointer(phase, at));
    };
    const onScroll = {
      capture: true,
      handleEvent: ({ target }: Event): void => {
        const scroller = target as Element;
        if (showsTable && !this.#isScrolledTo(scroller)) this.#showTable(scroller.scrollTop);
      },
    };
    const canvasView = html`<canvas role="img" aria-label="${title}. ${summary}"
      class=${this.onPointer ? "grippable" : nothing} @pointerdown=${grab}></canvas>`;
    return html`
      <header>
        <b>${title}</b>
        <button class="quiet" aria-pressed=${showsTable} @click=${() => this.#showTable(showsTable ? null : 0)}>Table</button>
        <button class="quiet" aria-label="Save as SVG" @click=${() => this.#save("svg")}>SVG</button>
        <button class="quiet" aria-label="Save as PNG" @click=${() => this.#save("png")}>PNG</button>
      </header>
      <div class="surface" @scroll=${onScroll}>${showsTable ? dataTable(tableOf(this.chart)) : canvasView}</div>
      <span class="probe" hidden></span>
    `;
  }

  override updated(changed: PropertyValues): void {
    const scroller = this.renderRoot.querySelector(".scroller");
    if (scroller && changed.has("tableAt") && !this.#isScrolledTo(scroller)) scroller.scrollTop = this.tableAt ?? 0;
    this.draw();
  }
}

if (!customElements.get("evenhand-plot")) {
  customElements.define("evenhand-plot", Plot);
  watchDisplay();
}

export const plot = (chart: Chart, onPointer?: (pointer: PlotPointer) => void): TemplateResult =>
  html`<evenhand-plot .chart=${chart} .onPointer=${onPointer}></evenhand-plot>`;
