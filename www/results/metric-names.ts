// What the rates and criteria are called, everywhere.
import type { Criteria, Hypothesis, Rates } from "../runtime/generated/types.js";

export type RateName = keyof Rates<unknown>;
export type Criterion = keyof Criteria;

export const RATES: Record<RateName, { short: string; meaning: string }> = {
  baseRate: { short: "Base rate", meaning: "positive outcomes" },
  selection: { short: "Selection", meaning: "positive decisions" },
  tpr: { short: "TPR", meaning: "positives selected" },
  fpr: { short: "FPR", meaning: "negatives selected" },
  ppv: { short: "PPV", meaning: "right when selected" },
  npv: { short: "NPV", meaning: "right when not" },
  accuracy: { short: "Accuracy", meaning: "right overall" },
  fnr: { short: "FNR", meaning: "positives missed" },
  tnr: { short: "TNR", meaning: "negatives not selected" },
  balancedAccuracy: { short: "Balanced accuracy", meaning: "mean of TPR and TNR" },
};

/** These follow from the TPR and the FPR, and are shown apart. */
export const DERIVED_RATES: RateName[] = ["fnr", "tnr", "balancedAccuracy"];

/** Why a group has no such rate. */
export const LACKS: Partial<Record<RateName, string>> = {
  tpr: "no outcome is positive",
  fpr: "no outcome is negative",
  ppv: "no one is selected",
  npv: "everyone is selected",
};

export const CRITERIA: Record<Criterion, { name: string; asks: string; rates: RateName[]; hypothesis: Hypothesis }> = {
  parity: {
    name: "Statistical parity",
    asks: "equal selection rates",
    rates: ["selection"],
    hypothesis: "independence",
  },
  opportunity: { name: "Equal opportunity", asks: "equal TPR", rates: ["tpr"], hypothesis: "opportunity" },
  odds: { name: "Equalised odds", asks: "equal TPR and FPR", rates: ["tpr", "fpr"], hypothesis: "separation" },
  sufficiency: { name: "Sufficiency", asks: "equal PPV and NPV", rates: ["ppv", "npv"], hypothesis: "sufficiency" },
};

export const MEANING_OF_CLEAR =
  "A gap is marked as clear if it stands once the number of groups and rates compared is allowed for. " +
  "Each interval is for one gap alone, so it may leave out 0 by chance. A gap that is not clear may still be real.";

export const keysOf = <T extends object>(record: T): (keyof T)[] => Object.keys(record) as (keyof T)[];
