// Pieces of the screen that every section uses.
import { html, nothing, type TemplateResult } from "lit";
import { errorNote, failureNote, progressBar } from "../../ui/controls.js";
import type { AnyJob } from "../../ui/job.js";
import { plot } from "../../ui/plot.js";
import { errorOf } from "../state/control-names.js";
import type { Workspace } from "../state/workspace.js";
import type { Picture } from "./result-cards.js";

export const onScreen: Picture = (chart) => plot(chart);

export const part = (title: string, ...content: unknown[]): TemplateResult =>
  html`<section class="results"><h2>${title}</h2>${content}</section>`;

export const failure = (job: AnyJob): unknown => failureNote({ error: errorOf(job), retry: job.retry });

export const refusalNote = ({ refusal }: Workspace): unknown => errorNote(refusal);

/** The progress of a job that runs unasked, and a way to start it again once it is cancelled. */
export function status(job: AnyJob, label: string): TemplateResult {
  const again = job.cancelled ? html`Cancelled. <button @click=${() => job.forget()}>Run again</button>` : nothing;
  return html`<div class="status row">${job.running ? html`${label} ${progressBar(label, job.share, () => job.cancel())}` : again}</div>`;
}
