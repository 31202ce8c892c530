// Simple numerical methods, independent of the core's.
import { bundled } from "../../reference.js";

export const sum = (values, of = (value) => value) => values.reduce((total, value, at) => total + of(value, at), 0);

export const mean = (values, of) => sum(values, of) / values.length;

export const upTo = (length) => [...Array(length).keys()];

export const inPercent = (...shares) => shares.map((share) => 100 * share);

export const logit = (chance) => Math.log(chance / (1 - chance));

/** The chance that a standard normal exceeds `z`, by the midpoint rule. */
export function tail(z) {
  const end = Math.max(-8, Math.min(8, z));
  const density = (at) => Math.exp(-(((at + 0.5) * (end / 2000)) ** 2) / 2) / Math.sqrt(2 * Math.PI);
  return 0.5 - end * mean(upTo(2000), density);
}

/** A bundled table, as one object for each row. */
export function records(name) {
  const [header, ...rows] = bundled(name)
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const parsed = (text) => (Number.isNaN(Number(text)) ? text : Number(text));
  return rows.map((row) => Object.fromEntries(header.map((name, at) => [name, parsed(row[at])])));
}

/** Least squares with an intercept, by elimination. It gives the fitted function. */
export function regress(rows, featuresOf, targetOf) {
  const design = (row) => [1, ...featuresOf(row)];
  const points = rows.map((row) => [...design(row), targetOf(row)]);
  const width = points[0].length - 1;
  let system = upTo(width).map((i) => upTo(width + 1).map((j) => sum(points, (point) => point[i] * point[j])));
  for (const at of upTo(width)) {
    const pivot = system[at].map((value) => value / system[at][at]);
    system = system.map((row, i) => (i === at ? pivot : row.map((value, j) => value - row[at] * pivot[j])));
  }
  return (row) => sum(design(row), (value, at) => value * system[at][width]);
}
