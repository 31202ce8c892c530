// Which task of a revised homework is which of the last, so that answers and marks follow it wherever it moves.

import { distance } from "fastest-levenshtein";
import type { SetTask } from "../../formats/homework/answer-key.js";
import { type AnswerFormat, optionIds } from "../../formats/homework/student-file.js";
import { isSame } from "../../runtime/same-json.js";
import { idOf } from "../../runtime/sha256.js";
import type { Task } from "./compile.js";

type Written = Omit<SetTask, "id">;
type Rule<T> = (one: T, earlier: T) => boolean;

/** From 0 to 1. Above this, two texts are taken for one that was edited. */
const ALIKE = 0.5;
const MAX_COMPARED = 1000;

const textOf = (markup: string): string => markup.replace(/<[^>]*>/g, "").slice(0, MAX_COMPARED);
const likeness = (a: string, b: string): number => 1 - distance(a, b) / Math.max(a.length, b.length, 1);
const optionsOf = (asked: AnswerFormat): string[] => (asked.kind === "choice" ? asked.options : []);

/** Every task is compared with every other, so what is compared is worked out once for each. */
function onceEach<V>(read: (task: Written) => V): (task: Written) => V {
  const known = new WeakMap<Written, V>();
  return (task) => (known.has(task) ? known : known.set(task, read(task))).get(task) as V;
}

const wordingOf = onceEach(({ title, prompt, asked }) =>
  textOf([title, prompt, ...optionsOf(asked).toSorted()].join("\n")),
);

/** What is computed, or the number that is right, whatever the tolerance. `undefined` for a choice or an essay. */
const subjectOf = onceEach(({ solution }): string | undefined => {
  const { tolerance: _, ...rest } = (solution ?? { kind: "text" }) as Task["solution"] & { tolerance?: number };
  if ("measure" in rest) return JSON.stringify(rest);
  return rest.kind === "number" ? String(rest.key.value) : undefined;
});

/** Pairs by each rule in turn, the most alike first. Gives each item's earlier self, and the rule that found it. */
function pairUp<T, E extends T>(
  items: T[],
  earlier: E[],
  wording: (one: T) => string,
  rules: Rule<T>[],
): Map<number, [E, number]> {
  const pairs = new Map<number, [E, number]>();
  const left = new Set(earlier);
  for (const [rank, fits] of rules.entries()) {
    const candidates = items.flatMap((one, at) =>
      (pairs.has(at) ? [] : [...left]).flatMap((other) =>
        fits(one, other) ? { at, other, score: likeness(wording(one), wording(other)) } : [],
      ),
    );
    for (const { at, other } of candidates.sort((a, b) => b.score - a.score))
      if (!pairs.has(at) && left.delete(other)) pairs.set(at, [other, rank]);
  }
  return pairs;
}

/** From the content, so that two people who make the same change get the same id. It is no place in a list. */
function freshId(content: unknown, taken: Set<number>): number {
  let id = 1e6 + Number.parseInt(idOf(content).slice(0, 7), 16);
  while (taken.has(id)) id++;
  taken.add(id);
  return id;
}

function withOptionIds(asked: AnswerFormat, earlier: AnswerFormat): AnswerFormat {
  if (asked.kind !== "choice") return asked;
  const placed = (format: AnswerFormat) => optionsOf(format).map((text, at) => ({ text, at }));
  const [now, before, earlierIds] = [placed(asked), placed(earlier), optionIds(earlier)];
  const pairs = pairUp(now, before, ({ text }) => textOf(text), [
    (a, b) => a.text === b.text,
    (a, b) => likeness(textOf(a.text), textOf(b.text)) > ALIKE,
    (a, b) => now.length === before.length && a.at === b.at,
  ]);
  const taken = new Set(earlierIds);
  const ids = now.map(({ text }, at) => earlierIds[pairs.get(at)?.[0].at ?? -1] ?? freshId(text, taken));
  return ids.every((id, at) => id === at) ? asked : { ...asked, ids };
}

export interface Identified {
  tasks: SetTask[];
  retired: SetTask[];
  added: SetTask[];
  removed: SetTask[];
  /** How many were rewritten past recognition, and are known only by their place. */
  guessed: number;
}

/** A task whose wording and solution both change asks something else, and so is a new one. */
export function identifyTasks(compiled: Task[], last: SetTask[] = [], retired: SetTask[] = []): Identified {
  const written = compiled.map(({ part, ...task }): Written => task);
  const isSameSubject: Rule<Written> = (a, b) => subjectOf(a) === subjectOf(b) || b.solution === undefined;
  const isSameWording: Rule<Written> = (a, b) => a.prompt === b.prompt && wordingOf(a) === wordingOf(b);
  const rules: Rule<Written>[] = [
    (a, b) => isSameWording(a, b) && isSameSubject(a, b),
    isSameWording,
    (a, b) => subjectOf(a) !== undefined && subjectOf(a) === subjectOf(b),
    (a, b) => isSameSubject(a, b) && likeness(wordingOf(a), wordingOf(b)) > ALIKE,
    (a, b) => isSameSubject(a, b) && a.title !== "" && a.title === b.title,
    (a, b) =>
      written.length === last.length &&
      written.indexOf(a) === last.indexOf(b as SetTask) &&
      isSame(a.solution, b.solution),
  ];
  const earlier = [...last, ...retired];
  const ofOneKind = rules.map(
    (fits): Rule<Written> =>
      (a, b) =>
        a.asked.kind === b.asked.kind && fits(a, b),
  );
  const pairs = pairUp(written, earlier, wordingOf, ofOneKind);
  const taken = new Set(earlier.map(({ id }) => id));
  const tasks = written.map((task, at): SetTask => {
    const [before] = pairs.get(at) ?? [];
    if (!before) return { id: freshId([wordingOf(task), subjectOf(task)], taken), ...task };
    return { id: before.id, ...task, asked: withOptionIds(task.asked, before.asked) };
  });
  const notIn = (others: SetTask[]) => (task: SetTask) => !others.some(({ id }) => id === task.id);
  return {
    tasks,
    retired: earlier.filter(notIn(tasks)),
    added: tasks.filter(notIn(last)),
    removed: last.filter(notIn(tasks)),
    guessed: [...pairs.values()].filter(([, rank]) => rank === rules.length - 1).length,
  };
}
