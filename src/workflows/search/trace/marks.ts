import { wordsOf } from "../../../sources/title-match.ts";

const NUMBERED = /(?:\[|(?<=[a-z]{3}[.,;)]?)\^\{)(\d{1,3}(?:\s*[,;–—-]\s*\d{1,3})*)[\]}]/g;
const NAMED = /(\p{Lu}[\p{L}'’-]+)(?: et al\.?| (?:and|&) \p{Lu}[\p{L}'’-]+)?,? [([]?((?:19|20)\d\d)([a-z])?\b/gu;
const LONGEST_RANGE = 20;
/** An entry's first author stands within this many words of its start. */
const FIRST_AUTHOR_WORDS = 5;

export const withoutCitationMarks = (sentence: string): string => sentence.replace(NUMBERED, "").replace(NAMED, "");

function numbersIn(sentence: string): number[] {
  return [...sentence.matchAll(NUMBERED)]
    .flatMap(([, list = ""]) => list.split(/[,;]/))
    .flatMap((range) => {
      const [first = 0, last = first] = range.split(/[–—-]/).map(Number);
      return Array.from({ length: Math.min(last - first + 1, LONGEST_RANGE) }, (_, at) => first + at);
    });
}

/** The entries of a reference list that a sentence cites, by number or by author and year. */
export function entriesCitedBy(sentence: string, entries: string[]): string[] {
  const labelOf = (entry: string): number => Number(/^\[?(\d{1,3})[\].\s]/.exec(entry)?.[1]);
  const numbers = numbersIn(sentence);
  const names = [...sentence.matchAll(NAMED)];
  return entries.filter((entry) => {
    const opening = wordsOf(entry.split(/,| and | & /)[0] ?? "").slice(0, FIRST_AUTHOR_WORDS);
    const isNamed = ([, name = "", year = "", letter = ""]: RegExpExecArray): boolean =>
      entry.includes(year + letter) && wordsOf(name).every((word) => opening.includes(word));
    return numbers.includes(labelOf(entry)) || names.some(isNamed);
  });
}
