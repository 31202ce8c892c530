// What a section is given.
import type { TemplateResult } from "lit";
import type { Preview } from "../../runtime/generated/types.js";
import type { Audited } from "../state/run-audit.js";
import type { Desk } from "../state/session.js";
import type { Workspace } from "../state/workspace.js";
import type { Section } from "./names.js";

export interface View {
  desk: Desk;
  workspace: Workspace;
  linkTo(section: Section, text: string): TemplateResult;
  goTo(section: Section): void;
}

/** For a section that has nothing to show until the table has been audited. */
export interface AuditedView extends View {
  preview: Preview;
  audited: Audited;
}
