// Sorts a pile of files into keys, hand-ins, and those that cannot be marked.

import { isKey, type Key, readKey } from "../../formats/homework/answer-key.js";
import { isSheet, readSheet, type Sheet } from "../../formats/homework/student-file.js";
import { filesIn, isZip, type Named, read } from "../../formats/zip.js";
import { quoted } from "../../results/format-text.js";
import { messageOf } from "../../ui/job.js";
import type { Gradebook, SetAside } from "./stored-gradebook.js";

interface Received extends Pick<Sheet, "homework" | "title" | "student" | "answers" | "savedAt"> {
  file: string;
}

export interface Submissions {
  keys: Key[];
  received: Received[];
  setAside: SetAside[];
}

/** Of one file, and of all that a zip holds. A key may hold a large table. */
const MAX_FILE_BYTES = 100e6;
const MAX_ZIP_BYTES = 500e6;
/** Milliseconds of work between two looks at the screen. */
const YIELD_INTERVAL = 50;

function sort({ name, bytes }: Named, submissions: Submissions): void {
  const text = new TextDecoder().decode(bytes);
  if (isKey(text)) return void submissions.keys.push(readKey(text));
  if (text.trim() === "") throw new Error("It is empty.");
  if (!isSheet(text))
    throw new Error("It is not a hand-in. A student saves one with “Save my hand-in”, beside the tasks in the lab.");
  const { kind, homework, title, student, answers, savedAt } = readSheet(text);
  if (kind !== "evenhand hand-in")
    throw new Error(`It is the file that ${quoted(student.name)} was given, with no answers in it.`);
  submissions.received.push({ file: name, homework, title, student, answers, savedAt });
}

export async function sortFiles(
  files: File[],
  signal: AbortSignal,
  onShare: (share: number) => void,
): Promise<Submissions> {
  const submissions: Submissions = { keys: [], received: [], setAside: [] };
  const putAside = (file: string) => (error: unknown) =>
    void submissions.setAside.push({ file, reason: messageOf(error) });
  let pausedAt = performance.now();
  /** A platform's download is a zip, in which a student's file may be zipped again. */
  const take = async (file: Named, done: number, share: number, depth: number): Promise<void> => {
    if (performance.now() - pausedAt > YIELD_INTERVAL) {
      onShare(done);
      await new Promise((resolve) => setTimeout(resolve));
      pausedAt = performance.now();
    }
    if (signal.aborted) return;
    if (!isZip(file.name) || depth > 1) return sort(file, submissions);
    const inner = filesIn(file, MAX_ZIP_BYTES);
    for (const [at, one] of inner.entries())
      await take(one, done + (share * at) / inner.length, share / inner.length, depth + 1).catch(putAside(one.name));
  };
  for (const [at, file] of files.entries()) {
    const most = isZip(file.name) ? MAX_ZIP_BYTES : MAX_FILE_BYTES;
    if (file.size > most) putAside(file.name)(`It has more than ${most / 1e6} MB.`);
    else
      await read(file)
        .then((named) => take(named, at / files.length, 1 / files.length, 0))
        .catch(putAside(file.name));
  }
  signal.throwIfAborted();
  return submissions;
}

/** Puts the hand-ins in the gradebook, and names the rest there. */
export function addSubmissions(
  book: Gradebook,
  key: Key,
  { received, setAside }: Pick<Submissions, "received" | "setAside">,
): void {
  const { homework, students } = key;
  const aside = [...setAside];
  const seen = new Map<string, number>();
  for (const { file, student, answers, savedAt, ...from } of received) {
    // Files of one name can come from several folders.
    const copies = (seen.get(`${file} ${student.id}`) ?? 0) + 1;
    seen.set(`${file} ${student.id}`, copies);
    const isOtherSetting = from.title === key.title;
    const other = isOtherSetting
      ? "another version of this homework, which has its own key"
      : `other homework, ${quoted(from.title)}`;
    if (from.homework !== homework)
      aside.push({ file, reason: `It is ${quoted(student.name)}’s hand-in for ${other}.` });
    else if (!students.some(({ id }) => id === student.id))
      aside.push({ file, reason: `${quoted(student.name)} is not in this key. Add the latest key.` });
    else book.add({ file: copies > 1 ? `${file} (${copies})` : file, student: student.id, savedAt, answers });
  }
  const brought = new Set([...received, ...setAside].map(({ file }) => file));
  book.setAside = [...book.setAside.filter(({ file }) => !brought.has(file)), ...aside];
}
