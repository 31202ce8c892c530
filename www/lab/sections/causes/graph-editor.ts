// The lab's tool for drawing a causal graph over a table's columns.
import { html, LitElement, nothing, type TemplateResult, unsafeCSS } from "lit";
import { live } from "lit/directives/live.js";
import { quoted } from "../../../results/format-text.js";
import { causalGraph, graphStyles } from "../../../ui/causal-graph.js";
import { asOptions, errorNote, selectField } from "../../../ui/controls.js";
import type { Job } from "../../../ui/job.js";
import { theme } from "../../../ui/theme-styles.js";
import type { PathResult } from "../../state/analysis-jobs.js";
import * as draw from "../../state/causal-graph.js";
import { failure, status } from "../shared-parts.js";
import type { AuditedView } from "../view-context.js";
import layout from "./graph-editor.css?inline";
import { graphOf, saveGraph, weightsOf } from "./graph-image.js";
import { effectsView } from "./path-effects.js";

class GraphEditor extends LitElement {
  static override properties = { view: { attribute: false }, tail: { state: true } };
  static override styles = [theme, graphStyles, unsafeCSS(layout)];

  declare view: AuditedView;
  /** The column from which an arrow is being drawn. */
  declare tail: string | undefined;

  get #fit(): Job<PathResult> {
    return this.view.workspace.analyses.paths;
  }

  #setDrawing(drawing: draw.Drawing | undefined): void {
    this.tail = undefined;
    this.view.workspace.change({ graph: drawing && JSON.stringify(drawing) });
  }

  #menus(drawing: draw.Drawing): TemplateResult {
    const { preview, workspace } = this.view;
    const columns = draw.columnsOf(drawing);
    const unused = preview.columns
      .map(({ name }) => name)
      .filter((name) => !columns.includes(name) && name !== workspace.settings.count);
    const menu = (label: string, options: [string, string][], chosen: string, edit: (name: string) => draw.Drawing) =>
      selectField(label, options, chosen, (name) => this.#setDrawing(edit(name)));
    const offer = unused.length > 0 ? "Choose…" : "None is left";
    const prompt = columns.length === draw.MAX_COLUMNS ? "The graph is full" : offer;
    const contrast = this.#fit.value?.report.contrast;
    return html`<div class="fields">
      ${menu("Add a column", [["", prompt], ...asOptions(columns.length < draw.MAX_COLUMNS ? unused : [])], "", (name) => ({ ...drawing, others: [...drawing.others, name] }))}
      ${menu("Effect of", asOptions(columns), drawing.source, (name) => draw.withRole(drawing, "source", name))}
      ${menu("Effect on", asOptions(columns), drawing.target, (name) => draw.withRole(drawing, "target", name))}
      ${contrast && menu("Changed from", asOptions(contrast.labels), contrast.reference, (reference) => ({ ...drawing, reference }))}
      ${contrast && menu("Changed to", asOptions(contrast.labels.filter((label) => label !== contrast.reference)), contrast.compared, (compared) => ({ ...drawing, compared }))}
    </div>`;
  }

  #graph(drawing: draw.Drawing): TemplateResult {
    const columns = draw.columnsOf(drawing);
    const graph = graphOf(drawing, this.#fit.value);
    const onNode = (at: number): void => {
      const name = columns[at] as string;
      if (this.tail === undefined || this.tail === name) this.tail = this.tail === name ? undefined : name;
      else this.#setDrawing(draw.withArrow(drawing, this.tail, name));
    };
    const tail = columns.includes(this.tail ?? "") ? this.tail : undefined;
    return causalGraph({
      ...graph,
      title:
        tail === undefined
          ? "To draw an arrow, press a cause and then its effect"
          : `Now press what ${quoted(tail)} causes`,
      nodes: graph.nodes.map((node) => (node.name === tail ? { ...node, kind: "chosen" } : node)),
      onNode,
      onArrow: (at) => this.#setDrawing(draw.withUnfairToggled(drawing, at)),
    });
  }

  #parts(drawing: draw.Drawing): TemplateResult {
    const weights = weightsOf(drawing, this.#fit.value);
    const save = (format: "svg" | "png") => () =>
      saveGraph(this.renderRoot.querySelector("svg") as SVGSVGElement, format);
    const arrow = ([from, to, unfair]: draw.Drawing["arrows"][number], at: number) => html`<li>
      <span>${from} → ${to}</span>
      <small class="aside">${weights[at]}</small>
      <label><input type="checkbox" aria-label="${from} → ${to} is unfair" .checked=${live(unfair)}
        @change=${() => this.#setDrawing(draw.withUnfairToggled(drawing, at))} /> unfair</label>
      <button class="quiet" aria-label="Remove ${from} → ${to}" @click=${() => this.#setDrawing(draw.withArrow(drawing, from, to))}>Remove</button>
    </li>`;
    return html`<ul aria-label="Arrows">${drawing.arrows.map(arrow)}</ul>
      <div class="row">
        ${drawing.others.map((name) => html`<button @click=${() => this.#setDrawing(draw.withoutColumn(drawing, name))}>Remove ${quoted(name)}</button>`)}
        <button @click=${() => this.#setDrawing(undefined)}>Clear the graph</button>
        <span><button class="quiet" aria-label="Save the graph as SVG" @click=${save("svg")}>SVG</button>
        <button class="quiet" aria-label="Save the graph as PNG" @click=${save("png")}>PNG</button></span>
      </div>`;
  }

  override render(): TemplateResult {
    const { workspace, preview } = this.view;
    const { settings } = workspace;
    const drawing = draw.readDrawing(settings.graph ?? "");
    const lead = html`<p>Draw a causal graph: an arrow from each cause to its effect. No arrow means that you assume no effect.
      Mark the arrows that you consider unfair, and path analysis splits the total effect among the paths.</p>`;
    if (!drawing) {
      const first = draw.firstDrawing(settings, preview);
      return html`<div class="tool">${lead}
        ${errorNote(settings.graph === undefined ? undefined : "The graph in this link is damaged. Draw it again.")}
        <div><button class="primary" ?disabled=${!first} @click=${() => this.#setDrawing(first)}>Draw a graph</button></div>
      </div>`;
    }
    const { value: fit, cancelled } = this.#fit;
    return html`<div class="tool">${lead}${this.#menus(drawing)}
      <div class="sides">
        <div class="side ${draw.isCrowded(drawing) ? "crowded" : ""}">${this.#graph(drawing)}${this.#parts(drawing)}</div>
        <div class="side">
          ${failure(this.#fit)} ${fit && !cancelled ? effectsView(draw.columnsOf(fit.drawing), fit.report) : nothing}
          ${status(this.#fit, "Fitting")}
        </div>
      </div>
    </div>`;
  }
}

customElements.define("lab-paths", GraphEditor);

export const graphEditor = (view: AuditedView): TemplateResult => html`<lab-paths .view=${view}></lab-paths>`;
