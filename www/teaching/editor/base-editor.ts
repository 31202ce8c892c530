// What the editors of a course and of homework share: the draft, its text box, its list of parts, and its files.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import {
  type Folder,
  isImage,
  isMedia,
  MAX_BYTES,
  playerOf,
  tooLargeMessage,
  unplayableMessage,
} from "../../formats/course/attachments.js";
import type { MarkdownSource } from "../../formats/course/course-file.js";
import { decodeMarkdown } from "../../formats/course/decode-markdown.js";
import { type Diagnostic, errorsOf } from "../../formats/course/diagnostics.js";
import { type Part, splitMarkdown } from "../../formats/course/split-markdown.js";
import "../../lab/lab.css";
import { withoutRecovery } from "../../formats/recovery-file.js";
import { createZip, expandZips } from "../../formats/zip.js";
import { counted, quoted } from "../../runtime/format-text.js";
import { markExported } from "../../runtime/storage/database.js";
import { messageOf } from "../../ui/background-job.js";
import { errorNote, inputValue } from "../../ui/controls.js";
import { download, slug } from "../../ui/download.js";
import { acceptDrops, filePicker } from "../../ui/file-input.js";
import { LightElement } from "../../ui/light-dom-element.js";
import type { Advice } from "../../ui/storage-notes.js";
import { TypingPause } from "../../ui/typing-pause.js";
import { chooseMainFile, MARKDOWN } from "./choose-main-file.js";
import { Draft, type DraftOptions } from "./draft.js";
import { draftFooter, draftNotes, draftOption } from "./draft-views.js";
import "./base-editor.css";
import { type Edited, movePart, type Piece, partAt, spliceParts, withParagraph } from "./markdown-edits.js";

const TABLE = /\.(csv|tsv|txt|data?|gz|xls[xm]?|ods|parquet|pq)$/i;
const MAX_DIAGNOSTICS = 20;

export interface Row {
  name: string;
  detail: string;
  /** Buttons of its own. */
  actions?: unknown;
}

export abstract class Editor extends LightElement {
  protected readonly draft: Draft;
  /** The line that the caret is on. */
  protected line = 1;
  /** Why the last file could not be opened or saved. */
  protected failure: string | undefined;
  readonly #kind: DraftOptions["kind"];
  readonly #pause = new TypingPause(() => {
    this.#followCaret();
    this.requestUpdate();
  });
  /** The text as the last key left it. */
  #typed: string | undefined;
  #isCaretDue = false;

  constructor(options: DraftOptions) {
    super();
    this.#kind = options.kind;
    this.draft = new Draft(options, () => this.requestUpdate());
    acceptDrops(this, (files) => this.take(files));
  }

  /** How to keep a draft as a file. */
  protected abstract readonly advice: Advice;
  /** Opens a file that this editor saved. */
  protected abstract reopen(text: string): void | Promise<void>;
  /** The Markdown with a table named in its front matter. */
  protected abstract withTable: (source: MarkdownSource, name: string, bytes: Uint8Array) => Promise<string>;
  /** The files that a text names. */
  protected abstract folderOf(source: MarkdownSource): Folder;

  /** Opens a new draft. One that is not `isFresh` is another version of the open one. */
  protected openDraft(source: MarkdownSource, _isFresh: boolean): void {
    this.draft.open(source);
  }

  protected withImage(markdown: string, name: string): string {
    const { parts } = splitMarkdown(markdown);
    const part = parts[partAt(parts, this.line)];
    const image = `![${name.replace(/\.\w+$|[[\]]/g, "")}](<${name}>)`;
    if (part?.kind !== "written")
      return spliceParts(markdown, partAt(parts, this.line) + 1, 0, [{ kind: "written", text: image }]).markdown;
    return withParagraph(markdown, Math.min(this.line, part.lines.at(-1)?.number ?? this.line), image);
  }

  /** A Markdown or saved file opens as a draft of its own. Any other file joins the open one, and is named in the text if it is not yet. */
  async #take(given: File[]): Promise<void> {
    const bytes = given.reduce((sum, { size }) => sum + size, 0);
    // A lecturer's copy has its files and the students' tables in base64, and evenhand beside them.
    if (bytes > 3 * MAX_BYTES) throw new Error(tooLargeMessage(bytes));
    const read = await expandZips(await withoutRecovery(given), MAX_BYTES);
    const [main, others] = chooseMainFile(read, this.#kind);
    const stray = main ? undefined : others.find(({ name }) => !isMedia(name) && !TABLE.test(name))?.name;
    if (stray && playerOf(stray)) throw new Error(unplayableMessage(stray));
    if (stray) throw new Error(`${quoted(stray)} is not an image, a video, audio, a table or a Markdown file.`);

    const isMarkdown = MARKDOWN.test(main?.name ?? "");
    const text = main && (isMarkdown ? decodeMarkdown(main.name, main.bytes) : new TextDecoder().decode(main.bytes));
    try {
      if (text !== undefined && !isMarkdown) await this.reopen(text);
    } catch (error) {
      throw new Error(`${quoted(main?.name ?? "")} cannot be opened. ${messageOf(error)}`);
    }
    await this.draft.settled();
    const files = new Map([...this.draft.files, ...others.map(({ name, bytes }) => [name, bytes] as const)]);
    if (isMarkdown) return this.openDraft({ markdown: text ?? "", files }, false);
    let { markdown } = this.draft;
    for (const { name, bytes } of main ? [] : others) {
      if (this.folderOf({ markdown, files }).used.has(name)) continue;
      // Captions wait for a track that names them.
      if (isMedia(name) && !isImage(name) && !playerOf(name)) continue;
      markdown = isMedia(name)
        ? this.withImage(markdown, name)
        : await this.withTable({ markdown, files }, name, bytes);
    }
    if (others.length > 0) this.draft.change({ markdown, files });
  }

  protected async attempt(step: () => Promise<void>): Promise<void> {
    this.failure = undefined;
    this.ariaBusy = "true";
    await step().catch((error: unknown) => {
      this.failure = messageOf(error);
    });
    await this.draft.settled();
    this.ariaBusy = null;
    this.requestUpdate();
  }

  protected take = (files: File[]): Promise<void> => this.attempt(() => this.#take(files));

  protected goTo(line: number): void {
    this.line = line;
    this.#isCaretDue = true;
    this.requestUpdate();
  }

  protected apply({ markdown, line }: Edited): void {
    this.draft.change({ markdown });
    this.goTo(line);
  }

  /** After the part that the caret is in, or at the end if it is in none. */
  protected add(...pieces: Piece[]): void {
    const { parts } = splitMarkdown(this.draft.markdown);
    this.apply(spliceParts(this.draft.markdown, partAt(parts, this.line) + 1 || parts.length, 0, pieces));
  }

  get #box(): HTMLTextAreaElement | null {
    return this.querySelector("textarea.source");
  }

  /** A text from elsewhere, such as another tab, never waits: the next key would write over it. */
  override shouldUpdate(): boolean {
    const isWaiting = this.#pause.isAwaited && this.#typed === this.draft.markdown;
    this.querySelector(".parts")?.setAttribute("aria-busy", String(isWaiting));
    return !isWaiting;
  }

  #followCaret(): void {
    const { value = "", selectionStart = 0 } = this.#box ?? {};
    this.line = value.slice(0, selectionStart).split("\n").length;
  }

  override updated(): void {
    const box = this.#box;
    if (!box || !this.#isCaretDue) return;
    this.#isCaretDue = false;
    const whole = box.value;
    const before = whole.split("\n").slice(0, this.line).join("\n");
    // Lines wrap, so the way to learn how far down one is, is to measure the text above it.
    box.value = before;
    const depth = box.scrollHeight;
    box.value = whole;
    box.setSelectionRange(before.length, before.length);
    box.scrollTop = depth > box.clientHeight ? depth - box.clientHeight / 3 : 0;
  }

  protected textBox(label: string): TemplateResult {
    const follow = (): void => {
      const { line } = this;
      if (!this.#pause.isAwaited) this.#followCaret();
      if (line !== this.line) this.requestUpdate();
    };
    const onInput = (event: InputEvent): void => {
      this.#typed = inputValue(event);
      this.draft.type(this.#typed);
      this.#pause.follow(event);
    };
    return html`<textarea class="source" aria-label=${label} spellcheck="false" autocomplete="off" .value=${live(this.draft.markdown)}
      @input=${onInput} @keyup=${follow} @click=${follow}></textarea>`;
  }

  protected diagnosticList(diagnostics: Diagnostic[]): unknown {
    if (diagnostics.length === 0) return nothing;
    const item = ({ line, message, isWarning }: Diagnostic): TemplateResult => {
      const show = (): void => {
        this.#box?.focus();
        this.goTo(line);
      };
      return html`<li class="note ${isWarning ? "" : "error"}"><button class="quiet" @click=${show}>Line ${line}</button> ${message}</li>`;
    };
    const more = diagnostics.length - MAX_DIAGNOSTICS;
    return html`<ul class="problems" aria-label="Problems">${diagnostics.slice(0, MAX_DIAGNOSTICS).map(item)}${more > 0 ? html`<li>And ${more} more.</li>` : nothing}</ul>`;
  }

  /** Throws if any of them stops a file from being made. */
  protected throwOnErrors(diagnostics: Diagnostic[]): void {
    const errors = errorsOf(diagnostics);
    const [first] = errors;
    if (first) throw new Error(`Fix ${counted(errors.length, "error")} first. Line ${first.line}: ${first.message}`);
  }

  protected partList(label: string, parts: Part[], rowOf: (part: Part, at: number) => Row): TemplateResult {
    const namesakes = new Map<string, number>();
    const shown = parts.flatMap((part, at) => {
      if (part.kind === "comment") return [];
      const row = rowOf(part, at);
      namesakes.set(row.name, (namesakes.get(row.name) ?? 0) + 1);
      // By name, so that a row that is moved at the keyboard keeps the focus.
      return { ...row, at, key: `${row.name} ${namesakes.get(row.name)}` };
    });
    const current = partAt(parts, this.line);
    const row = ({ name, detail, actions, at }: (typeof shown)[number], place: number): unknown => {
      const [earlier, later] = [shown[place - 1]?.at, shown[place + 1]?.at];
      const move = (to: number | undefined, text: string, direction: string): TemplateResult =>
        html`<button class="quiet" aria-label="Move ${quoted(name)} ${direction}" aria-disabled=${to === undefined}
          @click=${() => to !== undefined && this.apply(movePart(this.draft.markdown, at, to))}>${text}</button>`;
      const show = (): void => this.goTo(splitMarkdown(this.draft.markdown).parts[at]?.lines[0].number ?? 1);
      const item = (): TemplateResult => html`<li aria-current=${at === current}>
        <button class="name" @click=${show}><span>${name}</span> <small>${detail}</small></button>
        <span class="actions">${actions}${move(earlier, "↑", "earlier")}${move(later, "↓", "later")}
          <button class="quiet" aria-label="Remove ${quoted(name)}" @click=${() => this.apply(spliceParts(this.draft.markdown, at, 1, []))}>×</button></span>
      </li>`;
      return guard([detail, actions, at, earlier, later, at === current], item);
    };
    return html`<ol class="parts" aria-label=${label}>${repeat(shown, ({ key }) => key, row)}</ol>`;
  }

  /** A menu that acts at once, and goes back to its heading. */
  protected actionMenu(label: string, options: unknown, onChoice: (value: string) => void): TemplateResult {
    const onChange = (event: Event): void => {
      const menu = event.target as HTMLSelectElement;
      onChoice(menu.value);
      menu.value = "";
    };
    return html`<select aria-label=${label} @change=${onChange}><option value="" disabled selected>${label}</option>${options}</select>`;
  }

  /** The Markdown, in a zip with any files that it names. */
  protected saveSource(title: string): void {
    const { markdown } = this.draft;
    const name = slug(title) || "untitled";
    const files = this.folderOf(this.draft).namedIn(markdown);
    if (files.size > 0) download(`${name}-source.zip`, createZip([[`${name}.md`, markdown], ...files]));
    else download(`${name}.md`, new Blob([markdown], { type: "text/markdown" }));
    markExported();
  }

  protected toolbar(
    title: string,
    starts: Record<string, () => Promise<MarkdownSource> | MarkdownSource>,
    primary: unknown,
  ): TemplateResult {
    const start = (name: string): Promise<void> =>
      this.attempt(async () => {
        this.openDraft(await (starts[name] as () => MarkdownSource)(), true);
        this.goTo(1);
      });
    const { others } = this.draft;
    const switchTo = (id: string): Promise<void> =>
      this.attempt(async () => {
        await this.draft.switchTo(others.find((other) => other.id === id) ?? this.draft.info);
        this.goTo(1);
      });
    return html`
      <div class="row toolbar">
        ${primary}
        <button @click=${() => this.saveSource(title)}>Save the source</button>
        ${filePicker("Open or add files", this.take)}
        ${this.actionMenu(
          "Start from…",
          Object.keys(starts).map((name) => html`<option>${name}</option>`),
          start,
        )}
        ${others.length > 0 ? this.actionMenu("Other drafts…", others.map(draftOption), switchTo) : nothing}
        <button ?disabled=${!this.draft.canUndo} @click=${() => this.attempt(() => this.draft.undo())}>Undo</button>
      </div>
      ${errorNote(this.failure)}
      ${draftNotes(this.draft, this.advice)}
    `;
  }

  protected footer(): unknown {
    return draftFooter(this.draft, this.advice);
  }
}
