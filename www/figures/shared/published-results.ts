import type { TrainingOptions } from "../../runtime/generated/types.js";

export const PUBLISHED_BY = "Quadrianto and others (2019)";

/**
 * Accuracy and the absolute TPR gap on Adult, in percent, from Quadrianto, Sharmanska and Thomas (2019), on their own
 * splits: on the columns, on the translated rows, and on a latent code.
 */
const PUBLISHED: Record<string, string[]> = {
  "plain logistic": ["85.1 / 9.2", "84.2 / 5.6", "81.8 / 5.9"],
  "plain svm": ["85.1 / 8.2", "84.2 / 4.9", "81.9 / 6.7"],
  "reweighing logistic": ["84.4 / 14.9", "84.1 / 1.7", "81.8 / 4.9"],
  "reduction logistic": ["", "84.1 / 6.5", "81.8 / 5.6"],
  "zafar opportunity": ["85.0 / 1.8"],
};

export const publishedFor = ({ method, learner, constraint }: TrainingOptions): string[] =>
  PUBLISHED[`${method} ${learner ?? constraint}`] ?? [];
