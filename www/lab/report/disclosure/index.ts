// What others get when the rows stay behind. It is built up from what the core lets through, never cut down from the whole.
import { without } from "../../../api/declaration.js";
import { isBundled } from "../../../data/examples.js";
import { counted, listed } from "../../../results/format-text.js";
import { callCore } from "../../../runtime/worker-calls.js";
import { stepsOf } from "../../state/preparation-steps.js";
import { blankWork, type Tuning, type Work } from "../../state/project.js";
import { seal } from "../../state/sealed-settings.js";
import { type Settings, sharesThreshold } from "../../state/settings.js";
import type { Loaded } from "../../state/table-source.js";
import type { Workspace } from "../../state/workspace.js";
import { type Analysis, analysisOf, PLAIN_ENDS, savedWork } from "../analysis.js";
import { AUDIT, allowed } from "./allowed-fields.js";
import { controlsNamed, type Judge, shownSettings, usable, withheldOf } from "./allowed-settings.js";
import { comparisonOf, FAILED, pathsOf, powerOf, testsOf } from "./results.js";
import { type Suppressed, suppress } from "./suppression.js";
import { modelOf, proxiesOf, remediesOf, shownBasis } from "./training.js";

export interface Disclosed {
  analysis: Analysis;
  work: Work;
}

export interface SharedLink {
  settings: Settings;
  /** What the link, and then the files, leave out for being of too few people. */
  notes: { link: string | undefined; files: string | undefined };
}

/** A bundled table is published. A course's own may not be. */
export const isPublic = ({ settings: { example } }: Workspace): boolean => example !== undefined && isBundled(example);

/** Work that still waits for its table holds only what its report or link had given away. */
const isAsReceived = ({ work, loaded }: Workspace): boolean => work.awaitedBy !== undefined && !loaded.value;

export function complete(workspace: Workspace): Disclosed {
  const analysis = analysisOf(workspace);
  return { analysis, work: savedWork(analysis) };
}

const suppressionNote = (rows: number, minPeople: number): string =>
  `Groups and labels of fewer than ${minPeople} people are withheld. Every result is worked out without their ` +
  `${counted(rows, "row")}, so it can differ from what the lab shows.`;

const settingsNote = (names: (keyof Settings)[], minPeople: number): string =>
  `Labels of fewer than ${minPeople} people are withheld from ${controlsNamed(names)}. They come back with the same table.`;

const withoutTable = (signal: AbortSignal): Judge => ({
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
  const suppressed = loaded && (await suppress(whole, workspace.asked, loaded, signal));
  try {
    const judge = suppressed?.judge ?? withoutTable(signal);
    let settings = whole.settings;
    if (suppressed?.audited && (suppressed.count > 0 || suppressed.areBandsRounded)) {
      const { threshold, thresholds, bands } = suppressed.settings;
      settings = { ...settings, threshold, thresholds, bands };
    }
    const shown = await shownSettings(settings, judge);
    return await use(
      whole,
      suppressed,
      sharesThreshold(shown, suppressed?.audited?.report) ? shown : without(shown, "threshold"),
    );
  } finally {
    if (suppressed && suppressed.table !== loaded?.table) suppressed.table.dispose();
  }
}

/** As they are saved. A rule's thresholds are not, since the rule gives them again. */
function choicesOf(analysis: Analysis, settings: Settings): Settings {
  const { chosen } = savedWork({ ...analysis, settings: without(settings, "sealed", "withheld") });
  return chosen.rule ? without(chosen, "threshold", "thresholds") : chosen;
}

/** The `open` parts, and with them the `exact` ones under seal if they say more. */
function sealedWith<P extends Pick<Work, "chosen">>(open: P, exact: P, shown: Settings, loaded: Loaded | undefined): P {
  if (!loaded || JSON.stringify(open) === JSON.stringify(exact)) return open;
  const withheld = withheldOf(shown);
  return { ...open, chosen: { ...open.chosen, ...(withheld.length > 0 && { withheld }), sealed: seal(exact, loaded) } };
}

export async function sharedLink(workspace: Workspace, signal: AbortSignal): Promise<SharedLink> {
  if (isPublic(workspace) || isAsReceived(workspace)) {
    return { settings: workspace.settings, notes: { link: undefined, files: undefined } };
  }
  const minPeople = await callCore("minPeople", [], signal);
  return withSuppressed(workspace, signal, async (whole, suppressed, shown) => {
    const open = { chosen: choicesOf(whole, usable(shown)) };
    const { chosen } = sealedWith(open, { chosen: choicesOf(whole, whole.settings) }, shown, suppressed?.loaded);
    const withheld = withheldOf(shown);
    const link = withheld.length > 0 ? settingsNote(withheld, minPeople) : undefined;
    return {
      settings: chosen,
      notes: { link, files: suppressed?.count ? suppressionNote(suppressed.count, minPeople) : undefined },
    };
  });
}

/** Nothing unless each of the earlier table's groups may be named here. */
function tuningOf(tuning: Tuning | undefined, suppressed: Suppressed | undefined): Tuning | undefined {
  if (!tuning || !suppressed || suppressed.count > 0) return undefined;
  const { groups, thresholds: rounded } = suppressed.judge;
  const { table, fingerprint, selection, accuracy, parity, opportunity, odds } = tuning;
  const thresholds: Tuning["thresholds"] = [];
  for (const [name, threshold] of tuning.thresholds) {
    const shown = groups.get(name.toLowerCase());
    if (shown === undefined) return undefined;
    thresholds.push([shown, rounded.get(threshold ?? Number.NaN) ?? null]);
  }
  return { table, fingerprint, thresholds, selection, accuracy, parity, opportunity, odds };
}

async function disclose(
  whole: Analysis,
  suppressed: Suppressed | undefined,
  shown: Settings,
  signal: AbortSignal,
): Promise<Disclosed> {
  const minPeople = await callCore("minPeople", [], signal);
  const { table, writing } = whole.work;
  const audit = await allowed(suppressed?.audited?.report, AUDIT, signal);
  const tests = suppressed && (await testsOf(whole, suppressed));
  const planned = suppressed && (await powerOf(whole, suppressed));
  const compared = suppressed && (await comparisonOf(whole, suppressed));
  const traced = suppressed && (await pathsOf(whole, suppressed, shown.graph));
  const [model, isModelCut] = (suppressed && (await modelOf(whole, suppressed))) ?? [];
  const [proxies, areProxiesCut] = (suppressed && (await proxiesOf(whole, suppressed))) ?? [];
  const [remedies, opened] = (suppressed && (await remediesOf(whole, suppressed, minPeople))) ?? [];
  const tuning = tuningOf(whole.work.tuning, suppressed);
  const trained = whole.work.model;
  const judge = suppressed?.judge ?? withoutTable(signal);

  const open = {
    chosen: choicesOf(whole, usable(shown)),
    // A join's notes give lines of the table.
    joins: whole.work.joins.map(({ name, before, on, added }) => ({ name, before, on, added, notes: [] as string[] })),
    tuning,
    model: trained && { basis: await shownBasis(trained.basis, judge), learner: trained.learner, folds: trained.folds },
    proxies,
    remedies,
  } satisfies Partial<Work>;
  const exact = without(whole.work, "version", "table", "dropped", "awaitedBy", "writing");
  const parts = sealedWith<Pick<Work, "chosen">>(
    open,
    { ...open, ...exact, chosen: choicesOf(whole, whole.settings) },
    shown,
    suppressed?.loaded,
  );
  const work: Work = { ...blankWork(), table, writing, ...parts };

  const lost = Object.entries({
    "the audit": [whole.audited, audit],
    "the rows needed": [whole.planned, planned],
    "the models compared": [whole.compared, compared],
    "the path effects": [whole.traced, traced],
    "the trained model": [whole.model, model],
    "the proxies": [whole.work.proxies, proxies],
    "the remedies": [whole.work.remedies, remedies],
    "the opened remedy’s audit": [whole.opened, opened],
    "the thresholds’ results on the earlier table": [whole.work.tuning, tuning],
  }).flatMap(([name, [before, after]]) => (before && !after ? name : []));
  const withheld = [
    suppressed?.count && suppressionNote(suppressed.count, minPeople),
    withheldOf(shown).length > 0 && settingsNote(withheldOf(shown), minPeople),
    (isModelCut || areProxiesCut) &&
      `A feature or a label that sets fewer than ${minPeople} people apart is withheld from the lists of features.`,
    tests?.lacksBands &&
      `A band of fewer than ${minPeople} people is withheld from where a test’s evidence lies, with any that would give it away.`,
    lost.length > 0 && `Withheld, since they may be of fewer than ${minPeople} people: ${listed(lost)}.`,
  ].filter((line) => typeof line === "string");

  const ends = Object.entries(whole.unfinished).map(([part, end]) => [
    part,
    end && (PLAIN_ENDS.includes(end) ? end : FAILED),
  ]);
  const analysis: Analysis = {
    work,
    credit: whole.credit,
    settings: shown,
    audited: audit && { report: audit },
    pooled: suppressed?.curves,
    tests: tests?.runs ?? [],
    planned,
    steps: stepsOf(shown, work.joins, suppressed?.loaded.preview).map(({ text, rowsLeft }) => ({ text, rowsLeft })),
    model,
    whatIf: undefined,
    compared,
    opened,
    traced,
    outdated: whole.outdated,
    unfinished: Object.fromEntries(ends),
    disclosure: { minPeople, withheld },
  };
  return { analysis, work };
}

export async function withoutRows(workspace: Workspace, signal: AbortSignal): Promise<Disclosed> {
  if (isPublic(workspace) || isAsReceived(workspace)) return complete(workspace);
  return withSuppressed(workspace, signal, (whole, suppressed, shown) => disclose(whole, suppressed, shown, signal));
}
