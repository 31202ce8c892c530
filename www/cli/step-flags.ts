// The flags that prepare a table, as one list of steps in the order that they were typed.
import { byColumn, names, text } from "../api/option-kinds.js";
import { fromText, option } from "../api/option-schema.js";
import { PREPARATION } from "../api/options.js";

const { missing, derive, where, merge, prepare } = PREPARATION;

export const STEP_FLAGS = {
  missing,
  derive,
  where,
  merge,
  rename: option({ ...byColumn(text), placeholder: "OLD=NEW" }, "Give a column a new name."),
  drop: option(names, "Remove columns."),
  prepare,
};

type Flag = keyof typeof STEP_FLAGS;

type Run = [Flag, string[]];

export const isStepFlag = (name: string): name is Flag => Object.hasOwn(STEP_FLAGS, name);

/** Neighbours that do not conflict are one step. So two `--merge` flags both read the column as it was before them. */
function split([flag, texts]: Run): Run[] {
  const steps: Run[] = [];
  for (let start = 0, count = 0; start < texts.length; start += count) {
    const gathers = ["missing", "where", "merge"].includes(flag);
    count = (gathers && STEP_FLAGS[flag].countGathered?.(texts.slice(start))) || 1;
    steps.push([flag, texts.slice(start, start + count)]);
  }
  return steps;
}

export function stepsFrom(flags: [name: string, text: string][]): unknown[] {
  const runs: Run[] = [];
  for (const [name, given] of flags) {
    if (!isStepFlag(name)) continue;
    const [flag, texts = []] = runs.at(-1) ?? [];
    if (flag === name) texts.push(given);
    else runs.push([name, [given]]);
  }
  return runs.flatMap(split).flatMap(([flag, texts]) => {
    const step = fromText(
      STEP_FLAGS,
      texts.map((given) => [flag, given]),
    );
    return flag === "prepare" ? step.prepare : step;
  });
}
