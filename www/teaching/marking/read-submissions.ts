// Sorts a pile of files into keys, hand-ins, and those that cannot be marked.

import { isKey, type Key, readKey } from "../../formats/homework/answer-key.js";
import { isStudentFile, readStudentFile, type StudentFile } from "../../formats/homework/student-file.js";
import { isZip, type NamedFile, readFile, unzip } from "../../formats/zip.js";
import { quoted } from "../../results/format-text.js";
import { messageOf } from "../../ui/background-job.js";
import type { Gradebook, RejectedFile } from "./stored-gradebook.js";

interface Received extends Pick<StudentFile, "homework" | "title" | "student" | "answers" | "savedAt"> {
  file: string;
}

export interface Submissions {
  keys: Key[];
  received: Received[];
  rejected: RejectedFile[];
}

/** Size limits for one file, and for a zip's contents. A key may hold a large table. */
const MAX_FILE_BYTES = 100e6;
const MAX_ZIP_BYTES = 500e6;
/** Milliseconds of work before yielding to the browser. */
const YIELD_INTERVAL = 50;

function classify({ name, bytes }: NamedFile, submissions: Submissions): void {
  const text = new TextDecoder().decode(bytes);
  if (isKey(text)) return void submissions.keys.push(readKey(text));
  if (text.trim() === "") throw new Error("It is empty.");
  if (!isStudentFile(text))
    throw new Error("It is not a hand-in. A student saves one with “Save my hand-in”, beside the tasks in the lab.");
  const { kind, homework, title, student, answers, savedAt } = readStudentFile(text);
  if (kind !== "evenhand hand-in")
    throw new Error(`It is the file that ${quoted(student.name)} was given, with no answers in it.`);
  submissions.received.push({ file: name, homework, title, student, answers, savedAt });
}

export async function classifyFiles(
  files: File[],
  signal: AbortSignal,
  onFraction: (share: number) => void,
): Promise<Submissions> {
  const submissions: Submissions = { keys: [], received: [], rejected: [] };
  const reject = (file: string) => (error: unknown) =>
    void submissions.rejected.push({ file, reason: messageOf(error) });
  let pausedAt = performance.now();
  /** A platform's download is a zip, in which a student's file may be zipped again. */
  const take = async (file: NamedFile, done: number, share: number, depth: number): Promise<void> => {
    if (performance.now() - pausedAt > YIELD_INTERVAL) {
      onFraction(done);
      await new Promise((resolve) => setTimeout(resolve));
      pausedAt = performance.now();
    }
    if (signal.aborted) return;
    if (!isZip(file.name) || depth > 1) return classify(file, submissions);
    const inner = unzip(file, MAX_ZIP_BYTES);
    for (const [at, one] of inner.entries())
      await take(one, done + (share * at) / inner.length, share / inner.length, depth + 1).catch(reject(one.name));
  };
  for (const [at, file] of files.entries()) {
    const maxBytes = isZip(file.name) ? MAX_ZIP_BYTES : MAX_FILE_BYTES;
    if (file.size > maxBytes) reject(file.name)(`It has more than ${maxBytes / 1e6} MB.`);
    else
      await readFile(file)
        .then((named) => take(named, at / files.length, 1 / files.length, 0))
        .catch(reject(file.name));
  }
  signal.throwIfAborted();
  return submissions;
}

/** Puts the hand-ins in the gradebook, and names the rest there. */
export function addSubmissions(
  book: Gradebook,
  key: Key,
  { received, rejected }: Pick<Submissions, "received" | "rejected">,
): void {
  const { homework, students } = key;
  const allRejected = [...rejected];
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
      allRejected.push({ file, reason: `It is ${quoted(student.name)}’s hand-in for ${other}.` });
    else if (!students.some(({ id }) => id === student.id))
      allRejected.push({ file, reason: `${quoted(student.name)} is not in this key. Add the latest key.` });
    else book.add({ file: copies > 1 ? `${file} (${copies})` : file, student: student.id, savedAt, answers });
  }
  const brought = new Set([...received, ...rejected].map(({ file }) => file));
  book.rejected = [...book.rejected.filter(({ file }) => !brought.has(file)), ...allRejected];
}
