// The course's method on real data: a criterion, its gap, and the permutation test of its hypothesis.
import { html } from "lit";
import { audit, permutationTest, readTable } from "../api/index.js";
import type { Audit, ColumnOptions, PermutationTestResult } from "../api/types.js";
import { DATA } from "../data/datasets.js";
import { headlineSentence } from "../results/audit-text.js";
import { disagreementSentence } from "../results/disagreement.js";
import { CRITERIA } from "../results/metric-names.js";
import { resultChart } from "../results/test-charts.js";
import { answer, HYPOTHESES } from "../results/test-text.js";
import { startCore } from "../runtime/core-main-thread.js";
import { plot } from "../ui/plot.js";
import { headlineRow } from "../ui/tables.js";
import { define, Figure, type View, waiting } from "./shared/base-figure.js";
import { COMPAS_COLUMNS, compasTable } from "./shared/compas-data.js";
import { choice, counter, type StateOf } from "./shared/setting-fields.js";

const FIELDS = {
  criterion: choice("Criterion", "opportunity", {
    parity: "Parity",
    opportunity: "Opportunity",
    odds: "Equalised odds",
    sufficiency: "Sufficiency",
  }),
  data: choice("Data", "compas", {
    compas: "COMPAS, by race",
    "compas-sex": "COMPAS, by sex",
    adult: "Adult incomes, by sex",
  }),
  seed: counter(1),
};
type State = StateOf<typeof FIELDS>;

const compas = { ...COMPAS_COLUMNS, threshold: 5 };
const TABLES: Record<State["data"], [load: () => Promise<string | Uint8Array>, ColumnOptions]> = {
  compas: [compasTable, compas],
  "compas-sex": [DATA.compas.load, { ...compas, group: "sex" }],
  adult: [DATA.adultPredictions.load, { group: "sex", outcome: "income", prediction: "predicted", positive: ">50K" }],
};

class Verdicts extends Figure<typeof FIELDS> {
  override readonly fields = FIELDS;
  protected override readonly presets = {
    "A small gap": { data: "compas-sex", criterion: "odds" },
    "A large data set": { data: "adult" },
  } as const;
  readonly #results = this.job<[Audit, PermutationTestResult]>();

  protected override compute(state: State): void {
    this.#results.follow(state, async (signal) => {
      const [load, columns] = TABLES[state.data];
      const table = await readTable(await load(), { signal });
      await startCore();
      const test = permutationTest(table, {
        ...columns,
        hypothesis: CRITERIA[state.criterion].hypothesis,
        seed: state.seed,
        signal,
      });
      return Promise.all([audit(table, { ...columns, signal }), test]).finally(table.dispose);
    });
  }

  protected override view({ criterion }: State): View {
    const bar = this.choices("criterion");
    const [report, test] = this.#results.value ?? [];
    const headline = report?.headline[criterion];
    const panel = [
      this.menu("data"),
      this.seedButton("New permutations"),
      html`<p>${report && headline && headlineSentence(report, headline)}</p>`,
    ];
    if (!report || !test) return waiting({ bar, panel });
    return {
      bar,
      stage: [plot(resultChart(test)), headlineRow(report, criterion, true)],
      panel,
      caption: html`<b>${HYPOTHESES[test.method.hypothesis]}.</b> ${answer(test)} ${disagreementSentence(report, test)}`,
    };
  }
}

define("evenhand-verdicts", Verdicts);
