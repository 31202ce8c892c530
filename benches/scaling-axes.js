// The ways in which a job can grow. Each has a usual size, and makes the work for any size.

import { readFileSync } from "node:fs";
import * as core from "../www/runtime/generated/core.js";

/** @typedef {typeof import("../www/api/index.js")} Api */
/** @typedef {import("../www/api/index.js").Step} Step */
/** @typedef {() => Promise<unknown>} Work */
/** @typedef {[job: string, size: number, unit: string, make: (size: number) => Work | Promise<Work>]} Axis */
/** @typedef {Record<string, (row: number) => string | number>} Cells */

/** @type {<T>(length: number, item: (at: number) => T) => T[]} */
export const list = (length, item) => Array.from({ length }, (_, at) => item(at));

/** @type {<T>(length: number, prefix: string, item: (at: number) => T) => Record<string, T>} */
const named = (length, prefix, item) => Object.fromEntries(list(length, (at) => [prefix + at, item(at)]));

/** A number from 0 to 1 that looks random, and is the same in every run. */
export const noise = (row = 0, column = 0) => Math.abs(Math.sin(12.9898 * row + 78.233 * column + 1) * 43758.5453) % 1;

/** @type {(rows: number, cells: Cells) => string} */
const csvOf = (rows, cells) =>
  [Object.keys(cells), ...list(rows, (row) => Object.values(cells).map((cell) => cell(row)))].join("\n");

/** @type {(count: number, prefix: string, cell: (row: number, column: number) => string | number) => Cells} */
const columnsOf = (count, prefix, cell) => named(count, prefix, (at) => (/** @type {number} */ row) => cell(row, at));

const numbers = (count = 0, prefix = "x", seed = 0) =>
  columnsOf(count, prefix, (row, at) => (100 * noise(row, seed + at)).toFixed(2));

const day = (number = 0) => new Date(Date.UTC(2000, 0, 1 + number)).toISOString().slice(0, 10);

/** @type {Cells} */
const PEOPLE = {
  sex: (row) => (noise(row, -1) < 0.5 ? "F" : "M"),
  hired: (row) => Number(noise(row, 0) + noise(row, 1) + noise(row, -2) > 1.5),
};

const labelled = (labels = 0) => ({ ...PEOPLE, ...numbers(2), job: (row = 0) => `job${row % labels}` });

/** @type {(api: Api) => Axis[]} */
function joins({ join }) {
  /** @type {(rows: number, left: Cells, right: Cells, separator?: string) => Work} */
  const joining = (rows, left, right, separator = ",") => {
    const textOf = (cells = left) => csvOf(rows, { id: (row) => `p${row}`, ...cells }).replaceAll(",", separator);
    const [first, second] = [textOf(left), textOf(right)];
    return async () => (await join(first, second, { on: "id" })).dispose();
  };
  const dates = (count = 0, prefix = "") => columnsOf(count, prefix, (row, at) => day(row + at));
  const wholes = (count = 0, prefix = "") => columnsOf(count, prefix, (row, at) => (row * at) % 7);
  return [
    ["`join`, 30 rows", 160, "columns", (n) => joining(30, numbers(n), numbers(n, "y", n))],
    ["`join`, with every name taken", 160, "columns", (n) => joining(30, numbers(n), numbers(n, "x", n))],
    ["`join` of dates", 160, "columns", (n) => joining(30, dates(n, "x"), dates(n, "y"))],
    ["`join`, with semicolons", 160, "columns", (n) => joining(30, wholes(n, "x"), wholes(n, "y"), ";")],
    ["`join`", 3000, "rows", (n) => joining(n, numbers(3), numbers(3, "y", 3))],
  ];
}

/** @type {(api: Api) => Axis[]} */
function steps({ readTable, toCsv }) {
  /** @type {(rows: number, cells: Cells, options: Parameters<Api["toCsv"]>[1]) => Promise<Work>} */
  const preparing = async (rows, cells, options) => {
    const table = await readTable(csvOf(rows, cells));
    return () => toCsv(table, options);
  };
  /** Each label has four rows, so the table grows too. */
  const byLabels = (labels = 0, options = {}) => preparing(4 * labels, labelled(labels), options);
  const jobs = (count = 0) => list(count, (at) => `job${at}`);
  const merges = (labels = 0, prefix = "") => ({ job: named(labels / 2, prefix, (at) => [`job${2 * at}`]) });
  const bands = (count = 0) => named(count, "band", (at) => ({ min: at / count, below: (at + 1) / count }));
  /** @type {(columns: number, step: Step) => Promise<Work>} */
  const byColumns = (columns, step) => preparing(30, { ...PEOPLE, ...numbers(columns) }, { prepare: [step] });
  /** @type {(prepare: Step[], rows?: number) => Promise<Work>} */
  const applying = (prepare, rows = 1000) => preparing(rows, labelled(10), { prepare });
  const formula = (y = "") => applying([{ derive: { y } }]);
  /** @type {(at: number) => Step[]} */
  const eachKind = (at) => [
    { derive: { [`a${at}`]: "x0 / (x1 + 1)" } },
    { where: { x0: { min: at / 10 } } },
    { merge: { job: { [`job${at}`]: [`job${at + 1}`] } } },
    { rename: { [`a${at}`]: `b${at}` } },
    { drop: `b${at}` },
  ];
  const link = (at = 0) => ({ derive: { [`x${at + 2}`]: `x${at + 1} * 1.01` } });
  return [
    ["`where`", 500, "labels", (n) => byLabels(n, { where: { job: jobs(n) } })],
    [
      "`where`, as a step with `not`",
      500,
      "labels",
      (n) => byLabels(n, { prepare: [{ where: { job: { not: jobs(n - 1) } } }] }),
    ],
    ["`merge` into one label", 500, "labels", (n) => byLabels(n, { merge: { job: { all: jobs(n) } } })],
    ["`merge` into many", 500, "labels", (n) => byLabels(n, { merge: merges(n, "kind") })],
    ["`merge`, as a step into numbers", 500, "labels", (n) => byLabels(n, { prepare: [{ merge: merges(n) }] })],
    ["`merge` of ranges", 100, "labels", (n) => preparing(20 * n, { ...PEOPLE, x: noise }, { merge: { x: bands(n) } })],
    ["`missing`", 500, "labels", (n) => byLabels(n, { missing: { job: jobs(n) } })],
    [
      "`order`, in a formula",
      200,
      "labels",
      (n) => byLabels(n, { order: { job: jobs(n) }, derive: { y: 'job > "job7"' } }),
    ],
    ["`where`", 160, "columns", (n) => byColumns(n, { where: named(n, "x", () => ({ min: 0 })) })],
    ["`merge`", 160, "columns", (n) => byColumns(n, { merge: named(n, "x", () => ({ low: { max: 50 } })) })],
    ["`derive`", 160, "columns", (n) => byColumns(n, { derive: named(n, "y", (at) => `2 * x${at}`) })],
    ["`rename`", 160, "columns", (n) => byColumns(n, { rename: named(n, "x", (at) => `y${at}`) })],
    ["`drop`", 160, "columns", (n) => byColumns(n, { drop: list(n, (at) => `x${at}`) })],
    ["`add`", 160, "columns", (n) => byColumns(n, { add: named(n, "y", () => list(30, noise)) })],
    ["five kinds of step", 3000, "rows", (n) => applying(eachKind(0), n)],
    ["five kinds of step", 20, "steps", (n) => applying(list(n / 5, eachKind).flat())],
    ["formulas, each from the last", 30, "steps", (n) => applying(list(n, link), 100)],
    ["a formula", 24, "terms", (n) => formula(list(n, (at) => `x${at % 2}`).join(" + "))],
    ["a formula", 12, "levels of brackets", (n) => formula(`${"abs(".repeat(n)}x0${")".repeat(n)}`)],
    [
      "a formula",
      2,
      "levels of `if`",
      (n) => formula(`${list(n, (at) => `if(x0 < ${at}, "a", `).join("")}"b"${")".repeat(n)}`),
    ],
  ];
}

/** @type {(api: Api) => Axis[]} */
function analyses({ audit, explore, permutationTest, readTable, weat }) {
  /**
   * @template O
   * @param {(csv: import("../www/api/index.js").Csv, options: O) => Promise<unknown>} run
   * @param {number} rows
   * @param {Cells} cells
   * @param {NoInfer<O>} options
   */
  const running = async (run, rows, cells, options) => {
    const table = await readTable(csvOf(rows, cells));
    return () => run(table, options);
  };
  const means = { x: "x0", y: "x1", group: "job" };
  const order = (labels = 0) => ({ job: list(labels, (at) => `job${at}`) });
  const survey = (rows = 0, clusters = 0, groups = 0) => {
    /** @type {Cells} */
    const design = { unit: (row) => `u${Math.floor(clusters * noise(row, 5))}`, score: (row) => noise(row, 1) };
    const roles = { group: "job", outcome: "hired", prediction: "score", cluster: "unit", weight: "x0" };
    return running(audit, rows, { ...labelled(groups), ...design }, roles);
  };
  /** @type {(terms: number) => Cells} */
  const probe = (terms) => ({
    template: (row) => `Sentence ${Math.floor(row / terms)} is about {}.`,
    group: (row) => `group${row % 2}`,
    term: (row) => `term${row % terms}`,
    score: noise,
  });
  const scores = { group: "group", prediction: "score" };
  const test = { ...scores, seed: 1, threads: 1 };
  // The embeddings are made up, so that only the test is timed.
  const model = /** @type {any} */ ({
    tasks: ["embed"],
    tokenize: async (words = [""]) => words.map((word) => [word]),
    embed: async (words = [""]) => words.map((_, word) => Float32Array.from(list(384, (at) => noise(word, at) - 0.5))),
  });
  const words = (count = 0, prefix = "") => list(count, (at) => prefix + at);
  const lists = (n = 0) => ({ x: words(n, "x"), y: words(n, "y"), a: words(n, "a"), b: words(n, "b"), seed: 1 });
  return [
    ["a plot of means", 5000, "rows", (n) => running(explore, n, labelled(3), means)],
    ["a plot of means", 20, "groups", (n) => running(explore, 25 * n, labelled(n), means)],
    ["a plot of bars", 500, "labels", (n) => running(explore, 4 * n, labelled(n), { x: "job", group: "sex" })],
    ["a plot", 200, "ordered labels", (n) => running(explore, 4 * n, labelled(n), { x: "job", order: order(n) })],
    ["a survey's audit", 3000, "rows", (n) => survey(n, 100, 3)],
    ["a survey's audit, 10 rows a cluster", 300, "clusters", (n) => survey(10 * n, n, 3)],
    ["a survey's audit, 200 rows a group", 10, "groups", (n) => survey(200 * n, 100, n)],
    ["a probe's audit", 40, "terms", (n) => running(audit, 20 * n, probe(n), scores)],
    ["a probe's audit", 20, "templates", (n) => running(audit, 40 * n, probe(40), scores)],
    ["a probe's test", 40, "terms", (n) => running(permutationTest, 20 * n, probe(n), test)],
    ["a probe's test", 20, "templates", (n) => running(permutationTest, 40 * n, probe(40), test)],
    ["WEAT", 25, "words a list", (n) => () => weat(model, lists(n))],
  ];
}

/** @type {(api: Api) => Axis[]} */
function explanations({ readTable, train }) {
  /** @type {(rows: number, cells: Cells, options: Partial<Parameters<Api["train"]>[1]>) => Promise<Work>} */
  const training = async (rows, cells, options) => {
    const table = await readTable(csvOf(rows, cells));
    return async () => (await train(table, { outcome: "hired", folds: 2, seed: 1, ...options })).table.dispose();
  };
  const first = (rows = 0) => ({ explain: list(rows, (row) => row) });
  const recourse = (rows = 0) => ({ ...first(rows), changeable: ["x0", "x1"] });
  const trees = /** @type {const} */ ({ learner: "trees", parameters: { rounds: 20 } });
  const wide = (features = 0) => ({ ...PEOPLE, ...numbers(features) });
  const others = (labels = 0) => csvOf(4 * labels, { ...labelled(labels), job: (row) => `new${row % labels}` });
  return [
    ["training, and explaining everyone", 1000, "rows", (n) => training(n, labelled(5), first(n))],
    [
      "training trees, and explaining everyone",
      500,
      "rows",
      (n) => training(n, labelled(5), { ...first(n), ...trees }),
    ],
    ["training, and explaining everyone", 200, "labels", (n) => training(4 * n, labelled(n), first(4 * n))],
    ["training, and explaining 100 people", 10, "features", (n) => training(1000, wide(n), first(100))],
    [
      "training trees, and explaining 100 people",
      10,
      "features",
      (n) => training(1000, wide(n), { ...first(100), ...trees }),
    ],
    ["training, and recourse for one in 20", 1000, "rows", (n) => training(n, labelled(5), recourse(n / 20))],
    [
      "training trees, and recourse for one in 20",
      500,
      "rows",
      (n) => training(n, labelled(5), { ...recourse(n / 20), ...trees }),
    ],
    [
      "training, and recourse for 20 people",
      4,
      "changeable features",
      (n) => training(1000, wide(n), { ...first(20), changeable: Object.keys(numbers(n)) }),
    ],
    ["training, and scoring a table", 200, "new labels", (n) => training(4 * n, labelled(n), { apply: others(n) })],
  ];
}

/**
 * Only the lab has this search, so it is asked of the core directly.
 * @type {() => Axis[]}
 */
function alternatives() {
  core.initSync({ module: readFileSync(new URL("../www/runtime/generated/core.wasm", import.meta.url)) });
  Reflect.set(globalThis, "reportProgress", () => {});
  const searching = (rows = 0, features = 0) => {
    const table = new core.ParsedTable(csvOf(rows, { ...PEOPLE, ...numbers(features) }), {});
    const trainer = new core.Trainer(table.examples({ group: ["sex"], outcome: "hired" }));
    return async () => trainer.alternatives(["sex"], { method: "plain" }, 0.01, 1);
  };
  return [
    ["the search for alternatives", 500, "rows", (n) => searching(n, 5)],
    // Fewer features have fewer subsets than the 200 that it tries.
    ["the search for alternatives", 8, "features", (n) => searching(500, n)],
  ];
}

/** @type {(api: Api) => Axis[]} */
export const axesOf = (api) => [joins, steps, analyses, explanations, alternatives].flatMap((axes) => axes(api));
