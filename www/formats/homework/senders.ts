// Who uploaded a file, by the name that a platform gives it in its zip of submissions.
import { groupBy } from "../../runtime/group-by.js";
import { type Person, plainId, wordsOf } from "./class-list.js";

export interface Sender {
  platform: keyof typeof NAMES;
  /** The same for all of one student's files. */
  id: string;
  name: string;
  /** From the platform's own folder or name onwards. Feedback goes back under it. */
  path: string;
}

/** Blackboard's has the assignment's name and then the login, and either may hold an underscore. */
const NAMES = {
  Moodle: /^(?<name>.*?)_(?<id>\d+)_assignsubmission_/,
  Blackboard: /^(?<id>.+?_(?<name>[^_]+))_[^_]+_\d{4}(-\d\d){5}/,
  Brightspace: /^(?<id>\d+)-\d+ ?- (?<name>.+?) ?- /,
  Canvas: /^(?<name>.*?)_(late_)?(?<id>\d+)_\d+_/i,
};

export function senderOf(path: string): Sender | undefined {
  const parts = path.split("/");
  for (const [at, part] of parts.entries()) {
    for (const [platform, pattern] of Object.entries(NAMES) as [Sender["platform"], RegExp][]) {
      // Canvas makes no folders, so a folder with such a name is the lecturer's own.
      const { id, name = "" } =
        ((platform !== "Canvas" || at === parts.length - 1) && pattern.exec(part)?.groups) || {};
      if (id) return { platform, id, name, path: parts.slice(at).join("/") };
    }
  }
  return undefined;
}

/** What a platform adds to its zip: Blackboard's receipts, and Brightspace's list. */
export const isPlatformFile = (path: string): boolean => path === "index.html" || /_\d{4}(-\d\d){5}\.txt$/.test(path);

/** In any order of given and family names. */
export const plainName = (name: string): string => wordsOf(name).sort().join(" ");

/** Finds those whom a sender may be. Namesakes give several. */
export function senderFinder<P extends Person>(people: P[]): (sender: Sender) => P[] {
  const byName = groupBy(people, ({ name }) => [plainName(name)]);
  const byId = groupBy(people, ({ ids }) => ids.filter(Boolean));
  const byPlatformId = groupBy(people, ({ platformId }) => (platformId ? [platformId] : []));
  return ({ platform, id, name }) => {
    if (platform === "Blackboard") {
      // The longest ending that is someone's.
      const words = plainId(id).split("_");
      return words.map((_, at) => byId.get(words.slice(at + 1).join("_"))).find(Boolean) ?? [];
    }
    const hasOwnIds = byPlatformId.size > 0 && platform !== "Brightspace";
    return (hasOwnIds ? byPlatformId.get(id) : byName.get(plainName(name))) ?? [];
  };
}
