// Finds the works that a text cites, by their authors and year.
import { textOf } from "../extract-glossary.js";

const YEAR = /\b(?:1[89]|20)\d\d[a-z]?\b/g;
const NAME = /\p{Lu}[\p{L}’'-]+/gu;

const namesIn = (text: string): string[] => (text.match(NAME) ?? []).map((name) => name.replace(/[’']s$/, ""));

function worksOf(citation: string, works: string[]): string[] {
  const [first, ...others] = namesIn(citation);
  return (citation.match(YEAR) ?? []).flatMap((year) => {
    const candidates = works.filter((work) => namesIn(work)[0] === first && work.includes(`(${year}`));
    // One author may lead two teams in a year.
    const closest = candidates.filter((work) => others.every((name) => namesIn(work).includes(name)));
    return closest.length > 0 ? closest : candidates;
  });
}

/** Each once, in alphabetical order. */
export function citedWorks(citations: Element[], references: HTMLElement[]): HTMLElement[] {
  const byText = new Map(references.map((reference) => [textOf(reference), reference]));
  const cited = new Set(citations.flatMap((citation) => worksOf(textOf(citation), [...byText.keys()])));
  return [...cited].sort((a, b) => a.localeCompare(b, "en")).map((work) => byText.get(work) as HTMLElement);
}
