// The work with all that follows from it, as plain data: what the report, the CSV and the JSON are written from.

import { without } from "../../api/declaration.js";
import { PERMUTATION_TEST } from "../../api/options.js";
import { count } from "../../results/format-text.js";
import { auditOptions, NO_ROLES } from "../../results/roles.js";
import type { Curves, ModelComparison, TrainReport, WhatIf } from "../../runtime/generated/types.js";
import type { AnyJob } from "../../ui/job.js";
import { type Point, pointOf } from "../sections/mitigate/model-details.js";
import type { Planned, Traced } from "../state/analysis-jobs.js";
import { errorOf } from "../state/control-names.js";
import { type Step, stepsOf } from "../state/preparation-steps.js";
import type { Work } from "../state/project.js";
import type { Audited } from "../state/run-audit.js";
import { asText, type Settings, sharesThreshold } from "../state/settings.js";
import type { TestRun } from "../state/test-runs.js";
import type { Training } from "../state/training-jobs.js";
import type { Workspace } from "../state/workspace.js";

type Part = "audit" | "tests" | "power" | "model" | "proxies" | "remedies" | "opened" | "compared" | "paths";

export interface Analysis {
  work: Work;
  credit: string | undefined;
  /** Those in force, guessed ones included. */
  settings: Settings;
  audited: Audited | undefined;
  /** In a file without rows, these take the place of the sorted scores. */
  pooled?: Curves | undefined;
  tests: TestRun[];
  planned: Planned | undefined;
  steps: Step[];
  model: TrainReport | undefined;
  whatIf: WhatIf | undefined;
  compared: ModelComparison | undefined;
  opened: Point | undefined;
  traced: Traced | undefined;
  outdated: Training["outdated"];
  /** Why a part that was asked for has no result, or not all of it. */
  unfinished: Record<Part, string | undefined>;
  /** Where it is for a file without rows: the fewest people of whom it speaks, and what is withheld for that. */
  disclosure?: { minPeople: number; withheld: string[] };
}

const CANCELLED = "This was cancelled before it finished.";
const NO_COLUMNS = "No columns were chosen to audit.";
const NO_TABLE = "The table was not open when this was saved.";

/** The reasons for no result that say nothing of the table. */
export const PLAIN_ENDS = [CANCELLED, NO_COLUMNS, NO_TABLE];

function endOf(job: AnyJob): string | undefined {
  return errorOf(job) ?? (job.cancelled ? CANCELLED : undefined);
}

export function analysisOf({ work, settings, loaded, study, training }: Workspace): Analysis {
  const audited = study.current;
  const lack = loaded.value ? NO_COLUMNS : NO_TABLE;
  return {
    work,
    credit: loaded.value?.source.credit,
    settings: sharesThreshold(settings, audited?.report) ? settings : without(settings, "threshold"),
    audited,
    tests: study.testRuns,
    planned: study.power.value,
    steps: stepsOf(settings, work.joins, loaded.value?.preview),
    model: training.model.value?.report,
    whatIf: training.whatIf.value,
    compared: study.compared.cancelled ? undefined : study.compared.value,
    opened: pointOf(training.opened),
    traced: study.paths.cancelled ? undefined : study.paths.value,
    outdated: training.outdated,
    unfinished: {
      audit: audited ? undefined : (endOf(study.audited) ?? lack),
      // Each cancelled test says so itself.
      tests: study.tests.cancelled ? undefined : endOf(study.tests),
      power: endOf(study.power),
      model: endOf(training.model),
      proxies: endOf(training.proxies),
      remedies: endOf(training.remedies),
      opened: endOf(training.opened),
      compared: endOf(study.compared),
      paths: endOf(study.paths),
    },
  };
}

export const groupOf = ({ settings }: Analysis): string => settings.group?.join(" × ") ?? "";

/** Guesses are saved as choices, since a later release may guess otherwise. */
export const savedWork = ({ work, settings }: Analysis): Work => ({
  ...work,
  chosen: auditOptions(settings) ? { ...NO_ROLES, ...settings } : settings,
  dropped: {},
  awaitedBy: undefined,
});

/** All that it takes to get the same numbers again. The graph and the training are described where they are shown. */
export function recordOf({ work: { table }, settings, audited, tests }: Analysis): [string, string][] {
  const { permutations = PERMUTATION_TEST.permutations.defaultValue } = settings;
  const ofTests = tests[0] && { permutations, seed: tests[0].options.seed };
  const used = {
    ...without(settings, "graph", "workbench", "sealed", "withheld"),
    reference: audited?.report.reference,
    ...ofTests,
  };
  const ofTable = table && { table: table.name, rows: count(table.rows), "SHA-256": table.fingerprint };
  return [["evenhand", EVENHAND_VERSION], ...Object.entries(ofTable ?? {}), ...asText(used)];
}
