// A histogram of p-values, which is uniform under the null hypothesis.

import { bars, type Chart, horizontalLine } from "../../results/chart-types.js";
import { LEVEL } from "../../results/test-text.js";
import { page } from "../../runtime/page-module.js";

const BINS = 1 / LEVEL;

/** Three standard errors of a valid test's type I error rate. */
export const samplingError = (tests: number): number => 3 * Math.sqrt((LEVEL * (1 - LEVEL)) / tests);

export const exceedsLevel = (rejected: number, tests: number): boolean => rejected > LEVEL + samplingError(tests);

/** `expected` is how many there will be once all are done. */
export function pValueHistogram(pValues: number[], expected: number, summary: string): Chart {
  const { edges, reaching: heights } = page.histogram(Float64Array.from(pValues), BINS, 0, 0, 1);
  const flat = expected / BINS;
  return {
    title: "The p-values",
    summary,
    x: { label: "p", min: 0, max: 1 },
    y: { label: "Tests", min: 0, max: Math.max(1, 2.2 * flat, 1.05 * Math.max(...heights)), whole: true },
    marks: [
      bars(edges.slice(0, 2), heights.slice(0, 1), { colour: "alert", text: `p ≤ ${LEVEL}` }),
      bars(edges.slice(1), heights.slice(1), { colour: "neutral", series: `p > ${LEVEL}` }),
      horizontalLine(flat, { colour: "ink", open: true, text: "Uniform" }),
    ],
  };
}
