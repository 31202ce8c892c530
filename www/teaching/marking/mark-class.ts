// The class's results, from the key and all that has been handed in, marked and decided.
import type { Expected, HandIn, Key, ManualMark, SetTask } from "../../formats/homework/answer-key.js";
import { plainId } from "../../formats/homework/class-list.js";
import { markOf, overruled, type StudentResult, totalOf } from "./grade-answers.js";
import { type Member, matchOwners, type Question, type Upload } from "./match-owners.js";
import { editionIn, methodOf, tableOf } from "./solve-hand-ins.js";

export type Marking = Required<NonNullable<Key["marking"]>>;

export interface ClassResults {
  results: StudentResult[];
  questions: Question[];
  /** Hand-ins that this key cannot mark. */
  waiting: { file: string; reason: string }[];
  /** Those whose right answers are yet to be worked out. */
  unsolved: { handIn: HandIn; tasks: SetTask[] }[];
}

export const markId = ({ student, task, answer }: Pick<ManualMark, "student" | "task" | "answer">): string =>
  JSON.stringify([student, task, answer]);

interface Answers {
  /** `null` where the table has none, and `undefined` until it is worked out. */
  expected: (Expected | null | undefined)[];
  biasedAgainst?: string | undefined;
}

/** By the key alone. `listed` is the platform's class, if the lecturer has given it. */
export function markClass(
  key: Key | undefined,
  marking: Omit<Marking, "marks">,
  listed: Member[] | undefined,
): ClassResults {
  if (!key) return { results: [], questions: [], waiting: [], unsolved: [] };
  const { tasks } = key;
  const methods = tasks.map(methodOf);
  const students = new Map(key.students.map((student) => [student.id, student]));
  const solved = new Map(marking.solved.map((one) => [one.table, one]));

  function answersTo(key: Key, handIn: HandIn): Answers {
    const student = students.get(handIn.student);
    const isAsSet = key.edition ? editionIn(key, handIn)?.id === key.edition : !handIn.edition;
    if (student && isAsSet) return student;
    const found = solved.get(tableOf(key, handIn));
    return { ...found, expected: methods.map((method) => found?.expected[method]) };
  }

  const waiting: ClassResults["waiting"] = [];
  const unsolved = new Map<string, ClassResults["unsolved"][number]>();
  const handIns = marking.handIns.flatMap((stored): HandIn | [] => {
    const { name, identifier } = { ...students.get(stored.student), ...stored };
    const handIn = { ...stored, name, identifier };
    const { expected } = answersTo(key, handIn);
    const lacking = tasks.filter((_, at) => expected[at] === undefined);
    const edition = editionIn(key, handIn);
    const wait = (reason: string): [] => {
      waiting.push({ file: handIn.file, reason });
      return [];
    };
    if ((handIn.revision ?? 0) > (key.revision ?? 0))
      return wait("It is of a later revision than this key. Add the latest key.");
    if (lacking.length === 0) return handIn;
    if (!edition || name === undefined) return wait("Its student is not in this key. Add the latest key.");
    if (!edition.isSimulated && !edition.records) return wait("A saved marking lacks your table. Add the key.");
    unsolved.set(tableOf(key, handIn), { handIn, tasks: lacking });
    return handIn;
  });

  const roster = key.students.map(({ id, name, identifier }) => ({
    key: id,
    name,
    identifier,
    ids: identifier ? [plainId(identifier)] : [],
  }));
  const decisions = new Map(marking.decisions.map(({ upload, owner }) => [upload, owner]));
  const { members, uploads, questions } = matchOwners(handIns, listed ?? roster, listed !== undefined, decisions);
  const inDoubt = new Set(questions.flatMap(({ decided, likeliest }) => (decided === undefined ? likeliest : [])));
  const preferred = new Map(
    marking.preferences.map(({ student, savedAt, givenAt }) => [`${student} ${savedAt}`, givenAt + 1]),
  );
  const preference = ({ handIn }: Upload): number => preferred.get(`${handIn.student} ${handIn.savedAt}`) ?? 0;
  const byRank = (a: Upload, b: Upload): number =>
    preference(b) - preference(a) ||
    b.handIn.savedAt - a.handIn.savedAt ||
    Number(Boolean(b.sender)) - Number(Boolean(a.sender)) ||
    a.handIn.file.length - b.handIn.file.length ||
    a.handIn.file.localeCompare(b.handIn.file);

  const results = members.map((member): StudentResult => {
    const [upload, ...others] = (uploads.get(member) ?? []).sort(byRank);
    const common = { member, others: others.map(({ handIn }) => handIn), isInDoubt: inDoubt.has(member) };
    if (!upload) return { ...common, marks: [], total: undefined };
    const { handIn, sender, isOwnPath, isDecided } = upload;
    const { expected, biasedAgainst } = answersTo(key, handIn);
    // A copy has its original's answers, and must not share the points that are given to them from now on.
    const student = isDecided ? upload.key : handIn.student;
    const ownMarks = tasks.map((task, at) => {
      const place = handIn.tasks ? handIn.tasks.indexOf(task.id) : task.id;
      const wasAsked = place >= 0 && (handIn.tasks !== undefined || place < handIn.answers.length);
      const marked = { student, task: task.id, answer: handIn.answers[place] ?? "" };
      return markOf(task, marked, wasAsked ? expected[at] : "not asked");
    });
    const path = isOwnPath ? sender?.path : undefined;
    return {
      ...common,
      handIn,
      path,
      biasedAgainst,
      marks: ownMarks,
      total: common.isInDoubt ? undefined : totalOf(ownMarks),
    };
  });
  return { results, questions, waiting, unsolved: [...unsolved.values()] };
}

/** The results with the marks that people have given. It is a step of its own, since those change at every key. */
export function withManualMarks(byKey: ClassResults, tasks: SetTask[], given: ManualMark[]): ClassResults {
  const byId = new Map(given.map((mark) => [markId(mark), mark]));
  const markedTasks = new Set(given.map(({ task }) => task));
  const results = byKey.results.map((result): StudentResult => {
    const { student = "" } = result.handIn ?? {};
    const marks = result.marks.map((mark, at) => {
      if (!markedTasks.has(mark.task)) return mark;
      const own = byId.get(markId(mark));
      const shared = student === mark.student ? own : byId.get(markId({ ...mark, student }));
      const manual =
        own && shared
          ? { ...own, points: (own.pointsAt ? own : shared).points, comment: (own.commentAt ? own : shared).comment }
          : (own ?? shared);
      return manual ? overruled(mark, tasks[at] as SetTask, manual) : mark;
    });
    if (!marks.some(({ manual }) => manual)) return result;
    return { ...result, marks, total: result.isInDoubt ? undefined : totalOf(marks) };
  });
  return { ...byKey, results };
}
