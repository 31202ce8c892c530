// The four predictors of first-year grades at law school, fitted once, and the settings of the counterfactual.
import { DATA } from "../../data/datasets.js";
import type { Predictors, Switch } from "../../runtime/generated/types.js";
import { withTable } from "../../runtime/remote-table.js";
import { Remote } from "../../runtime/worker-calls.js";
import { loadOnce } from "./load-once.js";
import { choice, type StateOf } from "./setting-fields.js";

export type Predictor = keyof Predictors;

export const PREDICTORS: Record<Predictor, string> = {
  full: "Full",
  unaware: "Unaware",
  residual: "Residual",
  latent: "Latent",
};

/** As the table spells them, and as they are shown. */
export const RACES = {
  Amerindian: "American Indian",
  Asian: "Asian",
  Black: "Black",
  Hispanic: "Hispanic",
  Mexican: "Mexican",
  Puertorican: "Puerto Rican",
  White: "White",
  Other: "Other",
};

export const SWITCH = {
  race: choice("Recorded race", "Black", RACES),
  toRace: choice("Switched to", "White", RACES),
  sex: choice("Sex", "same", { same: "Same sex", other: "Other sex" }),
};

export const SWITCH_PRESETS = {
  "Sex only": ({ race }: StateOf<typeof SWITCH>) => ({ toRace: race, sex: "other" }) as const,
};

export const switchesNothing = ({ race, toRace, sex }: StateOf<typeof SWITCH>): boolean =>
  race === toRace && sex === "same";

export const switchOf = ({ race, toRace, sex }: StateOf<typeof SWITCH>): Switch => ({
  race,
  toRace,
  otherSex: sex === "other",
});

export const lawSchool = loadOnce(async () => {
  const packed = await withTable(await DATA.law.load(), (table) => table.call("fitLawSchool", []));
  return new Remote("FittedLawSchool", packed, { shared: false });
});
