import { html } from "lit";
import type { Warning } from "../../generated/types.js";

/** A result's warnings, beside it. */
export const cautions = (warnings: Warning[]): unknown =>
  warnings.length === 0
    ? ""
    : html`<div class="cautions scroller" tabindex="0" role="group" aria-label="Warnings">${warnings.map(({ message }) => html`<p class="note">${message}</p>`)}</div>`;
