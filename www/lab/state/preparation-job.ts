// Adding a step, or taking one back. It is tried first, so a step that fails changes nothing.
import { check, pick } from "../../api/declaration.js";
import { PREPARATION } from "../../api/options.js";
import { hashFile } from "../../runtime/storage/encryption.js";
import { Job } from "../../ui/job.js";
import { joined, unjoined } from "./join-tables.js";
import { type Settings, withColumnRenamed } from "./settings.js";
import { bytesOf, load, prepared, type Source } from "./table-source.js";
import type { Workspace } from "./workspace.js";

/** A change of settings, or a table to join. */
type Wish = Settings | { partner: Source; on: string | undefined };

export class Preparing {
  readonly job: Job<void>;
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.job = new Job(workspace);
  }

  /** Says whether it was done. If not, the job has the reason. */
  async attempt(wish: () => Wish | undefined): Promise<boolean> {
    let isDone = false;
    await this.job.start(async (signal) => {
      const wanted = wish();
      if (!wanted) return;
      await ("partner" in wanted ? this.#join(wanted.partner, wanted.on, signal) : this.#change(wanted, signal));
      isDone = true;
    });
    return isDone;
  }

  async #change(changes: Settings, signal: AbortSignal): Promise<void> {
    const workspace = this.#workspace;
    const loaded = workspace.loaded.value;
    if (!loaded) return;
    const renamed = changes.names ? this.#followNames(changes.names) : {};
    const settings = { ...workspace.work.chosen, ...renamed, ...changes };
    check(PREPARATION, pick(PREPARATION, settings));

    const next = await (changes.names ? load(loaded.source, settings, signal) : prepared(loaded, settings, signal));
    if (next.fault) throw next.fault;
    signal.throwIfAborted();
    workspace.takePrepared(next, { ...renamed, ...changes });
  }

  /** The choices, naming each column as it will be called. */
  #followNames(names: readonly string[]): Settings {
    const { work, file } = this.#workspace;
    const olds = file?.columns.map(({ name }) => name) ?? [];
    const at = olds.findIndex((old, place) => old !== names[place]);
    if (at < 0) throw new Error("Only a column of the file can be given another name.");
    if (olds.includes(names[at] ?? "")) throw new Error("Another column has that name already.");
    return withColumnRenamed(work.chosen, olds[at] ?? "", names[at] ?? "");
  }

  async #join(partner: Source, on: string | undefined, signal: AbortSignal): Promise<void> {
    const { loaded, work } = this.#workspace;
    if (!loaded.value) return;
    const [source, join] = await joined(loaded.value, partner, on, signal);
    // Anyone can have an example, so its secret would protect nothing.
    const { secret } = work.chosen.example === undefined ? loaded.value : await hashFile(bytesOf(await partner.read()));
    signal.throwIfAborted();
    this.#workspace.takeJoined({ ...source, secret }, [...work.joins, join]);
  }

  unjoin = (): void => {
    this.job.start(async (signal) => {
      const { loaded, work } = this.#workspace;
      const last = work.joins.at(-1);
      if (!loaded.value || !last) return;
      const source = await unjoined(loaded.value, last, signal);
      signal.throwIfAborted();
      this.#workspace.takeJoined({ ...source, secret: loaded.value.secret }, work.joins.slice(0, -1));
    });
  };
}
