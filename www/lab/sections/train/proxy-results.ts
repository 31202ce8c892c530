// How well the other features predict the group.
import { html, type TemplateResult } from "lit";
import { fixed } from "../../../results/format-text.js";
import { proxyChart } from "../../../results/mitigation-charts.js";
import type { FoundProxies } from "../../state/project.js";
import { byRows, type ChartRenderer, warningNotes } from "../result-cards.js";

export function proxyResults(proxies: FoundProxies, renderChart: ChartRenderer): TemplateResult {
  if (proxies.features.length === 0 || proxies.auc === null) {
    return html`<p class="note">Finding proxies needs two groups, and a feature other than the group.</p>`;
  }
  return html`
    ${warningNotes(proxies.warnings)}
    <p>Together, the other features predict the group with an AUC of <b>${fixed(proxies.auc)}</b>.
      An AUC of 0.5 is no better than a guess, and 1 is a perfect prediction.</p>
    ${byRows(proxyChart(proxies, "the group"), renderChart)}
  `;
}
