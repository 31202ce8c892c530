// The base class of figures that train one mitigation method on Adult, and compare it with no mitigation.
import type { Mitigation, TrainingOptions } from "../../runtime/generated/types.js";
import { Figure } from "./base-figure.js";
import { trainOnAdult } from "./mitigation-results.js";
import type { Fields, StateOf } from "./setting-fields.js";

export abstract class AdultMitigationFigure<F extends Fields> extends Figure<F> {
  protected readonly baseline = this.job<Mitigation>();
  protected readonly mitigated = this.job<Mitigation>();

  protected abstract trainingOptions(state: StateOf<F>): TrainingOptions;

  protected override compute(state: StateOf<F>): void {
    trainOnAdult(this.baseline, { method: "plain" });
    trainOnAdult(this.mitigated, this.trainingOptions(state));
  }
}
