// What the sections that train have in common.
import { html, nothing, type TemplateResult } from "lit";
import { progressBar } from "../../ui/controls.js";
import type { AnyJob } from "../../ui/job.js";
import { decisionColumns } from "../../views/decisions.js";
import { quoted } from "../../views/format.js";
import { columnOf, isNumeric } from "../../views/roles.js";
import { failure, onScreen, status } from "../parts.js";
import { downloadTable } from "../prepare/index.js";
import { outdatedSentence } from "../results.js";
import type { AuditedView } from "../sections/view.js";
import type { Remedies } from "../work.js";
import type { Workspace } from "../workspace.js";
import { targetOf } from "./plan.js";
import { type Point, pointHeading, pointOf, pointResults, titleOf } from "./point.js";
import "./workbench.css";

/** Why this table cannot be trained on, if it cannot. */
export function obstacle({ workspace: { settings }, preview }: AuditedView): TemplateResult | undefined {
  const target = targetOf(settings, preview) ?? "";
  if (settings.count !== undefined) {
    return html`<p class="note">Training needs one row for each person, and this table holds counts.</p>`;
  }
  if (!isNumeric(settings, columnOf(preview, target))) return undefined;
  return html`<p class="note">These methods learn a yes or a no, and ${quoted(target)} holds numbers.
    Choose an outcome with labels, or make two of it with “Merge labels”, under “Prepare the table”.</p>`;
}

export const NO_FEATURES = html`<span class="aside">Tick at least one feature.</span>`;

/** Beside the button that starts the job. */
export function progress(job: AnyJob, label: string): unknown {
  if (job.running) return progressBar(label, job.share, () => job.cancel());
  return job.cancelled ? "Cancelled." : nothing;
}

export const outdatedNote = (reason: string | undefined): unknown =>
  reason
    ? html`<p class="note outdated" role="status">${outdatedSentence(reason)} Run it again to bring them up to date.</p>`
    : nothing;

export function pointView({ training: { opened: job }, loaded }: Workspace, { basis, gap: chosen }: Remedies): unknown {
  const point = pointOf(job);
  const save = ({ options, result }: Point): unknown =>
    loaded.value &&
    downloadTable(loaded.value, basis.data, titleOf(options), decisionColumns(result, result.rows.read));
  const results =
    point &&
    html`<div class="stack opened">
      <div class="row heading">
        <h3>${pointHeading(point)}</h3>
        <button @click=${() => save(point)}>Download its predictions</button>
      </div>
      ${pointResults(point, chosen, { wide: onScreen, half: onScreen })}
    </div>`;
  return [job.running || job.cancelled ? status(job, "Training and testing") : nothing, failure(job), results];
}
