// What a compile made of each part of the Markdown, so that an editor compiles again only the part that was changed.
import type { Diagnostic } from "./diagnostics.js";
import type { Context } from "./render-markdown.js";
import { type Part, textOf } from "./split-markdown.js";

interface Entry<T> extends Context {
  value: T;
  /** Where the part started when it was compiled. */
  line: number;
}

export const movedBy = <L extends Pick<Diagnostic, "line">>(lines: number, item: L): L =>
  lines === 0 ? item : { ...item, line: item.line + lines };

export class PartCache<T> {
  #inputs: unknown[] = [];
  #last = new Map<string, Entry<T>>();
  #current = new Map<string, Entry<T>>();

  /** Call it before each compile, with all that a part's result depends on besides its text and the files. */
  start({ folder }: Context, ...others: unknown[]): void {
    const inputs = [folder.files, ...others];
    this.#last = inputs.every((input, at) => input === this.#inputs[at]) ? this.#current : new Map();
    this.#current = new Map();
    this.#inputs = inputs;
  }

  /** The part's result, and how many lines it has moved since that was made. Its diagnostics and files join `whole`. */
  get(part: Part, whole: Context, make: (context: Context) => T): [value: T, moved: number] {
    const text = textOf(part.lines);
    const line = part.lines[0].number;
    let entry = this.#last.get(text);
    if (!entry) {
      const diagnostics: Diagnostic[] = [];
      const context = { kind: whole.kind, diagnostics, folder: whole.folder.forPart(diagnostics) };
      entry = { ...context, line, value: make(context) };
    }
    this.#current.set(text, entry);
    const moved = line - entry.line;
    for (const diagnostic of entry.diagnostics) whole.diagnostics.push(movedBy(moved, diagnostic));
    whole.folder.include(entry.folder);
    return [entry.value, moved];
  }
}
