// Why a permutation test and the audit give different verdicts on one criterion.
import type { Audit, PermutationTestResult } from "../api/types.js";
import { core } from "../runtime/core-main-thread.js";
import type { DisagreementReason } from "../runtime/generated/types.js";
import { hasVerdict, LEVEL } from "./test-text.js";

const REASONS: Record<DisagreementReason, string> = {
  correction: "This test alone is significant too, but not after Holm’s correction for the other tests.",
  controls: "This test holds the controls fixed, and the raw gap does not.",
  score: "This test uses the score, and the audit uses the decisions.",
  "numeric-group": "This test uses the group’s numbers, and the audit uses its bands.",
  borderline: "The evidence is near the 5% level, where two sound methods can fall on either side. Treat it as weak.",
  adjustment: "The two methods allow for the controls in different ways, so treat the evidence as weak.",
  pooling: "This test pools the evidence of all groups and rates, and the audit takes the one strongest pair.",
};

/** `undefined` if they agree, or if the test gives no verdict. `startCore` must have settled. */
export function disagreementSentence(
  { headline, groups }: Audit,
  result: PermutationTestResult,
  adjusted?: number,
): string | undefined {
  const { p, method, columns, effect } = result;
  const adjustedP = adjusted ?? p;
  if (!method.hypothesis || !hasVerdict(result, adjustedP)) return undefined;
  const audit = { headline, adjusted: groups.flatMap((group) => group.adjusted ?? []) };
  const found = core.disagreement(audit, {
    hypothesis: method.hypothesis,
    p,
    adjustedP,
    hasControls: columns.controls.length > 0,
    isOnScore: method.predictionIsScore,
    hasNumericGroup: effect.shuffledLabel === null,
  });
  if (!found) return undefined;
  const { isAdjusted, reason } = found;
  const unadjusted = reason === "controls" ? "raw gap" : "gap";
  const gap = isAdjusted ? "adjusted gap" : unadjusted;
  return `The audit finds ${adjustedP <= LEVEL ? "no" : "a"} significant ${gap} here. ${REASONS[reason]}`;
}
