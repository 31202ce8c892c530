// The context that each section renders from.
import type { TemplateResult } from "lit";
import type { Preview } from "../../runtime/generated/types.js";
import type { LabSession } from "../state/project-navigation.js";
import type { AuditResult } from "../state/run-audit.js";
import type { Workspace } from "../state/workspace.js";
import type { Section } from "./section-names.js";

export interface View {
  session: LabSession;
  workspace: Workspace;
  linkTo(section: Section, text: string): TemplateResult;
  goTo(section: Section): void;
}

/** For a section that has nothing to show until the table has been audited. */
export interface AuditedView extends View {
  preview: Preview;
  audited: AuditResult;
}
