// Finds terms, formulas and slides by any of a term's names.
import MiniSearch, { type SearchOptions } from "minisearch";
import { type Content, type Formula, type Passage, type Term, textOf } from "../extract-glossary.js";
import { indexedWordsOf, normalise, phraseOf, wordsOf } from "./tokenise.js";

export interface FoundSlide extends Passage {
  title: string;
  /** Its paragraph that best matches the query. */
  excerpt: string;
}

export interface Found {
  terms: Term[];
  formulas: Formula[];
  slides: FoundSlide[];
  /** The normalised words of the text that matched. */
  words: Set<string>;
}

interface Paragraph {
  text: string;
  /** Normalised, without repeats. */
  words: string[];
}

interface Fields {
  title: string;
  synonyms: string;
  text: string;
}

/** An excerpt may be on a projector, so it gives away neither an answer nor a cue. */
const UNSEARCHED = ".answer, .why, .cue";
const MIN_PREFIX_LENGTH = 2;

const EXACT: SearchOptions = {
  tokenize: wordsOf,
  combineWith: "AND",
  prefix: (word, at, words) => word.length >= MIN_PREFIX_LENGTH || (at > 0 && at === words.length - 1),
  boost: { title: 6, synonyms: 3 },
};
const FUZZY: SearchOptions = { ...EXACT, fuzzy: 0.2 };

/** Gives the items that match, the best first. The words that matched are added to `words`. */
type Finder<T> = (query: string, options: SearchOptions, words: Set<string>) => T[];

function finderOf<T>(items: T[], fieldsOf: (item: T) => Fields): Finder<T> {
  const index = new MiniSearch({
    fields: ["title", "synonyms", "text"],
    tokenize: indexedWordsOf,
    processTerm: normalise,
  });
  index.addAll(items.map((item, id) => ({ id, ...fieldsOf(item) })));
  return (query, options, words) => {
    const results = index.search(query, options);
    for (const word of results.flatMap(({ terms }) => terms)) words.add(word);
    return results.map(({ id }) => items[id] as T);
  };
}

const namesOf = ({ name, also }: Term): string[] => [textOf(name), ...(also ? textOf(also).split(";") : [])];

/** A name may be followed by its library, in brackets. */
const phrasesOf = (term: Term): string[] => namesOf(term).map((name) => phraseOf(name.replace(/\(.*\)/, "")));

const titleOf = ({ chapter, slide }: Passage): string => chapter.slides.find(({ id }) => id === slide)?.title ?? "";

const paragraphsOf = ({ section }: Passage): Paragraph[] =>
  [...section.querySelectorAll("p, li, h3, th, td, figcaption")]
    .filter((element) => !element.closest(UNSEARCHED))
    .map(textOf)
    .map((text) => ({ text, words: [...new Set(phraseOf(text).trim().split(" "))] }));

/** The paragraph with most of the words; of several, the longest, which is rarely just a label. */
function excerptOf(paragraphs: Paragraph[], words: Set<string>): string {
  const matches = (paragraph: Paragraph): number => paragraph.words.filter((word) => words.has(word)).length;
  return paragraphs.toSorted((a, b) => matches(b) - matches(a) || b.text.length - a.text.length)[0]?.text ?? "";
}

export function searchOf({ terms, formulas, passages }: Content): (query: string) => Found {
  const phrases = new Map(terms.map((term) => [term, phrasesOf(term)]));
  const paragraphs = new Map(passages.map((passage) => [passage, paragraphsOf(passage)]));

  /** Every name of the terms that a title mentions, or that the slide defines. */
  const synonymsOf = (title: string, slide?: string): string => {
    const heading = phraseOf(title);
    return terms
      .filter((term) => term.slide === slide || heading.includes(phrases.get(term)?.[0] ?? ""))
      .flatMap(namesOf)
      .join(" ");
  };
  const findTerms = finderOf(terms, (term) => ({
    title: textOf(term.name),
    synonyms: namesOf(term).slice(1).join(" "),
    text: term.meaning.map(textOf).join(" "),
  }));
  const findFormulas = finderOf(formulas, ({ name, figure }) => ({
    title: name,
    synonyms: synonymsOf(name),
    text: [...figure.querySelectorAll("figcaption")].map(textOf).join(" "),
  }));
  const findSlides = finderOf(passages, (passage) => ({
    title: titleOf(passage),
    synonyms: synonymsOf(titleOf(passage), passage.slide),
    text: (paragraphs.get(passage) ?? []).map(({ text }) => text).join(" "),
  }));

  const find = (query: string, options: SearchOptions): Found => {
    const words = new Set<string>();
    const isNamed = (term: Term): number => Number(phrases.get(term)?.includes(phraseOf(query)));
    return {
      terms: findTerms(query, options, words).sort((a, b) => isNamed(b) - isNamed(a)),
      formulas: findFormulas(query, options, words),
      slides: findSlides(query, options, words).map((passage) => ({
        ...passage,
        title: titleOf(passage),
        excerpt: excerptOf(paragraphs.get(passage) ?? [], words),
      })),
      words,
    };
  };
  return (query) => {
    const found = find(query, EXACT);
    return found.words.size > 0 ? found : find(query, FUZZY);
  };
}
