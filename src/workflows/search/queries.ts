import { hasChinese, termsOf } from "../../retrieval/terms.ts";
import type { Listing } from "../../sources/listing.ts";
import type { Adviser } from "./advice.ts";
import { shareOfWords } from "./fit.ts";
import { byGlossary, spelledOut } from "./glossary.ts";

const MOST_WORDS = 10;
const FEWEST_WORDS = 2;
const CHARACTERS_A_WORD = 2;
/** They say little of a topic, but a search that demands every word would demand them too. */
const VAGUE =
  /^(?:approach(?:es)?|methods?|techniques?|ways?|us(?:e[ds]?|ing)|based|best|better|improv(?:e[ds]?|ing)|affects?|effects?|impacts?|roles?|helps?|makes?|works?|really|good|new|novel|applications?|stud(?:y|ies)|research|papers?)$/i;

export interface Queries {
  queries: string[];
  /** Those that say the whole topic, by which a result is judged to be on it. */
  wordings: string[];
  /** Set when a Chinese topic was put into English with no model. */
  glossary?: ReturnType<typeof byGlossary>;
}

/** The words of a text that a search can use, as they were written. */
export function keywords(text: string): string[] {
  const words = text.match(/[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}'+.-]*[\p{L}\p{N}\p{M}+])?/gu) ?? [];
  const telling = words
    .map((word) => word.replace(/'s$/, ""))
    .filter((word, at) => termsOf(word).length > 0 || (at > 0 && /^[A-HJ-Z]$/.test(word)));
  const sharp = telling.filter((word) => !VAGUE.test(word));
  const kept = sharp.length >= FEWEST_WORDS ? sharp : telling.length > 0 ? telling : words;
  return [...new Set(kept)].slice(0, MOST_WORDS);
}

export async function queriesFor(topic: string, adviser: Adviser): Promise<Queries> {
  const advised = topic ? await adviser.queriesFor(topic) : [];
  if (advised.length > 0) return { queries: advised, wordings: advised };
  const own = [keywords(topic).join(" ")];
  if (!hasChinese(topic)) return { queries: own, wordings: own };
  const { english, untranslated } = byGlossary(topic);
  // What the glossary lacks may be the heart of the topic, so the Chinese is searched for as well.
  const queries = [...(english ? [keywords(english).join(" ")] : []), ...(untranslated.length > 0 ? own : [])];
  const isMostlyLost = untranslated.join("").length >= english.split(" ").length * CHARACTERS_A_WORD;
  return { queries, wordings: isMostlyLost ? own : queries, glossary: { english, untranslated } };
}

/** A second query, made with no model: abbreviations spelled out, or else without the words that results lack most. */
export function loosened(query: string, results: Listing[]): string | undefined {
  if (spelledOut(query) !== query) return keywords(spelledOut(query)).join(" ");
  const words = query.split(" ");
  if (words.length <= FEWEST_WORDS) return undefined;
  const uses = words.map((word) => ({
    word,
    count: results.filter(({ title, abstract }) => shareOfWords([word], `${title} ${abstract ?? ""}`) > 0).length,
  }));
  const kept = uses
    .sort((a, b) => b.count - a.count || b.word.length - a.word.length)
    .slice(0, Math.max(FEWEST_WORDS, Math.floor(words.length * 0.6)));
  return words.filter((word) => kept.some((one) => one.word === word)).join(" ");
}
