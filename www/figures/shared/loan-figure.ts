// The base class of the figures that explain a bank's model of its own biased decisions.
import type { ExplainedLoans, ExplainedRow, LoanOptions } from "../../runtime/generated/types.js";
import { callCore } from "../../runtime/worker-calls.js";
import { debounceSlider } from "./animation.js";
import { Figure } from "./base-figure.js";
import { BLUE, type ColourGroup, GREEN } from "./blue-green-groups.js";
import { oneDecimal } from "./caption-phrases.js";
import { choice, type Fields, range, type StateOf } from "./setting-fields.js";

const BANK: LoanOptions = { bias: 2, proxy: 0.9, spread: 1, seesGroup: false, changeable: [] };

export const APPLICANT = range("Rejected applicant", 4, [1, 40, 1], String);
export const BIAS = range("Past bias against Blue", BANK.bias, [0, 3, 0.25], String, BLUE.style.colour);
export const SPREAD = range(
  "Spread of Blue’s finances",
  BANK.spread,
  [1, 1.6, 0.1],
  (times) => `× ${oneDecimal(times)}`,
);
export const MODEL = choice("Model", "unaware", { unaware: "Group hidden", aware: "Group as a feature" });

/** `number` counts from 1. */
export function rejectedApplicant(loans: ExplainedLoans, number: number): ExplainedRow & { group: ColourGroup } {
  const person = loans.explained.explanations[number - 1] as ExplainedRow;
  return { ...person, group: person.row % 2 === 0 ? BLUE : GREEN };
}

export abstract class LoanFigure<F extends Fields> extends Figure<F> {
  protected readonly loans = this.job<ExplainedLoans>();

  /** What differs from the usual bank. */
  protected abstract bank(state: StateOf<F>): Partial<LoanOptions>;

  protected override compute(state: StateOf<F>): void {
    const options = { ...BANK, ...this.bank(state) };
    this.loans.follow(options, async (signal) => {
      await debounceSlider();
      return callCore("explainLoans", [options, 1], signal);
    });
  }
}
