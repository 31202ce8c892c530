// Builds the results and links that are shared without rows. It copies only what is allowed, so new data stay private.

import { without } from "../../../api/option-schema.js";
import { isBundled } from "../../../data/examples.js";
import { counted, listed } from "../../../runtime/format-text.js";
import { isSame } from "../../../runtime/same-json.js";
import { callCore } from "../../../runtime/worker-calls.js";
import { seal } from "../../state/encrypted-settings.js";
import { describeSteps } from "../../state/preparation-steps.js";
import { blankProject, type Project, type Tuning } from "../../state/project.js";
import { controlsNamed } from "../../state/setting-labels.js";
import { type Settings, sharesThreshold } from "../../state/settings.js";
import { learningIn } from "../../state/training-settings.js";
import type { Workspace } from "../../state/workspace.js";
import { type Analysis, analysisOf, SAFE_REASONS, savedProject } from "../collect-results.js";
import { AUDIT, allowed, RULE_GAP } from "./allowed-fields.js";
import { type DisclosureContext, shownSettings, usable, withheldOf } from "./allowed-settings.js";
import { plotsOf } from "./coarsen-plots.js";
import { comparisonOf, FAILED, pathsOf, powerOf, testsOf } from "./recompute-results.js";
import { alternativesOf, mitigationResultsOf, modelOf, proxiesOf, shownBasis } from "./retrain-models.js";
import { type Suppressed, suppress } from "./suppression.js";

export interface Disclosed {
  analysis: Analysis;
  project: Project;
}

export interface SharedLink {
  settings: Settings;
  /** Notes on what the link and the files withhold to protect small groups. */
  notes: { link: string | undefined; files: string | undefined };
}

/** A bundled table is published. A course's own may not be. */
export const isPublic = ({ settings: { example } }: Workspace): boolean => example !== undefined && isBundled(example);

/** A project that still waits for its table holds only what its report or link already disclosed. */
const isAsReceived = ({ project, loaded }: Workspace): boolean => project.awaitedBy !== undefined && !loaded.value;

export function complete(workspace: Workspace): Disclosed {
  const analysis = analysisOf(workspace);
  return { analysis, project: savedProject(analysis) };
}

const suppressionNote = (rows: number, minPeople: number): string =>
  `Groups and labels of fewer than ${minPeople} people are withheld. Every result is computed without their ` +
  `${counted(rows, "row")}, so it can differ from what the lab shows.`;

const settingsNote = (names: (keyof Settings)[], minPeople: number): string =>
  `Values of fewer than ${minPeople} people are withheld from ${controlsNamed(names)}. They come back with the same table.`;

const withoutTable = (signal: AbortSignal): DisclosureContext => ({
  table: undefined,
  signal,
  groups: new Map(),
  thresholds: new Map(),
});

async function withSuppressed<T>(
  workspace: Workspace,
  signal: AbortSignal,
  use: (whole: Analysis, suppressed: Suppressed | undefined, shown: Settings) => Promise<T>,
): Promise<T> {
  const whole = analysisOf(workspace);
  const loaded = workspace.loaded.value;
  const apply = (steps: Settings["preparation"]) => workspace.preparing.apply(steps, signal);
  const suppressed = loaded && (await suppress(whole, workspace.requested, loaded, apply, signal));
  const context = suppressed?.context ?? withoutTable(signal);
  let settings = whole.settings;
  if (suppressed?.audited && (suppressed.count > 0 || suppressed.areBandsRounded)) {
    const { threshold, thresholds, bands } = suppressed.settings;
    settings = { ...settings, threshold, thresholds, bands };
  }
  const shown = await shownSettings(settings, context);
  return use(
    whole,
    suppressed,
    sharesThreshold(shown, suppressed?.audited?.report) ? shown : without(shown, "threshold"),
  );
}

/** The settings to save. A rule's thresholds are left out, since the rule recomputes them. */
function choicesOf(analysis: Analysis, settings: Settings): Settings {
  const { chosen } = savedProject({ ...analysis, settings: without(settings, "sealed", "withheld") });
  return chosen.rule ? without(chosen, "threshold", "thresholds") : chosen;
}

/** The `open` parts, plus the `exact` ones encrypted if they differ. */
function sealedWith<P extends Pick<Project, "chosen">>(
  open: P,
  exact: P,
  shown: Settings,
  { loaded: { value: loaded }, joined }: Workspace,
): P {
  if (!loaded || isSame(open, exact)) return open;
  const withheld = withheldOf(shown);
  return {
    ...open,
    chosen: { ...open.chosen, ...(withheld.length > 0 && { withheld }), sealed: seal(exact, loaded, joined) },
  };
}

export async function sharedLink(workspace: Workspace, signal: AbortSignal): Promise<SharedLink> {
  if (isPublic(workspace) || isAsReceived(workspace)) {
    return { settings: workspace.settings, notes: { link: undefined, files: undefined } };
  }
  const minPeople = await callCore("minPeople", [], signal);
  return withSuppressed(workspace, signal, async (whole, suppressed, shown) => {
    const open = { chosen: choicesOf(whole, usable(shown)) };
    const { chosen } = sealedWith(open, { chosen: choicesOf(whole, whole.settings) }, shown, workspace);
    const withheld = withheldOf(shown);
    const link = withheld.length > 0 ? settingsNote(withheld, minPeople) : undefined;
    return {
      settings: chosen,
      notes: { link, files: suppressed?.count ? suppressionNote(suppressed.count, minPeople) : undefined },
    };
  });
}

/** `undefined` unless every group of the earlier table may be named. */
function tuningOf(tuning: Tuning | undefined, suppressed: Suppressed | undefined): Tuning | undefined {
  if (!tuning || !suppressed || suppressed.count > 0) return undefined;
  const { groups, thresholds: rounded } = suppressed.context;
  const { table, fingerprint, selection, accuracy, parity, opportunity, odds, hasHeadlines } = tuning;
  const thresholds: Tuning["thresholds"] = [];
  for (const [name, threshold] of tuning.thresholds) {
    const shown = groups.get(name.toLowerCase());
    if (shown === undefined) return undefined;
    thresholds.push([shown, rounded.get(threshold ?? Number.NaN) ?? null]);
  }
  return { table, fingerprint, thresholds, selection, accuracy, parity, opportunity, odds, hasHeadlines };
}

async function disclose(
  workspace: Workspace,
  whole: Analysis,
  suppressed: Suppressed | undefined,
  shown: Settings,
  signal: AbortSignal,
): Promise<Disclosed> {
  const minPeople = await callCore("minPeople", [], signal);
  const { table, writing } = whole.project;
  const audit = await allowed(suppressed?.audited?.report, AUDIT, signal);
  const tests = suppressed && (await testsOf(whole, suppressed));
  const planned = suppressed && (await powerOf(whole, suppressed));
  const compared = suppressed && (await comparisonOf(whole, suppressed));
  const pathResult = suppressed && (await pathsOf(whole, suppressed, shown.graph));
  const [model, isModelCut] = (suppressed && (await modelOf(whole, suppressed, minPeople))) ?? [];
  const [proxies, areProxiesCut] = (suppressed && (await proxiesOf(whole, suppressed))) ?? [];
  const [remedies, opened] = (suppressed && (await mitigationResultsOf(whole, suppressed, minPeople))) ?? [];
  const [alternatives, isSearchCut] = (suppressed && (await alternativesOf(whole, suppressed))) ?? [];
  const tuning = tuningOf(whole.project.tuning, suppressed);
  const trained = whole.project.model;
  const context = suppressed?.context ?? withoutTable(signal);

  const open = {
    chosen: choicesOf(whole, usable(shown)),
    // A join's notes give lines of the table.
    joins: whole.project.joins.map(({ name, before, on, added }) => ({
      name,
      before,
      on,
      added,
      notes: [] as string[],
    })),
    tuning,
    model: trained && {
      basis: await shownBasis(trained.basis, context),
      ...learningIn(trained),
    },
    proxies,
    remedies,
    alternatives,
  } satisfies Partial<Project>;
  const exact = without(whole.project, "version", "table", "guessed", "shelved", "dropped", "awaitedBy", "writing");
  const parts = sealedWith<Pick<Project, "chosen">>(
    open,
    { ...open, ...exact, chosen: choicesOf(whole, whole.settings) },
    shown,
    workspace,
  );
  const project: Project = { ...blankProject(), table, writing, ...parts };

  const lost = Object.entries({
    "the audit": [whole.audited, audit],
    "the power analysis": [whole.planned, planned],
    "the models compared": [whole.compared, compared],
    "the path effects": [whole.pathResult, pathResult],
    "the trained model": [whole.model, model],
    "the proxies": [whole.project.proxies, proxies],
    "the mitigation results": [whole.project.remedies, remedies],
    "the search for alternatives": [whole.project.alternatives, alternatives],
    "the opened method’s audit": [whole.opened, opened],
    "the thresholds’ results on the earlier table": [whole.project.tuning, tuning],
  }).flatMap(([name, [before, after]]) => (before && !after ? name : []));
  const withheld = [
    suppressed?.count && suppressionNote(suppressed.count, minPeople),
    withheldOf(shown).length > 0 && settingsNote(withheldOf(shown), minPeople),
    (isModelCut || areProxiesCut || isSearchCut) &&
      `A feature or a label that singles out fewer than ${minPeople} people is withheld from the lists of features.`,
    tests?.lacksBands &&
      `A band of fewer than ${minPeople} people is withheld from a test’s table of evidence, and so is any band that would reveal it.`,
    (whole.explained || whole.applied) &&
      "Explanations and the scores of another file are withheld, because they hold people’s own values.",
    lost.length > 0 && `Withheld, because they may describe fewer than ${minPeople} people: ${listed(lost)}.`,
  ].filter((line) => typeof line === "string");

  const ends = Object.entries(whole.unfinished).map(([part, end]) => [
    part,
    end && (SAFE_REASONS.includes(end) ? end : FAILED),
  ]);
  const analysis: Analysis = {
    project,
    credit: whole.credit,
    settings: shown,
    audited: audit && { report: audit, ruleGap: await allowed(suppressed?.audited?.ruleGap, RULE_GAP, signal) },
    pooled: suppressed?.curves,
    tests: tests?.runs ?? [],
    plots: suppressed ? await plotsOf(whole, suppressed) : [],
    planned,
    steps: describeSteps(
      shown.preparation,
      project.joins,
      workspace.preparing.isBehind ? undefined : suppressed?.loaded.outcomes,
    ),
    model,
    whatIf: undefined,
    explained: undefined,
    applied: undefined,
    compared,
    opened,
    pathResult,
    outdated: whole.outdated,
    unfinished: Object.fromEntries(ends),
    disclosure: { minPeople, withheld },
  };
  return { analysis, project };
}

export async function withoutRows(workspace: Workspace, signal: AbortSignal): Promise<Disclosed> {
  if (isPublic(workspace) || isAsReceived(workspace)) return complete(workspace);
  return withSuppressed(workspace, signal, (whole, suppressed, shown) =>
    disclose(workspace, whole, suppressed, shown, signal),
  );
}
