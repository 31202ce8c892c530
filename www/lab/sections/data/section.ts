// The table, its columns, and the first findings, so that one paste is enough.

import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { count, counted, quoted } from "../../../results/format-text.js";
import { auditOptions, isScore } from "../../../results/roles.js";
import type { Preview, Warning } from "../../../runtime/generated/types.js";
import { errorNote, progressBar } from "../../../ui/controls.js";
import type { Loaded } from "../../state/table-source.js";
import { leadingTest } from "../../state/test-runs.js";
import type { Workspace } from "../../state/workspace.js";
import { adviceFor } from "../audit/criterion-guide.js";
import { summary, testCards, warningNotes } from "../result-cards.js";
import { failure, onScreen, part, refusalNote, status } from "../shared-parts.js";
import type { AuditedView, View } from "../view-context.js";
import { designFields } from "./design-controls.js";
import { readingFields } from "./parsing-controls.js";
import { decisionFields, roleFields } from "./role-controls.js";
import { preparation } from "./step-list.js";
import { carriedNote, earlierWork, keepingNote } from "./stored-work-notes.js";
import { intake } from "./table-input.js";
import { previewTable } from "./table-preview.js";

function awaitedNote({ work: { table, awaitedBy }, source }: Workspace): unknown {
  if (source) return nothing;
  if (awaitedBy === "link") {
    return html`<p class="note">The link’s settings are ready. It holds no data, so add the table that they were made for.</p>`;
  }
  if (!awaitedBy && !table) return nothing;
  const wanted = table ? `${quoted(table.name)}, of ${counted(table.rows, "row")}` : "the table that it was made from";
  return html`<p class="note">Your work is open, but its rows were not saved with it. Add ${wanted}, and its results come back.</p>`;
}

/** What is amiss with the table as a whole, and the ways to read it otherwise. */
function reading({ loaded, study: { audited }, settings, reread, source }: Workspace): unknown[] {
  const warnings = loaded.value?.preview.warnings ?? [];
  // The findings repeat every warning, and an error those that it follows from.
  const isRepeated = ({ message, option }: Warning): boolean =>
    audited.error?.includes(message) || (audited.value !== undefined && option !== "header");
  return [
    warningNotes(warnings.filter((warning) => !isRepeated(warning))),
    readingFields(
      settings,
      loaded.error !== undefined,
      /\.xls[xm]$/i.test(source?.name ?? ""),
      [...warnings, audited.fault ?? {}],
      reread,
    ),
  ];
}

export function tableLine({ source, preview }: Loaded, credit = ""): TemplateResult {
  const kept = preview.left.length > 0 ? ` (${count(preview.left.at(-1))} kept)` : "";
  const size = `${counted(preview.rows, "row")}${kept}, ${counted(preview.columns.length, "column")}`;
  return html`<p class="aside" role="status"><b>${source.name}</b>: ${size}. ${credit}</p>`;
}

export function tablePart({ desk, workspace }: View): TemplateResult {
  const { loaded } = workspace;
  return part(
    "Your table",
    awaitedNote(workspace),
    intake(desk),
    loaded.running
      ? html`<div class="row">Reading ${progressBar("Reading", undefined, () => loaded.cancel())}</div>`
      : nothing,
    errorNote(desk.failure),
    failure(loaded),
    loaded.value && tableLine(loaded.value, loaded.value.source.credit),
    carriedNote(workspace),
    reading(workspace),
    earlierWork(desk),
    keepingNote(desk),
  );
}

export function columnControls(workspace: Workspace, preview: Preview): unknown[] {
  const { settings, study, change } = workspace;
  const tested = study.testRuns.flatMap(({ result }) => result?.warnings ?? []);
  const pointers = [study.audited.fault ?? {}, ...(study.current?.report.warnings ?? []), ...tested];
  return [
    roleFields(workspace, preview),
    designFields(preview, settings, pointers, change, isScore(settings, preview) ? decisionFields(workspace) : []),
    refusalNote(workspace),
  ];
}

export function columnsPart({ workspace }: View, preview: Preview): TemplateResult {
  const { settings, study, work, change } = workspace;
  const isComplete = auditOptions(settings) !== undefined;
  return part(
    "Check the columns",
    workspace.loaded.value && preparation(workspace, workspace.loaded.value),
    guard([preview, work.chosen], () => previewTable(preview, settings, change)),
    columnControls(workspace, preview),
    isComplete ? failure(study.audited) : html`<p class="note">Choose a group, and a prediction or an outcome.</p>`,
    isComplete && !study.current && !study.audited.error ? status(study.audited, "Counting") : nothing,
  );
}

export function findingsOf({ workspace, audited: { report } }: AuditedView): unknown {
  const chosen = adviceFor(workspace.settings)?.criterion;
  return guard([report, chosen], () => summary(report, chosen, workspace.settings.direction));
}

export function firstTestPart({ workspace: { study }, audited, linkTo }: AuditedView): TemplateResult {
  const runs = study.testRuns;
  const test = leadingTest(runs);
  const more = runs.length > 1 ? `All ${runs.length} tests, and their settings` : "The test’s settings";
  return part(
    "Is the gap real?",
    failure(study.tests),
    testCards(test ? [test] : [], audited.report, onScreen),
    html`<div class="row between">${linkTo("test", more)} ${status(study.tests, "Shuffling")}</div>`,
  );
}

export const firstFindings = (view: AuditedView): unknown[] => [
  part("Findings", findingsOf(view)),
  firstTestPart(view),
];
