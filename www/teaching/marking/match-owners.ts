// Whose each hand-in is, from the identifier in it and from who uploaded it. Where the two disagree, the lecturer is asked.
import type { HandIn } from "../../formats/homework/answer-key.js";
import { type Person, plainId } from "../../formats/homework/class-list.js";
import { plainName, type Sender, senderFinder, senderOf } from "../../formats/homework/senders.js";
import { quoted } from "../../runtime/format-text.js";
import { groupBy } from "../../runtime/group-by.js";

/** A row of the gradebook. */
export interface Member extends Person {
  /** A student's id, or for a platform's row, what it is known by there. */
  key: string;
}

export interface Upload {
  /** The same for one sender's hand-ins under one identifier. */
  key: string;
  handIn: HandIn;
  sender: Sender | undefined;
  /** Whether the platform knows its sender as its owner, so that feedback under its path reaches them. */
  isOwnPath?: boolean;
  isDecided?: boolean;
}

export interface Question {
  upload: Upload;
  reason: string;
  /** Its sender, or failing that, whom it names. */
  likeliest: Member | undefined;
  /** The identifier is no one's, and the sender is known. */
  isMistyped: boolean;
  /** `null` for no one's. */
  decided: Member | null | undefined;
}

export interface Owners {
  members: Member[];
  uploads: Map<Member, Upload[]>;
  questions: Question[];
}

const byNames = new Intl.Collator(undefined, { numeric: true });

const beforeAt = (id: string): string => id.replace(/@.*/, "");
const only = <T>(items: T[] = []): T | undefined => (items.length === 1 ? items[0] : undefined);
const isNumber = (id: string): boolean => /^\d+$/.test(id);

/** What a decision remembers of an owner, so that it outlasts a later export. */
export const aliasesOf = ({ key, ids }: Member): string[] => [key, ...ids];

/** Unless the list `isWhole`, anyone who is not on it is added. */
export function matchOwners(
  handIns: HandIn[],
  listed: Member[],
  isWhole: boolean,
  decisions: Map<string, string[] | null>,
): Owners {
  const members = [...listed];
  const all = handIns.map((handIn): Upload => {
    const sender = senderOf(handIn.path ?? "");
    return { key: `${handIn.student} ${sender?.id ?? ""}`, handIn, sender };
  });
  const byStudent = groupBy(all, ({ handIn }) => [handIn.student]);
  const byAlias = groupBy(listed, aliasesOf);
  const byMailbox = groupBy(listed, ({ ids }) => ids.map(beforeAt));
  const byName = groupBy(listed, ({ name }) => [plainName(name)]);
  const findSender = senderFinder(listed);
  // Moodle's worksheet has no student numbers, so it can neither confirm nor deny one.
  const kinds = new Set(listed.flatMap(({ ids }) => ids.map(isNumber)));

  function namedIn({ handIn, sender }: Upload): Member | undefined {
    const { student, name = "", identifier = "" } = handIn;
    const id = plainId(identifier);
    const found = only(
      byAlias.get(student) ?? (id ? (byAlias.get(id) ?? byMailbox.get(id)) : byName.get(plainName(name))),
    );
    if (found || isWhole) return found;
    const isShared = new Set(byStudent.get(student)?.map(({ key }) => key)).size > 1;
    const added = {
      key: student,
      name: name || (!isShared && sender?.name) || identifier,
      identifier,
      ids: id ? [id] : [],
    };
    members.push(added);
    byAlias.set(student, [added]);
    return added;
  }

  function judge(upload: Upload, named: Member | undefined): Member | Omit<Question, "upload" | "decided"> {
    const { handIn, sender } = upload;
    const typed = quoted(handIn.identifier || handIn.name || "");
    const id = plainId(handIn.identifier ?? "");
    const senders = sender ? findSender(sender) : [];
    const sentBy = only(senders);
    const rival =
      sender && byStudent.get(handIn.student)?.find((other) => other.sender && other.sender.id !== sender.id);
    const from = quoted(sentBy?.name ?? sender?.name ?? "");
    const ask = (reason: string, isMistyped = false) => ({ reason, likeliest: sentBy ?? named, isMistyped });
    if (!sender) return named ?? ask(`It has the identifier ${typed}, which is no one’s in the gradebook.`);
    if (named && senders.includes(named) && (sentBy || !rival)) return named;
    if (named && sentBy)
      return ask(`${from} sent it, but it has the identifier of ${quoted(named.name)}. It may be a copy.`);
    if (rival)
      return ask(
        `${from} sent it, and ${quoted(rival.sender?.name ?? "")} sent one with the same identifier, ${typed}. One may be a copy.`,
      );
    if (named) return isWhole ? ask(`It has the identifier of ${quoted(named.name)}, but was sent by ${from}.`) : named;
    if (!sentBy)
      return ask(`${from} sent it, with the identifier ${typed}. Neither is one student’s in the gradebook.`);
    if (!id || !kinds.has(isNumber(id)) || sentBy.ids.includes(beforeAt(id))) return sentBy;
    return ask(`${from} sent it, with the identifier ${typed}, which is no one’s. It may be mistyped.`, true);
  }

  const uploads = new Map<Member, Upload[]>();
  const questions = new Map<string, Question>();
  const judged = all.map((upload) => ({ upload, verdict: judge(upload, namedIn(upload)) }));
  for (const { upload, verdict } of judged) {
    const aliases = decisions.get(upload.key);
    const decided = aliases === null ? null : aliases?.map((alias) => only(byAlias.get(alias))).find(Boolean);
    if ("reason" in verdict) questions.set(upload.key, { ...verdict, upload, decided });
    const owner = "reason" in verdict ? decided : verdict;
    if (!owner) continue;
    const senders = upload.sender ? findSender(upload.sender) : [];
    const isOwnPath = upload.sender && (senders.length === 0 || senders.includes(owner));
    uploads.set(owner, [...(uploads.get(owner) ?? []), { ...upload, isOwnPath, isDecided: "reason" in verdict }]);
  }
  const added = members.slice(listed.length).sort((a, b) => byNames.compare(a.name, b.name));
  return { members: [...listed, ...added], uploads, questions: [...questions.values()] };
}
