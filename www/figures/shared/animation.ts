import type { ReactiveControllerHost } from "lit";

export const prefersReducedMotion = (): boolean => matchMedia("(prefers-reduced-motion: reduce), print").matches;

/** A number that moves smoothly to its target, or jumps there if the user prefers reduced motion. */
export class Tween {
  readonly #host: ReactiveControllerHost;
  #from = 0;
  #target: number | undefined;
  #start = 0;
  #duration = 0;
  #frame = 0;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  /** The value now, on its way to `target`; the first target is reached at once. Asks for frames until it arrives. */
  toward(target: number, milliseconds: number): number {
    if (target !== this.#target) {
      this.#from = this.#target === undefined ? target : this.#now();
      this.#target = target;
      this.#start = performance.now();
      this.#duration = prefersReducedMotion() ? 0 : milliseconds;
    }
    const value = this.#now();
    cancelAnimationFrame(this.#frame);
    if (value !== target) this.#frame = requestAnimationFrame(() => this.#host.requestUpdate());
    return value;
  }

  #now(): number {
    const elapsed = performance.now() - this.#start;
    const target = this.#target ?? 0;
    return elapsed >= this.#duration ? target : this.#from + ((target - this.#from) * elapsed) / this.#duration;
  }
}

/** A short wait before costly work, in which a slider that is still moving cancels it. */
export const debounceSlider = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, 80));
