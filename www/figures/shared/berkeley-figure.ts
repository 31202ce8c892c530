// Berkeley's admissions, and the base class of the figures that split its gap by department.
import { readTable } from "../../api/index.js";
import { DATA } from "../../data/datasets.js";
import type { Mediation } from "../../runtime/generated/types.js";
import { withTable } from "../../runtime/remote-table.js";
import { Figure } from "./base-figure.js";
import { wholePercent } from "./caption-phrases.js";
import { loadOnce } from "./load-once.js";
import { range, type StateOf } from "./setting-fields.js";

export const MIX = range("Women apply as men did", 0, [0, 1, 0.05], wholePercent);

export const BERKELEY_PRESETS = { "Same departments": { mix: 1 } };

export const berkeleyTable = loadOnce(async () => readTable(await DATA.berkeley.load()));

export abstract class BerkeleyFigure<F extends { mix: typeof MIX }> extends Figure<F> {
  protected readonly admissions = this.job<Mediation>();

  protected override compute({ mix }: StateOf<F>): void {
    this.admissions.follow(mix, async (signal) =>
      withTable(await berkeleyTable(), (table) => table.call("berkeley", [mix], signal)),
    );
  }
}
