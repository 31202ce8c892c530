// Synthetic applicants with two features: training on them, and drawing them with a model's boundary.

import { type Chart, dots, groupStyle, type Mark, segments } from "../../results/chart-types.js";
import { fixed } from "../../runtime/format-text.js";
import type { BoundaryFit, TrainingOptions } from "../../runtime/generated/types.js";
import { isSame } from "../../runtime/same-json.js";
import { callCore } from "../../runtime/worker-calls.js";
import { Figure } from "./base-figure.js";
import { type Fields, range, type StateOf } from "./setting-fields.js";

/** In the order of their codes, which gives each the colour that it is named for. */
export const APPLICANT_GROUPS = ["Orange", "Blue"];

export const APPLICANT_SEED = 1;

const weight = (label: string, initial: number) => range(label, initial, [0, 2, 0.05], fixed);

/** The weights that make up the distance between two applicants. */
export const DISTANCE_FIELDS = {
  test: weight("Weight of the test", 1),
  experience: weight("Weight of experience", 1),
  group: weight("Weight of the group", 0),
};

const DISTANCE_NAMES = ["test", "experience", "group"] as const;

/** The preset under which only the test counts. */
export const testOnly = ({ test }: { test: number }) => ({ test: test || 1, experience: 0, group: 0 });

export const distanceOf = (state: Record<keyof typeof DISTANCE_FIELDS, number>): [string, number][] =>
  DISTANCE_NAMES.map((name) => [name, state[name]]);

/** The base class of figures that compare a method's fit with a baseline's. */
export abstract class ApplicantFitFigure<F extends Fields> extends Figure<F> {
  protected readonly fits = this.job<[fit: BoundaryFit, baseline: BoundaryFit]>();

  protected abstract trainingOptions(state: StateOf<F>): [fit: TrainingOptions, baseline: TrainingOptions];

  protected override compute(state: StateOf<F>): void {
    const [options, baseline] = this.trainingOptions(state);
    this.fits.follow([options, baseline], async (signal) => [
      await callCore("fitCloud", [options, APPLICANT_SEED], signal),
      await callCore("fitCloud", [baseline, APPLICANT_SEED], signal),
    ]);
  }
}

export const positionsOf = ({ experience, test }: BoundaryFit, rows: number[]): [x: number[], y: number[]] => [
  rows.map((row) => experience[row] ?? 0),
  rows.map((row) => test[row] ?? 0),
];

/** Filled if hired, and hollow if rejected. */
export function applicantMarks(fit: BoundaryFit, rows = [...fit.hired.keys()], style: Partial<Mark> = {}): Mark[] {
  return APPLICANT_GROUPS.flatMap((name, group) =>
    [true, false].map((hired) => {
      const own = rows.filter((row) => fit.group[row] === group && fit.hired[row] === hired);
      const text = `${name}, ${hired ? "hired" : "rejected"}`;
      const look = { ...groupStyle(group), open: !hired, size: hired ? 4.2 : 3.4, opacity: 0.8, text };
      return dots(...positionsOf(fit, own), { ...look, ...style });
    }),
  );
}

/** One line for each group, or a single one if the model cannot tell them apart. */
export function boundaryMarks({ fields }: BoundaryFit, style: Partial<Mark> = {}): Mark[] {
  const isShared = isSame(fields[0]?.boundary, fields[1]?.boundary);
  return fields.slice(0, isShared ? 1 : 2).map(({ boundary: { x, y, x2, y2 } }, group) =>
    segments(x, y, x2, y2, {
      colour: isShared ? "ink" : groupStyle(group).colour,
      size: 3.5,
      series: isShared ? "Boundary" : `Boundary for ${APPLICANT_GROUPS[group]}`,
      ...style,
    }),
  );
}

/** A fit's boundary, over the baseline's in a thin line. */
export const boundaryChangeMarks = (baseline: BoundaryFit, fit: BoundaryFit): Mark[] => [
  ...boundaryMarks(baseline, { size: 1.5, opacity: 0.5, series: "Boundary before" }),
  ...boundaryMarks(fit),
];

export const applicantChart = (summary: string, marks: Mark[], title = "Synthetic applicants"): Chart => ({
  title,
  summary,
  x: { label: "Experience", min: 0, max: 10 },
  y: { label: "Test score", min: 0, max: 10 },
  marks,
});
