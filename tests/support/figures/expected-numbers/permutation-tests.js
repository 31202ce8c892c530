// The expected numbers of the figures of permutation tests, counted from the public API's null distribution.
import { permutationTest, simulate } from "evenhand";
import { bundled } from "../../reference.js";

const reaching = (result) => result.null.filter((value) => value >= result.cutoff).length;

const pOf = (result) => (reaching(result) + 1) / (result.null.length + 1);

const COMPAS = { outcome: "two_year_recid", prediction: "decile_score", threshold: 5, count: "count" };
const TABLES = {
  compas: () => [
    bundled("compas_counts.csv").replace(/^(?!race|African|Cauc).*\n?/gm, ""),
    { ...COMPAS, group: "race" },
  ],
  "compas-sex": () => [bundled("compas_counts.csv"), { ...COMPAS, group: "sex" }],
  adult: () => [
    bundled("adult_predictions.csv"),
    { group: "sex", outcome: "income", prediction: "predicted", positive: ">50K" },
  ],
};

export const PERMUTATION_TESTS = {
  async "null-distribution"({ bias, link, rows, statistic, shuffles, seed }) {
    const { csv } = await simulate({ rows, outcomeToGroup: link, groupToPrediction: bias, seed });
    const columns = { group: "group", outcome: "outcome", prediction: "prediction" };
    const result = await permutationTest(csv, { ...columns, statistic, permutations: shuffles, seed });
    const reached = reaching(result);
    return [reached, shuffles, pOf(result), reached / shuffles];
  },

  "berkeley-test"({ statistic, shuffles, seed }) {
    const columns = { group: "gender", prediction: "admit", positive: "Admitted", count: "count" };
    const test = (more) =>
      permutationTest(bundled("berkeley.csv"), { ...columns, statistic, permutations: shuffles, seed, ...more });
    return Promise.all([test({ hypothesis: "independence" }).then(pOf), test({ given: "dept" }).then(pOf)]);
  },

  async verdicts({ data, criterion, seed }) {
    const [csv, columns] = TABLES[data]();
    const hypothesis = criterion === "odds" ? "separation" : criterion;
    const result = await permutationTest(csv, { ...columns, hypothesis, seed });
    const reached = reaching(result) > 0 ? [reaching(result)] : [];
    const [level, power] = [5, 80];
    const detectable = pOf(result) > 0.05 ? [power, 100 * result.smallestGap] : [];
    return [...reached, result.null.length, pOf(result), level, ...detectable];
  },
};
