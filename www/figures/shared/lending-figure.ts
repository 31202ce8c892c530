import type { Lender } from "../../runtime/generated/page.js";
import { Figure, type View, waiting } from "./base-figure.js";
import { openLender } from "./lending-model.js";
import type { Fields, StateOf } from "./setting-fields.js";

/** A figure that is drawn once the credit tables have been read. */
export abstract class LendingFigure<F extends Fields> extends Figure<F> {
  readonly #lender = this.job<Lender>();
  #last: { key: string; value: unknown } | undefined;

  protected get lender(): Lender | undefined {
    return this.#lender.value;
  }

  protected abstract show(state: StateOf<F>, lender: Lender): View;

  /** Caches the last result by its inputs, so that dragging and animation do not compute it again. */
  protected cached<T>(inputs: unknown, work: () => T): T {
    const key = JSON.stringify(inputs);
    if (this.#last?.key !== key) this.#last = { key, value: work() };
    return this.#last.value as T;
  }

  protected override compute(): void {
    this.#lender.follow(true, openLender);
  }

  protected override view(state: StateOf<F>): View {
    return this.lender ? this.show(state, this.lender) : waiting({});
  }
}
