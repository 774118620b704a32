import { hashTerm } from "../retrieval/index/postings.ts";
import { termsOf } from "../retrieval/terms.ts";

/** A paper or a record, as far as ranking reads it. */
export interface Text {
  title: string;
  abstract: string;
  authors?: readonly string[];
}

/** How often each word and each pair of words stands in a text, by its hash. */
export type TermCounts = Map<number, number>;

const WORD = /\p{Script=Han}+|(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}]){2,}/gu;
const TITLE_COUNTS = 2;
const MOST_WORDS_KEPT = 200_000;
/** Small enough for the engine to keep as a plain integer. The lowest bit tells a pair from a word. */
const HASH_BITS = 0x3fff_fffe;

export const isPair = (term: number): boolean => (term & 1) === 1;

export const textToEmbed = ({ title, abstract }: Text): string => [title, abstract].filter(Boolean).join(". ");

const knownWords = new Map<string, number[]>();

/** Unlike a search, it keeps stop words: "review of" and "were randomised" tell one kind of study from another. */
function hashesOf(word: string): number[] {
  const known = knownWords.get(word);
  if (known) return known;
  const stems = termsOf(word);
  const hashes = (stems.length > 0 ? stems : [word]).map((stem) => hashTerm(stem) & HASH_BITS);
  if (knownWords.size === MOST_WORDS_KEPT) knownWords.clear();
  knownWords.set(word, hashes);
  return hashes;
}

export function countTerms({ title, abstract }: Text): TermCounts {
  const counts: TermCounts = new Map();
  function count(text: string, times: number): void {
    const add = (term: number) => counts.set(term, (counts.get(term) ?? 0) + times);
    let previous: number | undefined;
    for (const word of text.toLowerCase().match(WORD) ?? []) {
      for (const term of hashesOf(word)) {
        add(term);
        if (previous !== undefined) add(((Math.imul(previous, 0x9e3779b1) ^ term) & HASH_BITS) | 1);
        previous = term;
      }
    }
  }
  count(title, TITLE_COUNTS);
  count(abstract, 1);
  return counts;
}
