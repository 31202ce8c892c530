// The built-in course's ready-made routes, and the slides that each chapter keeps in its short form.

/** By chapter, the ends of the slides' ids. Links name a short form, so one may change its slides but must not go. */
const SHORT_SLIDES = {
  decisions: "aims question harms notation matrix rates threshold exercise",
  criteria:
    "aims question parity-equation parity opportunity-equation opportunity odds-equation odds " +
    "predictive-equation calibration-equation calibration summary exercise",
  impossibility: "aims question debate try theorem why pairwise exercise",
  gap: "aims question test gam model odds swaps p null hypotheses exercise",
  individual: "aims question definition neighbours",
  enforcing: "aims question proxies stages weights reweighing lagrangian multipliers hardt thresholds exercise",
  representations: "aims question vendor lfr prototypes reversal adversary pipeline exercise",
  causes: "aims question berkeley scm model definition counterfactual rivals exercise",
  harms: "aims question kinds cost proxy",
  closing: "aims question which verdicts lessons exercise",
};

export const SHORT_FORMS = new Map(
  Object.entries(SHORT_SLIDES).map(([chapter, ends]) => [chapter, ends.split(" ").map((end) => `${chapter}-${end}`)]),
);

/** Each fits its minutes with the cover and the contents. */
export const PRESETS: [name: string, route: string][] = [
  ["50 minutes", "decisions_short.criteria_short.impossibility_short.gap_short.closing_short"],
  [
    "90 minutes",
    "decisions_short.data.algorithm.criteria_short.trade-off.impossibility_short.admissions.gap_short." +
      "individual_short.harms_short.closing_short",
  ],
];
