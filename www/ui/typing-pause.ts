// Lets a page that is slow to redraw wait for a pause in typing. What was typed must be stored at once all the same.

/** In milliseconds. */
const PAUSE = 200;

/** One key, as against a paste or a drop, which no other is likely to follow at once. */
function isKey({ inputType, data, isComposing }: InputEvent): boolean {
  return isComposing || /^(delete|insertLineBreak)/.test(inputType) || (inputType === "insertText" && !data?.[2]);
}

export class TypingPause {
  readonly #onPause: () => void;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(onPause: () => void) {
    this.#onPause = onPause;
  }

  get isAwaited(): boolean {
    return this.#timer !== undefined;
  }

  /** Takes each `input` event. Leaving the field counts as a pause, so that no button acts on an outdated page. */
  follow(event: InputEvent): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#end, PAUSE);
    event.target?.addEventListener("blur", this.#end);
    if (!isKey(event)) this.#end();
  }

  #end = (): void => {
    if (!this.isAwaited) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#onPause();
  };
}
