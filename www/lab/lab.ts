// The lab's page: its sections and their links, as a view of the open project.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { keysOf } from "../results/metric-names.js";
import { LightElement } from "../ui/light-dom-element.js";
import { dismissNotice } from "../ui/toast.js";
import { linkTo, pushLink, readMark, writeLink, writeMark } from "../ui/url-state.js";
import { skippedNote } from "./sections/data/step-list.js";
import { carriedNote, sideEffectNotes, storageNotices } from "./sections/data/stored-project-notices.js";
import { smallFold } from "./sections/fold.js";
import { LabSession } from "./state/project-navigation.js";
import "./lab.css";
import { auditOptions } from "../results/column-roles.js";
import { invitation, invitedTo, takeOffer } from "./homework/class-invitation.js";
import { tasksPanel } from "./homework/task-panel.js";
import { auditSection } from "./sections/audit/section.js";
import { causesSection } from "./sections/causes/section.js";
import { columnControls, columnsPart, firstFindings, tableLine, tablePart } from "./sections/data/section.js";
import { exploreSection } from "./sections/explore/section.js";
import { historyButtons, listenForHistory } from "./sections/history-controls.js";
import { mitigateSection } from "./sections/mitigate/section.js";
import { questionCard } from "./sections/question-card.js";
import { reportSection } from "./sections/report.js";
import { SECTIONS, type Section, sectionNamed, sectionOf } from "./sections/section-names.js";
import { failure, inputErrorNote, status } from "./sections/shared-widgets.js";
import { testSection } from "./sections/test/section.js";
import { trainSection } from "./sections/train/section.js";
import type { AuditedView, View } from "./sections/view-context.js";
import { overrideNotes } from "./sections/warning-notes.js";
import { askedBy, questionIn } from "./state/analysis-questions.js";
import { toLink } from "./state/settings.js";
import { prepareToLoad } from "./state/table-source.js";

const AUDITED_SECTIONS = {
  audit: auditSection,
  test: testSection,
  train: trainSection,
  remedy: mitigateSection,
  causes: causesSection,
};

export class Lab extends LightElement {
  readonly #session = new LabSession(() => this.requestUpdate());
  #section: Section = "data";
  /** A section that opens while the audit is behind waits for it, and does not show the last one's findings. */
  #hasJustArrived = false;
  /** The settings as of this rendering, which every link to a section holds. */
  #linkState = new URLSearchParams();

  constructor() {
    super();
    listenForHistory(this, this.#session.workspace);
    // The whole window takes a file, since the lab may fill only a part of it.
    const takeFile = (event: DragEvent): void => {
      if (this.hidden || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      this.classList.toggle("dropping", event.type === "dragover");
      const [file] = event.type === "drop" ? event.dataTransfer.files : [];
      if (!file) return;
      this.#goTo("data");
      this.#session.openFile(file);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, takeFile, { capture: true });
  }

  /** A bare link leaves the lab as it was. */
  open(name: string | undefined, given: URLSearchParams): void {
    const link = takeOffer(this.#session, given);
    const mark = readMark();
    const isBare = link.size === 0 && mark === undefined;
    this.#section = sectionNamed(name) ?? (isBare ? this.#section : sectionOf(link));
    this.#session.workspace.rejectInput(undefined);
    this.#session.follow(link, mark);
    if (mark === undefined) scrollTo(0, 0);
    this.requestUpdate();
  }

  #linkOf(section: Section, state = this.#linkState): [path: string, state: URLSearchParams] {
    return [section === "data" && state.size === 0 ? "lab" : `lab/${section}`, state];
  }

  #goTo(section: Section): void {
    if (section === this.#section) return;
    this.#section = section;
    this.#hasJustArrived = true;
    this.#session.workspace.rejectInput(undefined);
    pushLink(...this.#linkOf(section, toLink(this.#session.workspace.settings)));
    dismissNotice();
    scrollTo(0, 0);
    this.requestUpdate();
  }

  #link(section: Section, text: string, className?: string): TemplateResult {
    const onClick = (event: MouseEvent): void => {
      if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      this.#goTo(section);
      // A link within a section goes with it, and would leave the keyboard nowhere.
      this.querySelector<HTMLElement>(`.sections [data-section=${section}]`)?.focus();
    };
    const isCurrent = section === this.#section;
    return html`<a class=${className ?? nothing} href=${linkTo(...this.#linkOf(section))} data-section=${section}
      aria-current=${isCurrent ? "page" : nothing} @click=${onClick}>${text}</a>`;
  }

  /** Unpacking the core holds up the page, so it waits until that has been drawn. */
  override firstUpdated(): void {
    requestAnimationFrame(() => setTimeout(prepareToLoad));
  }

  override willUpdate(): void {
    this.#linkState = toLink(this.#session.workspace.settings);
  }

  override updated(): void {
    const { isOpening, isBusy, id } = this.#session;
    this.setAttribute("aria-busy", String(isBusy));
    if (this.hidden || isOpening || invitedTo(this.#session)) return;
    writeMark(id);
    writeLink(...this.#linkOf(this.#section));
  }

  /** Which table is open. Beside the audit, its columns' roles unfold from here. */
  #context({ workspace }: View): unknown {
    const loaded = workspace.loaded.value;
    if (!loaded) return nothing;
    if (this.#section !== "audit") return tableLine(loaded);
    const { credit } = loaded.source;
    const controls = [
      columnControls(workspace, loaded.preview),
      credit ? html`<p class="aside">${credit}</p>` : nothing,
    ];
    return html`<div class="with-fold">${tableLine(loaded)} ${smallFold("Columns, threshold and reference", controls)}</div>
      ${inputErrorNote(workspace)}`;
  }

  /** With only a population, there is an audit and nothing more. */
  #lacksRoles({ workspace: { settings } }: View): boolean {
    return this.#section !== "audit" && (settings.prediction ?? settings.outcome) === undefined;
  }

  /** Why the section cannot show its audit yet. */
  #blockedNote(view: View): unknown {
    const { session, workspace, linkTo } = view;
    const { loaded, preparing, analyses, settings } = workspace;
    const toData = (text: string): TemplateResult => html`<p>${text} ${linkTo("data", "Go to Data")}</p>`;
    if (session.isOpening) return nothing;
    if (loaded.running) return status(loaded, "Reading");
    if (!loaded.value) return [failure(loaded), toData("The table was not read.")];
    if (preparing.isBehind) return [failure(preparing.job), status(preparing.job, "Preparing")];
    if (!auditOptions(settings) || this.#lacksRoles(view))
      return toData("This section needs a group, and a prediction or an outcome.");
    const question = questionIn(askedBy(analyses.audited), settings);
    if (question) return questionCard(question, workspace);
    if (analyses.audited.error) return [failure(analyses.audited), toData("The columns could not be audited.")];
    return status(analyses.audited, "Counting");
  }

  #content(view: View): unknown {
    const { loaded, analyses } = view.workspace;
    const preview = loaded.value?.preview;
    const audited: AuditedView | undefined = preview &&
      analyses.current && { ...view, preview, audited: analyses.current };
    const { source, project } = view.workspace;
    // A link brings no work of its own, so its report would be a blank form.
    if (this.#section === "report" && (source || project.awaitedBy !== "link")) return reportSection(view);
    // Without a table every section asks for one, so that a link's section opens as soon as it comes.
    if (this.#section === "data" || (!source && !view.session.isOpening)) {
      return [tablePart(view), preview && columnsPart(view, preview), audited && firstFindings(audited)];
    }
    if (this.#section === "explore" && preview && !view.workspace.preparing.isBehind)
      return exploreSection(view, preview);
    this.#hasJustArrived &&= loaded.running || view.workspace.preparing.isBehind || analyses.audited.running;
    if (
      !audited ||
      this.#hasJustArrived ||
      this.#section === "report" ||
      this.#section === "explore" ||
      this.#lacksRoles(view)
    )
      return html`<section class="results">${this.#blockedNote(view)}</section>`;
    // The audit has these among its findings.
    const overrides = this.#section === "audit" ? [] : overrideNotes(view.workspace.settings, view.workspace);
    return [
      overrides.length > 0 ? html`<div class="stack context">${overrides}</div>` : nothing,
      AUDITED_SECTIONS[this.#section](audited),
    ];
  }

  override render(): TemplateResult {
    const session = this.#session;
    const invited = invitedTo(session);
    if (invited) return invitation(session, invited, () => this.#goTo("audit"));
    const { workspace } = session;
    const view: View = {
      session,
      workspace,
      linkTo: (section, text) => this.#link(section, text),
      goTo: (section) => this.#goTo(section),
    };
    const sections = keysOf(SECTIONS);
    // Explore is a detour from the common path.
    const later = sections.slice(sections.indexOf(this.#section) + 1);
    const next = workspace.analyses.current && later.find((section) => section !== "explore");
    return html`
      <header>
        <h1>The lab</h1>
        <p class="lede">Audit a model’s predictions for gaps between groups. Your table never leaves this device.</p>
      </header>
      ${tasksPanel(session)}
      <div class="section-bar">
        <nav class="sections" aria-label="Sections of the lab">${sections.map((section) => this.#link(section, SECTIONS[section]))}</nav>
        ${historyButtons(workspace)}
      </div>
      <div class="stack context">
        ${storageNotices(session)} ${this.#section === "data" ? nothing : [carriedNote(workspace), this.#context(view), skippedNote(view, false), sideEffectNotes(workspace)]}
      </div>
      ${keyed(this.#section, this.#content(view))}
      ${next ? html`<p class="onward">${this.#link(next, `Next: ${SECTIONS[next]}`, "button")}</p>` : nothing}
    `;
  }
}

customElements.define("evenhand-lab", Lab);
