// What the neural methods are held to on Adult.
import { findProxies, mitigate, readTable } from "evenhand";
import { idsWhere } from "./methods.js";
import { bundled } from "./reference.js";

export const TABLE_NETWORKS = idsWhere(({ neural }) => neural);

const TEXT = bundled("adult.csv");
const [header, ...people] = TEXT.trim()
  .split("\n")
  .map((line) => line.split(","));
const adult = await readTable(TEXT);
const COLUMNS = { group: "sex", outcome: "income", positive: ">50K" };

/** The AUC for sex of a new logistic regression, on a third of the rows that it is given. By default, Adult's own. */
export const linearProbe = async (table = adult) => (await findProxies(table, { ...COLUMNS, seed: 1 })).auc;

function representedTable({ testRows, representation: { width, columns, values } }) {
  const kept = ["sex", "income"];
  const line = (row, at) =>
    [...kept.map((name) => people[row][header.indexOf(name)]), ...values.subarray(at * width, (at + 1) * width)].join();
  return [[...kept, ...columns].join(), ...testRows.map(line)].join("\n");
}

const plainRuns = new Map();

/** Every method is compared with it, so it is trained once for each seed. */
function plainRun(seed) {
  if (!plainRuns.has(seed)) plainRuns.set(seed, mitigate(adult, { ...COLUMNS, method: "plain", seed }));
  return plainRuns.get(seed);
}

/** A method's figures on held-out rows, with the plain model's gaps on the same rows. */
export async function onAdult(method, seed, more) {
  const result = await mitigate(adult, { ...COLUMNS, method, seed, ...more });
  const { audit } = result;
  return {
    method,
    accuracy: audit.overall.accuracy.value,
    gaps: audit.criteria,
    plain: (await plainRun(seed)).audit.criteria,
    ratio: audit.groups.find(({ name }) => name === "Female").ratios.selection.value,
    probe: result.representation && (await linearProbe(representedTable(result))),
  };
}

export function shortfalls({ method, accuracy, gaps, plain, ratio, probe }) {
  const demands = {
    [`accuracy ${accuracy}`]: accuracy >= 0.8,
    [`probe ${probe}`]: probe === undefined || probe <= 0.85,
    ...(method === "contrastive-gan"
      ? {
          [`gaps ${gaps.parity}, ${gaps.opportunity}`]: ["parity", "opportunity"].some(
            (key) => gaps[key] <= plain[key] / 2,
          ),
        }
      : { [`gap ${gaps.parity}`]: gaps.parity <= 0.09, [`ratio ${ratio}`]: ratio >= 0.5 }),
  };
  return Object.keys(demands).filter((demand) => !demands[demand]);
}
