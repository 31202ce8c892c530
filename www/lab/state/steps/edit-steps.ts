// Adding, changing, moving and removing a step. If that gives a column another name, all that names it follows.
import { isSame } from "../../../runtime/same-json.js";
import type { Project, TrainingBasis } from "../project.js";
import { type Renaming, renameInChoices, renameInSteps, renameInTrained } from "./follow-rename.js";
import { partOf, type Step, scoreColumns } from "./step.js";

export type StepEdit =
  | { kind: "add"; step: Step }
  | { kind: "replace"; at: number; step: Step }
  | { kind: "remove"; at: number }
  /** With the next step. */
  | { kind: "swap"; at: number };

/** What a step renames, if it can where the table has these `names`. */
function renamingOf(step: Step | undefined, names: readonly string[]): Renaming | undefined {
  if (!step || !("rename" in step)) return undefined;
  const [from, to] = partOf(step.rename);
  return names.includes(from) && !names.includes(to) ? { from, to } : undefined;
}

/** The columns that a step makes or replaces. */
function madeBy(step: Step): readonly string[] {
  if ("joinFile" in step) return step.joinFile.columns;
  if ("scores" in step) return [step.scores.name];
  if ("textScores" in step) return [step.textScores.name];
  if ("derive" in step) return Object.keys(step.derive);
  return "add" in step ? Object.keys(step.add) : [];
}

/** The columns that some steps leave, if they fit. */
export function namesAfter(steps: readonly Step[], fileColumns: readonly string[]): readonly string[] {
  return steps.reduce((names, step) => {
    const renaming = renamingOf(step, names);
    if (renaming) return names.map((name) => (name === renaming.from ? renaming.to : name));
    if ("drop" in step) return names.filter((name) => ![step.drop].flat().includes(name));
    return names.concat(madeBy(step).filter((name) => !names.includes(name)));
  }, fileColumns);
}

/** How the names after a step change when `step` takes the place of `old`. */
function renamingsBetween(old: Step | undefined, step: Step | undefined, names: readonly string[]): Renaming[] {
  const [undone, done] = [renamingOf(old, names), renamingOf(step, names)];
  if (undone && done?.from === undone.from) return [{ from: undone.to, to: done.to }];
  if (undone || done) return [undone ? { from: undone.to, to: undone.from } : [], done ?? []].flat();
  if (!old || !step || "joinFile" in step || partOf<unknown>(old)[0] !== partOf<unknown>(step)[0]) return [];
  const [[from], [to]] = [madeBy(old), madeBy(step)];
  return from && to && !names.includes(from) && !names.includes(to) ? [{ from, to }] : [];
}

function swapped(first: Step, second: Step, names: readonly string[]): Step[] {
  const down = renamingOf(first, names);
  const up = renamingOf(second, names);
  if (down) {
    const [[moved = second]] = renameInSteps([second], { from: down.to, to: down.from });
    if (renamingOf(first, namesAfter([moved], names))) return [moved, first];
  } else if (up && renamingOf(second, namesAfter([first], names))) return [second, ...renameInSteps([first], up)[0]];
  return [second, first];
}

/** The new list, and the names that change in the table that it leaves. */
function editList(steps: readonly Step[], edit: StepEdit, fileColumns: readonly string[]): [Step[], Renaming[]] {
  const at = edit.kind === "add" ? steps.length : edit.at;
  const earlier = steps.slice(0, at);
  const names = namesAfter(earlier, fileColumns);
  let [old, ...later] = steps.slice(at);
  if (edit.kind === "swap") {
    const [next, ...rest] = later;
    return [old && next ? [...earlier, ...swapped(old, next, names), ...rest] : [...steps], []];
  }
  const step = edit.kind === "remove" ? undefined : edit.step;
  const lasting: Renaming[] = [];
  for (const renaming of renamingsBetween(old, step, names)) {
    const [followed, lasts] = renameInSteps(later, renaming);
    later = followed;
    if (lasts && renaming.from !== renaming.to) lasting.push(renaming);
  }
  return [[...earlier, ...(step ? [step] : []), ...later], lasting];
}

/** The same steps, with every column under its first name. */
function withoutRenames([first, ...rest]: readonly Step[]): Step[] {
  if (!first) return [];
  if (!("rename" in first)) return [first, ...withoutRenames(rest)];
  const [to, from] = partOf(first.rename);
  return withoutRenames(renameInSteps(rest, { from, to })[0]);
}

/** Whether something was trained on what `steps` give. Names, and scores that it does not use, make no difference. */
export function hasSteps({ steps: own = [], data }: TrainingBasis, steps: readonly Step[] = []): boolean {
  const usesScores = scoreColumns(own).some((name) => data.features.includes(name));
  const essence = (all: readonly Step[]): Step[] => withoutRenames(all).filter((step) => !("scores" in step));
  const opening = (all: readonly Step[]): Step[] => withoutRenames(all).slice(0, withoutRenames(own).length);
  return isSame(essence(own), essence(steps)) && (!usesScores || isSame(opening(own), opening(steps)));
}

export function editSteps(before: Project, edit: StepEdit, fileColumns: readonly string[]): Project {
  const { preparation = [], ...chosen } = before.chosen;
  const [steps, renamings] = editList(preparation, edit, fileColumns);

  /** What was trained keeps its own steps, and its table gets the same new name. */
  function withName<T extends { basis: TrainingBasis }>(part: T, renaming: Renaming): T {
    const { steps: own = [], ...basis } = part.basis;
    const step = { rename: { [renaming.from]: renaming.to } };
    if (!renamingOf(step, namesAfter(own, fileColumns))) return part;
    let renamed: Step[] = [...own, step];
    if (isSame(own.at(-1), { rename: { [renaming.to]: renaming.from } })) renamed = own.slice(0, -1);
    else if (edit.kind === "replace" && "derive" in edit.step && own.some((one) => isSame(one, preparation[edit.at])))
      [renamed] = renameInSteps(own, renaming);
    return renameInTrained({ ...part, basis: renamed.length > 0 ? { ...basis, steps: renamed } : basis }, renaming);
  }
  const follow = <T extends { basis: TrainingBasis }>(part: T): T => renamings.reduce(withName, part);
  const { model, proxies, remedies, alternatives } = before;
  return renamings.reduce(renameInChoices, {
    ...before,
    chosen: steps.length > 0 ? { ...before.chosen, preparation: steps } : chosen,
    ...(model && { model: follow(model) }),
    ...(proxies && { proxies: follow(proxies) }),
    ...(remedies && { remedies: follow(remedies) }),
    ...(alternatives && { alternatives: follow(alternatives) }),
  });
}
