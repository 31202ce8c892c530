// Before steps were a list, they were the API's four options, applied after a column for each `trained` recipe.

import { without } from "../../../api/option-schema.js";
import type { TrainOptions } from "../../../api/train.js";
import { isSame } from "../../../runtime/same-json.js";
import type { TrainingBasis } from "../project.js";
import type { Settings } from "../settings.js";
import { type Scores, type Step, splitSteps, takeSteps } from "./step.js";

/** The earlier scores that a model's options name. */
function scoresUsed(earlier: readonly Step[], options: object): Step[] {
  const text = JSON.stringify(options);
  return earlier.filter((step) => "scores" in step && text.includes(JSON.stringify(step.scores.name)));
}

/** Each recipe had its own steps. Throws if one is damaged. */
function scoreSteps(recipes: readonly string[]): { scores: Scores }[] {
  const all: { scores: Scores }[] = [];
  for (const recipe of recipes) {
    const { column = "", ...given } = JSON.parse(recipe) as TrainOptions;
    const [steps, options] = takeSteps(given);
    all.push({ scores: { name: column, options, trainedOn: [...scoresUsed(all, given), ...steps] } });
  }
  return all;
}

/** The settings with all their steps in `preparation`. */
export function withStepList(settings: Settings): Settings {
  const [steps, rest] = takeSteps(without(settings, "trained"));
  const scores = scoreSteps(settings.trained ?? []);
  // A model that was trained on the table as it stands follows the steps from now on.
  const isLast = scores.every((step) => isSame(step.scores.trainedOn, steps));
  const older = isLast
    ? [...steps, ...scores.map((step) => ({ scores: without(step.scores, "trainedOn") }))]
    : [...scores, ...steps];
  const preparation = [...older, ...splitSteps(settings.preparation ?? [])];
  return preparation.length > 0 ? { ...rest, preparation } : rest;
}

/** `trained` are the project's recipes, whose scores may be among the features. */
export function basisWithStepList(basis: TrainingBasis, { trained = [] }: Settings): TrainingBasis {
  const [own, data] = takeSteps(basis.data as TrainOptions & TrainingBasis["data"]);
  const steps = [...scoresUsed(scoreSteps(trained), basis.data), ...own];
  return { ...basis, data, ...(steps.length > 0 && { steps }) };
}
