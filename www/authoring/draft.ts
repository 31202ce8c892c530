// A manuscript that is being written, kept in this browser as it changes.
import type { Files } from "../course/files.js";
import type { Manuscript } from "../course/stored.js";
import { Records } from "../records.js";

const MOST_UNDONE = 50;

export class Draft implements Manuscript {
  markdown: string;
  files: Files;
  /** Until what was kept has been looked for. */
  isLoading = true;
  readonly records: Records;
  readonly #onChange: () => void;
  #earlier: Manuscript[] = [];
  #isTyping = false;

  constructor(name: string, first: Manuscript, onChange: () => void) {
    this.markdown = first.markdown;
    this.files = first.files;
    this.records = new Records(`draft/${name}`, onChange);
    this.#onChange = onChange;
    this.#load();
  }

  async #load(): Promise<void> {
    const [markdown, files] = await Promise.all([
      this.records.get<string>("markdown"),
      this.records.get<Files>("files"),
    ]);
    this.markdown = markdown ?? this.markdown;
    this.files = files ?? this.files;
    this.isLoading = false;
    this.#onChange();
  }

  #set({ markdown = this.markdown, files = this.files }: Partial<Manuscript>): void {
    if (files !== this.files) this.records.put("files", files);
    this.records.put("markdown", markdown);
    this.markdown = markdown;
    this.files = files;
    this.#onChange();
  }

  /** A run of typing is one change. */
  type(markdown: string): void {
    if (this.#isTyping) this.#set({ markdown });
    else this.change({ markdown });
    this.#isTyping = true;
  }

  change(changes: Partial<Manuscript>): void {
    this.#isTyping = false;
    this.#earlier = [...this.#earlier.slice(1 - MOST_UNDONE), { markdown: this.markdown, files: this.files }];
    this.#set(changes);
  }

  get canUndo(): boolean {
    return this.#earlier.length > 0;
  }

  undo = (): void => {
    this.#isTyping = false;
    this.#set(this.#earlier.pop() ?? {});
  };
}
