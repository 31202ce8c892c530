// Times the permutation test and the audit in the built package, from CSV text to result, beside mlconfound.
// Times are CPU time over all threads, which is what one core would take, unless they are called elapsed.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import {
  alone,
  BUILT,
  cpuMedians,
  MLCONFOUND,
  median,
  medians,
  PEAK_MEMORY,
  peer,
  printTable,
  shown,
} from "./harness.js";
import { RELEASE, releasePackage } from "./release.js";

/** @type {typeof import("../www/api/index.js")} */
const { audit, permutationTest, simulate } = await import(BUILT);
/** @type {typeof import("../www/api/index.js")} */
const release = await import(releasePackage());

const COLUMNS = { group: "group", outcome: "outcome", prediction: "prediction" };
/** @type {import("../www/api/index.js").PermutationTestOptions} */
const CLASSIC = { ...COLUMNS, statistic: "r2", model: "gam", seed: 1, threads: 1 };
const DEFAULT = { ...COLUMNS, seed: 1, threads: 1 };
const SCORES = { outcome: "income", positive: ">50K", prediction: "score", seed: 1, threads: 1 };
const CONTROLS = ["z1", "z2", "z3", "z4", "z5"];

/** @type {(rows: number, binarise?: ("outcome" | "group" | "prediction")[]) => Promise<string>} */
const table = async (rows, binarise = []) => (await simulate({ rows, binarise, seed: 1 })).csv;

/**
 * The first test in a new Node process: its milliseconds, with compiling the module and starting a worker, and the
 * process's peak memory in MB.
 * @param {string} csv
 * @param {typeof CLASSIC} options
 * @returns {{ cpu: number, elapsed: number, memory: number }}
 */
function inNewProcess(csv, options, built = BUILT) {
  const program = `import { readFileSync } from "node:fs"; import { permutationTest } from ${JSON.stringify(built)};
    import { peakMegabytes } from ${JSON.stringify(PEAK_MEMORY)};
    const csv = readFileSync(0, "utf8");
    const [began, used] = [performance.now(), process.cpuUsage()];
    await permutationTest(csv, ${JSON.stringify(options)});
    const [elapsed, { user, system }] = [performance.now() - began, process.cpuUsage(used)];
    const memory = peakMegabytes();
    console.log(JSON.stringify({ cpu: (user + system) / 1000, elapsed, memory }));`;
  return JSON.parse(
    execFileSync(process.execPath, ["--input-type=module", "--eval", program], { input: csv, encoding: "utf8" }),
  );
}

/**
 * A table with five more numeric columns, z1 to z5, that the prediction follows.
 * @param {number} rows
 */
async function withControls(rows) {
  const { outcome, group, prediction } = await simulate({ rows, seed: 1 });
  const draws = await Promise.all([2, 3, 4, 5, 6].map((seed) => simulate({ rows, seed })));
  const lines = Array.from(outcome, (value, row) => {
    const controls = draws.map((draw) => draw.outcome[row] ?? 0);
    const predicted = controls.reduce((sum, control) => sum + control / 2, prediction[row] ?? 0);
    return [value, group[row], predicted, ...controls].join();
  });
  return [`outcome,group,prediction,${CONTROLS.join()}`, ...lines].join("\n");
}

/**
 * An audit's table with many numeric controls, from which the group, the outcome and the score all follow.
 * @param {number} rows
 * @param {string[]} names
 */
async function confounded(rows, names) {
  const draw = async (/** @type {number} */ seed) => (await simulate({ rows, seed })).outcome;
  const columns = await Promise.all(Array.from({ length: names.length + 3 }, (_, at) => draw(at + 1)));
  const lines = Array.from({ length: rows }, (_, row) => {
    const [a = 0, b = 0, c = 0, ...controls] = columns.map((column) => column[row] ?? 0);
    const shared = controls.reduce((sum, control) => sum + control, 0) / Math.sqrt(names.length);
    const outcome = Number(shared + b > 0);
    const numbers = [1 / (1 + Math.exp(0.5 - 1.5 * shared - outcome - c)), ...controls];
    return [shared / 2 + a > 0 ? "A" : "B", outcome, ...numbers.map((value) => value.toFixed(4))].join();
  });
  return [`group,outcome,prediction,${names.join()}`, ...lines].join("\n");
}

const python = alone ? undefined : peer("mlconfound", MLCONFOUND);
/** @type {(csv: string, kind: string) => number} */
const timePeer = (csv, kind) => 1000 * Number(python?.("speed.py", [kind], csv));
const numeric = await table(1000);
const binary = await table(1000, ["outcome", "group", "prediction"]);
const medium = await table(10_000);
const large = await table(100_000);

/** @type {(csv: string, options: typeof CLASSIC) => () => Promise<unknown>} */
const test = (csv, options) => () => permutationTest(csv, options);
/** @type {(rows: number) => Promise<() => Promise<unknown>>} */
const auditOf = (rows) =>
  table(rows, ["outcome", "group"]).then((csv) => () => audit(csv, { ...COLUMNS, threshold: 0 }));

// A machine's speed drifts, so we and the peers take turns, and the round with the middle ratio counts.
const rounds = [];
for (let round = 0; round < 5; round++) {
  const released = () => release.permutationTest(numeric, CLASSIC);
  const ours = await cpuMedians(41, test(numeric, CLASSIC), test(numeric, DEFAULT), test(binary, CLASSIC), released);
  const theirs = timePeer(numeric, "numeric");
  const cold = Array.from({ length: 5 }, () =>
    [BUILT, releasePackage()].map((built) => inNewProcess(numeric, CLASSIC, built)),
  );
  const firsts = /** @type {const} */ (["cpu", "elapsed"]).flatMap((clock) =>
    [0, 1].map((whose) => median(cold.map((runs) => runs[whose]?.[clock] ?? 0))),
  );
  rounds.push({ times: [theirs, ...ours, ...firsts], ratio: theirs / (ours[0] ?? 0) });
}
rounds.sort((a, b) => a.ratio - b.ratio);
const [peerNumeric = 0, classic = 0, conditional = 0, exact = 0, before = 0, ...firsts] = rounds[2]?.times ?? [];
const [fresh = 0, freshBefore = 0, waited = 0, waitedBefore = 0] = firsts;
const peerBinary = timePeer(binary, "binary");
const [one = 0, two = 0] = await medians(21, test(medium, CLASSIC), test(medium, { ...CLASSIC, threads: 2 }));
const [ten = 0, hundred = 0] = await cpuMedians(3, test(medium, CLASSIC), test(large, CLASSIC));
const wide = await withControls(10_000);
const [single = 0, five = 0] = await cpuMedians(7, test(wide, DEFAULT), test(wide, { ...DEFAULT, controls: CONTROLS }));
const adult = readFileSync(new URL("../www/data/adult_predictions.csv", import.meta.url), "utf8");
const [asLarge = 0, separation = 0, bySex = 0, byRace = 0] = await cpuMedians(
  7,
  test(await table(45_222), DEFAULT),
  test(adult, { ...SCORES, group: "race" }),
  test(adult, { ...SCORES, group: "sex", hypothesis: "sufficiency" }),
  test(adult, { ...SCORES, group: "race", hypothesis: "sufficiency" }),
);
const [tenth = 0, million = 0] = await cpuMedians(5, await auditOf(100_000), await auditOf(1_000_000));
const controls = Array.from({ length: 25 }, (_, at) => `z${at + 1}`);
const withMany = await confounded(30_000, controls);
const [plain = 0, adjusted = 0] = await cpuMedians(
  3,
  () => audit(withMany, COLUMNS),
  () => audit(withMany, { ...COLUMNS, controls }),
);

printTable([
  ["1,000 numeric rows, `gam` and `r2`", classic, "mlconfound", peerNumeric, peerNumeric / classic],
  ["the same", classic, RELEASE, before, before / classic],
  ["the same, as a process's first call", fresh, "mlconfound", peerNumeric, peerNumeric / fresh],
  ["the same", fresh, `${RELEASE}'s first call`, freshBefore, freshBefore / fresh],
  ["the same, elapsed", waited, `${RELEASE}'s first call`, waitedBefore, waitedBefore / waited],
  ["1,000 binary rows", exact, "mlconfound", peerBinary, peerBinary / exact],
  ["1,000 numeric rows, the default", conditional, "`gam` and `r2`", classic, conditional / classic],
  ["Adult, separation by race", separation, "45,222 numeric rows", asLarge, separation / asLarge],
  ["Adult, sufficiency by sex", bySex, "45,222 numeric rows", asLarge, bySex / asLarge],
  ["Adult, sufficiency by race", byRace, "45,222 numeric rows", asLarge, byRace / asLarge],
  ["100,000 rows", hundred, "10,000 rows", ten, hundred / ten],
  ["10,000 rows, five controls besides", five, "one numeric condition", single, five / single],
  ["10,000 rows, two workers, elapsed", two, "one worker", one, one / two],
  ["audit of 1,000,000 scores", million, "100,000", tenth, million / tenth],
  ["audit of 30,000 rows, 25 numeric controls", adjusted, "no controls", plain, adjusted / plain],
]);
console.log(`\nThe first line's rounds: ${rounds.map(({ ratio }) => `${shown(ratio)}×`).join(", ")}.`);
console.log(`Peak memory of a Node process that tests 100,000 rows: ${shown(inNewProcess(large, DEFAULT).memory)} MB.`);
