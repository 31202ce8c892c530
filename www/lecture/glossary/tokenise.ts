// Splits text into words for the search, and normalises plurals and British and American spelling.

const WORD = /[\p{L}\p{N}]+/gu;
const HYPHENATED = /[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)+/gu;
const STOP_WORDS = new Set(["a", "an", "and", "are", "for", "in", "is", "of", "the", "to", "what"]);

/** Each maps two spellings to one. The result need not be a word, since the text and the query both go through it. */
const SPELLING_RULES: [RegExp, string][] = [
  [/\p{M}/gu, ""],
  [/(?<=..)ies$/, "y"],
  [/(?<=.[^s])s$/, ""],
  // Equalised, analyse.
  [/z/g, "s"],
  // Neighbour.
  [/(?<=...)our/, "or"],
  // Centre, centred.
  [/(?<=..t)re$/, "er"],
  [/(?<=..t)red$/, "ered"],
  // Labelled.
  [/ll/g, "l"],
  // Offence, licence.
  [/(?<=f|lic)ence/, "ense"],
  [/ogue$/, "og"],
  [/dgement/, "dgment"],
  [/^grey/, "gray"],
  [/^scept/, "skept"],
  [/^artefact/, "artifact"],
  [/^programme$/, "program"],
];

export const wordsOf = (text: string): string[] => text.match(WORD) ?? [];

/** With “pre-processing” as one word too, and a class's name such as `ThresholdOptimizer` as two. */
export const indexedWordsOf = (text: string): string[] => [
  ...wordsOf(text),
  ...(text.match(HYPHENATED) ?? []).map((words) => words.replaceAll("-", "")),
  ...wordsOf(text)
    .map((word) => word.split(/(?<=\p{Ll})(?=\p{Lu})/u))
    .flatMap((parts) => (parts.length > 1 ? parts : [])),
];

const known = new Map<string, string>();

/** `null` for a stop word. */
export function normalise(word: string): string | null {
  const plain = word.toLowerCase();
  if (STOP_WORDS.has(plain)) return null;
  const normalised =
    known.get(plain) ?? SPELLING_RULES.reduce((text, [from, to]) => text.replace(from, to), plain.normalize("NFD"));
  known.set(plain, normalised);
  return normalised;
}

/** A phrase in a form that can be looked for in another, word for word. */
export const phraseOf = (text: string): string => ` ${wordsOf(text).map(normalise).filter(Boolean).join(" ")} `;
