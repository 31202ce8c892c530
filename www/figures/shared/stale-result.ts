// What a figure shows while it computes: the last result, faded after a short delay.
import { html, type ReactiveControllerHost } from "lit";

/** The last result stays unchanged for this long, so that a quick result does not flicker. */
const FADE_DELAY_MS = 150;

interface Result {
  stage: unknown;
  caption: unknown;
  /** The stage is that of earlier settings. */
  isOutdated?: true;
}

export class StaleResult {
  readonly #host: ReactiveControllerHost;
  #last: Result | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isLate = false;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  remember(result: Result | undefined): void {
    clearTimeout(this.#timer);
    this.#last = result;
    this.#timer = undefined;
    this.#isLate = false;
  }

  /** The result if it has a stage, or else a placeholder. */
  fill(result: Result, isCancelled: boolean): Result {
    if (result.stage) {
      this.remember(result);
      return result;
    }
    if (isCancelled) {
      this.remember(undefined);
      return { stage: "", caption: html`Cancelled, so these settings have no result. ${result.caption}` };
    }
    this.#timer ??= setTimeout(() => {
      this.#isLate = true;
      this.#host.requestUpdate();
    }, FADE_DELAY_MS);
    if (!this.#isLate) return this.#last ?? { stage: "", caption: "" };
    return { stage: this.#last?.stage, caption: html`Working… ${result.caption}`, isOutdated: true };
  }
}
