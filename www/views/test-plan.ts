// Which permutation tests a table's roles call for.
import { pick, without } from "../api/declaration.js";
import { PERMUTATION_TEST } from "../api/options.js";
import type { PermutationTestOptions } from "../api/types.js";
import type { Preview } from "../generated/types.js";
import { quoted } from "./format.js";
import { auditOptions, columnOf, isNumeric, type Roles, TESTS } from "./roles.js";
import { HYPOTHESES } from "./test-words.js";

export interface PlannedTest {
  title: string;
  options: PermutationTestOptions;
  /** Why it is not of the very columns that the tables show. */
  remarks: string[];
}

export type Test = (typeof TESTS)[number];

const TITLES: Record<Test, string> = {
  independence: `${HYPOTHESES.independence} (statistical parity)`,
  opportunity: HYPOTHESES.opportunity,
  separation: `${HYPOTHESES.separation} (equalised odds)`,
  sufficiency: HYPOTHESES.sufficiency,
  full: HYPOTHESES.full,
};

export function possibleTests(settings: Roles, preview: Preview): Test[] {
  if (settings.outcome === undefined || settings.prediction === undefined) return ["independence"];
  return TESTS.filter((test) => test !== "opportunity" || !isNumeric(settings, columnOf(preview, settings.outcome)));
}

/** The usual ones, if the columns allow none of those that were chosen. */
export function chosenTests(settings: Roles, preview: Preview): Test[] {
  const possible = possibleTests(settings, preview);
  const chosen = possible.filter((test) => settings.tests?.includes(test));
  return chosen.length > 0 ? chosen : possible.filter((test) => test !== "full");
}

const ON_NUMBERS = "The group is tested as numbers, since bands would lose information. Only the tables use its bands.";
const ON_SCORE =
  "Sufficiency is tested on the score. Even if each score means the same in every group, the decisions' predictive " +
  "values can differ, because the groups' scores lie differently on each side of the threshold.";

export function planTests(settings: Roles, preview: Preview): PlannedTest[] {
  const columns = auditOptions(settings);
  if (!columns) return [];
  const { given, seed = 1, tested, threshold, thresholds = {}, bands = {}, group = [] } = settings;
  // With no prediction, it is the outcome that may depend on the group.
  const roles =
    columns.prediction === undefined
      ? { prediction: columns.outcome ?? "", outcome: undefined }
      : { prediction: columns.prediction };
  const common = { ...pick(PERMUTATION_TEST, { ...settings, ...columns }), ...roles, given: undefined, seed };
  const plan = (title: string, question: Pick<PermutationTestOptions, "hypothesis" | "given">): PlannedTest => {
    const isOnScore = (threshold ?? settings.top) !== undefined && question.hypothesis === "sufficiency";
    const isUncut = isOnScore || tested === "score";
    // An intersection, and a threshold for each band, need the bands.
    const needsBands = group.length > 1 || (!isUncut && Object.keys(thresholds).length > 0);
    const isOnNumbers = !needsBands && group.some((name) => Object.hasOwn(bands, name));
    const options = {
      ...common,
      ...question,
      ...(isUncut && { threshold: undefined, thresholds: undefined, top: undefined }),
      ...(isOnNumbers && {
        bands: without(bands, ...group),
        types: { ...settings.types, [group[0] as string]: "numeric" as const },
      }),
    };
    return { title, options, remarks: [...(isOnNumbers ? [ON_NUMBERS] : []), ...(isOnScore ? [ON_SCORE] : [])] };
  };
  const planned = chosenTests(settings, preview).map((hypothesis) => plan(TITLES[hypothesis], { hypothesis }));
  return given === undefined ? planned : [...planned, plan(`Given ${quoted(given)}`, { given })];
}
