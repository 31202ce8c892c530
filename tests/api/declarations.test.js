// TypeScript, Rust and the manual must agree on every option and method.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { runnerImport } from "vite";
import { root } from "../../scripts/shell.js";
import { applicants, COLUMNS, csv } from "../support/applicants.js";
import { CATALOGUE } from "../support/methods.js";
import { found, read } from "../support/sources.js";

const api = await import("evenhand");

const { module: declared } = await runnerImport(join(root, "www", "api", "options.ts"), { configFile: false });

const TABLE = csv(applicants(300));
const AUDITED = { ...COLUMNS, seed: undefined, prediction: "skill", threshold: 0 };
/** What TypeScript acts on itself, or gives the core beside the structs. */
const NOT_FIELDS = [
  "signal",
  "onProgress",
  "threads",
  "seed",
  "reference",
  "features",
  "input",
  "encoding",
  "sheet",
  "on",
  "add",
  "column",
  "rule",
];

/** For each function: its declarations, the structs that the core reads them into, where the manual lists them, and a call. */
const FUNCTIONS = {
  readTable: [declared.READ_TABLE, ["ReadOptions"], "api.md", [TABLE, {}]],
  audit: [declared.AUDIT, ["Columns", "Preparation"], "api.md", [TABLE, AUDITED]],
  permutationTest: [
    declared.PERMUTATION_TEST,
    ["Columns", "Preparation", "TestOptions"],
    "api.md",
    [TABLE, { ...COLUMNS, prediction: "hired", given: "skill", seed: 1 }],
  ],
  join: [declared.JOIN, [], "preparing.md api.md", [TABLE, TABLE, {}]],
  toCsv: [declared.TO_CSV, ["Preparation"], "preparing.md api.md", [TABLE, {}]],
  findThresholds: [
    declared.FIND_THRESHOLDS,
    ["Columns", "Preparation", "TrainingOptions"],
    "api.md",
    [TABLE, { ...AUDITED, threshold: undefined, rule: "parity" }],
  ],
  compare: [
    declared.COMPARE,
    ["Columns", "Preparation", "CompareOptions"],
    "api.md models.md",
    [TABLE, { outcome: "hired", groups: "group", predictions: ["skill", "years"], threshold: 2 }],
  ],
  train: [
    declared.TRAIN,
    ["Columns", "Preparation", "TrainOptions", "WhatIfOptions"],
    "api.md models.md",
    [TABLE, COLUMNS],
  ],
  power: [declared.POWER, ["PowerOptions"], "api.md", [{ sizes: [50, 80], rate: 0.4, gap: 0.1 }]],
  admissions: [declared.ADMISSIONS, ["AdmissionsOptions"], "api.md", [{}]],
  simulate: [declared.SIMULATE, ["SimulateOptions"], "api.md", [{ seed: 1 }]],
  delayedImpact: [declared.DELAYED_IMPACT, ["LendingOptions"], "causes.md", [{}]],
  findProxies: [
    declared.FIND_PROXIES,
    ["Columns", "Preparation", "TrainingOptions"],
    "api.md mitigation.md representations.md",
    [TABLE, COLUMNS],
  ],
  mitigate: [
    declared.MITIGATE,
    ["Columns", "Preparation", "TrainingOptions"],
    "api.md mitigation.md representations.md",
    [TABLE, { ...COLUMNS, method: "hardt" }],
  ],
};

const rust = read("www", "generated", "core.d.ts");

/** A struct's fields, each with its type. */
function fieldsOf(struct) {
  const [body] = found(rust, new RegExp(`^export interface ${struct} \\{(.*?)^\\}`, "gms"));
  return Array.from(body.matchAll(/^ {4}(\w+)\??: (.*);$/gm), ([, name, type]) => [name, type]);
}

/** The variants of any enum that a type names. */
const variantsIn = (type) =>
  found(type, /\b([A-Z]\w+)/g).flatMap((name) =>
    found(found(rust, new RegExp(`^export type ${name} = (".*);`, "gm")).join(), /"(.+?)"/g),
  );

/** The parts of a page that document a function's options. */
function manualOf(name, page) {
  const text = page
    .split(" ")
    .map((name) => read("docs", name))
    .join("");
  const sections = text.split(/^## /m);
  const own = sections.filter((section) => section.startsWith(`\`${name}(`) || section.startsWith("Columns"));
  return { text, own: own.join("") };
}

test("every function's options are checked here", () => {
  const functions = Object.keys(api).filter((name) => /^[a-z]/.test(name));
  assert.deepEqual(functions.sort(), Object.keys(FUNCTIONS).sort());
});

test("every field that the core reads is an option of some function", () => {
  for (const struct of new Set(Object.values(FUNCTIONS).flatMap(([, structs]) => structs))) {
    const takers = Object.values(FUNCTIONS).filter(([, structs]) => structs.includes(struct));
    const names = takers.flatMap(([options]) => Object.keys(options));
    for (const [field] of fieldsOf(struct)) assert.ok(names.includes(field), `${struct}.${field} is no option`);
  }
});

for (const [name, [options, structs, page, call]] of Object.entries(FUNCTIONS)) {
  test(`the core reads each option of ${name}, and knows the same choices`, () => {
    const fields = new Map(structs.flatMap(fieldsOf));
    for (const [option, { choices }] of Object.entries(options).filter(([option]) => !NOT_FIELDS.includes(option))) {
      assert.ok(fields.has(option), `Rust would pass over “${option}”`);
      const variants = variantsIn(fields.get(option));
      if (variants.length > 0) assert.deepEqual(choices.toSorted(), variants.sort(), option);
    }
  });

  test(`the core takes the defaults that ${name} declares`, async () => {
    const run = async (changes) =>
      JSON.stringify(await api[name](...call.slice(0, -1), { ...call.at(-1), ...changes }));
    const stated = Object.entries(options).filter(([, { usual }]) => usual !== undefined);
    const expected = stated.length > 0 && (await run({}));
    for (const [option, { usual }] of stated) assert.deepEqual(await run({ [option]: usual }), expected, option);
  });

  test(`the manual has each option of ${name}, with its choices and default, and no other`, () => {
    const { text, own } = manualOf(name, page);
    for (const [option, { choices = [], usual }] of Object.entries(options)) {
      const mention = new RegExp(`\`${option}\``);
      const line = own.split("\n").find((line) => line.startsWith("|") && mention.test(line.split("|")[1]));
      assert.ok(mention.test(text), `“${option}” is not in the manual`);
      for (const choice of choices) assert.ok(text.includes(`"${choice}"`) || text.includes(`\`${choice}\``), choice);
      if (usual !== undefined) assert.ok(line?.includes(usual.toLocaleString("en")), `${option}: ${usual} in ${line}`);
    }
    const rows = found(own, /^\| option \|.*\n((?:\|.*\n)+)/gim).join("");
    const listed = found(rows, /^\|(.*?)\|/gm).flatMap((cell) => found(cell, /`(\w+)`/g));
    const all = Object.values(FUNCTIONS).flatMap(([options]) => Object.keys(options));
    assert.deepEqual(
      listed.filter((option) => !all.includes(option)),
      [],
    );
  });
}

test("the manual has each method, with its parameters and their defaults", () => {
  const lines = (read("docs", "mitigation.md") + read("docs", "representations.md")).split("\n");
  for (const { id, neural, parameters } of CATALOGUE) {
    const row = lines.filter((line) => line.startsWith(`| \`${id}\` |`)).join();
    assert.ok(row, id);
    for (const { name, default: usual } of parameters) {
      // The networks' steps and learning rate have a column to themselves.
      const isShared = neural && ["steps", "learningRate"].includes(name);
      const stated = usual === null ? "" : usual.toLocaleString("en");
      assert.ok(
        row.includes(isShared ? ` ${stated}` : `\`${name}\`${stated && ` (${stated}`}`),
        `${id}: ${name} ${stated}`,
      );
    }
  }
});

test("figures aside, a method's id stands in two source files at most", () => {
  const sources = ["src", "www"]
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => /\.(rs|ts)$/.test(path) && !/generated|figures/.test(path))
    .map((path) => [path, read(path)]);
  for (const { id } of CATALOGUE) {
    const holders = sources.filter(([, text]) => text.includes(`"${id}"`)).map(([path]) => path);
    assert.ok(holders.length >= 1 && holders.length <= 2, `${id}: ${holders}`);
  }
});
