// What must be said beside a criterion's number, which is the largest gap between any two groups, however small.
import type { Comparison, GroupReport } from "../runtime/generated/types.js";
import { counted, points } from "./format-text.js";
import { CRITERIA, type Criterion, type RateName } from "./metric-names.js";

type Compared = Pick<Comparison, "groups" | "criteria">;

/** The groups that have no such rate, though others do. */
export function lacking(groups: GroupReport[], rate: RateName): GroupReport[] {
  const without = groups.filter(({ rates }) => rates[rate] === null);
  return without.length < groups.length ? without : [];
}

export interface Standing {
  clear: boolean;
  text: string;
}

export function standing({ groups, criteria }: Compared, criterion: Criterion): Standing | undefined {
  const largest = criteria[criterion];
  if (largest === null) return undefined;
  const { rates } = CRITERIA[criterion];
  const sizes = groups
    .flatMap(({ gaps }) => rates.map((rate) => gaps[rate]))
    .flatMap((gap) => (gap?.clear ? [Math.abs(gap.value)] : []));
  const leftOut = new Set(rates.flatMap((rate) => lacking(groups, rate)));
  const remarks = [verdict(largest, sizes, groups.length)];
  if (leftOut.size > 0) remarks.push(`leaves out ${counted(leftOut.size, "group")}`);
  return { clear: sizes.length > 0, text: remarks.join("; ") };
}

function verdict(largest: number, clearSizes: number[], groupCount: number): string {
  if (clearSizes.length === 0) return groupCount > 2 ? "no clear gap to the reference" : "no clear gap";
  const largestClear = points(Math.max(...clearSizes));
  return largestClear === points(largest) ? "a clear gap" : `largest clear gap: ${largestClear}`;
}
