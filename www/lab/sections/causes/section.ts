// Path analysis over a graph that the user draws.
import type { TemplateResult } from "lit";
import { designNote } from "../data/design-controls.js";
import { part } from "../shared-parts.js";
import type { AuditedView } from "../view-context.js";
import { pathTool } from "./graph-editor.js";

export const causesSection = (view: AuditedView): TemplateResult =>
  part("Trace the causes", designNote(view.workspace.settings), pathTool(view));
