// What the rates and criteria are called, everywhere.
import { RATES } from "../runtime/generated/rates.js";
import type { Criteria, Hypothesis, Rates } from "../runtime/generated/types.js";

export type RateName = keyof Rates<unknown>;
export type Criterion = keyof Criteria;

export { RATES };

export const keysOf = <T extends object>(record: T): (keyof T)[] => Object.keys(record) as (keyof T)[];

/** These follow from other rates, and are shown apart. */
export const DERIVED_RATES: RateName[] = keysOf(RATES).filter((rate) => RATES[rate].derived);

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

export const SIGNIFICANCE_NOTE =
  "Marked gaps are significant at 5%, after Holm’s correction for multiple comparisons. The intervals are not " +
  "corrected, so one may exclude 0 by chance. A result that is not significant does not prove that there is no gap.";
