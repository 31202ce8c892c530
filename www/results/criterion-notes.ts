// The note beside a criterion's value, which is the largest gap between any two groups, however small they are.
import type { Comparison, GroupReport } from "../runtime/generated/types.js";
import { counted, points } from "./format-text.js";
import { CRITERIA, type Criterion, type RateName } from "./metric-names.js";

type Compared = Pick<Comparison, "groups" | "criteria">;

/** The groups that have no such rate, though others do. */
export function groupsWithoutRate(groups: GroupReport[], rate: RateName): GroupReport[] {
  const without = groups.filter(({ rates }) => rates[rate] === null);
  return without.length < groups.length ? without : [];
}

export interface SignificanceNote {
  isSignificant: boolean;
  text: string;
}

export function significanceNote({ groups, criteria }: Compared, criterion: Criterion): SignificanceNote | undefined {
  const largest = criteria[criterion];
  if (largest === null) return undefined;
  const { rates } = CRITERIA[criterion];
  const sizes = groups
    .flatMap(({ gaps }) => rates.map((rate) => gaps[rate]))
    .flatMap((gap) => (gap?.clear ? [Math.abs(gap.value)] : []));
  const leftOut = new Set(rates.flatMap((rate) => groupsWithoutRate(groups, rate)));
  const remarks = [verdict(largest, sizes, groups.length)];
  if (leftOut.size > 0) remarks.push(`leaves out ${counted(leftOut.size, "group")}`);
  return { isSignificant: sizes.length > 0, text: remarks.join("; ") };
}

function verdict(largest: number, significantSizes: number[], groupCount: number): string {
  if (significantSizes.length === 0) return groupCount > 2 ? "no significant gap to the reference" : "not significant";
  const largestSignificant = points(Math.max(...significantSizes));
  return largestSignificant === points(largest) ? "significant" : `largest significant gap: ${largestSignificant}`;
}
