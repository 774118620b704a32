/** Finds papers by their text, through the index. Only the papers that are found are opened. */
import type { Turn } from "../../chat/turn.ts";
import type { Passage } from "../../citations/citation.ts";
import { countPapers, listPapers, type Shelved } from "../../library/shelf.ts";
import { type Hit, searchLibrary } from "../../retrieval/index/library-search.ts";
import { passagesOf } from "../../retrieval/passages.ts";
import { passageTerms } from "../../retrieval/search.ts";
import { hasChinese, termsOf } from "../../retrieval/terms.ts";
import { keyTermsOf } from "../ask/question.ts";
import { distinctPapers, idsOf } from "./focus.ts";
import { openPapers } from "./open-papers.ts";

/** One question opens no more papers than this, unless they were named or are in focus. */
export const MOST_FOUND = 5;
const HITS = 30;

async function hitsFor(turn: Turn, text: string, among?: Shelved[]): Promise<Hit[]> {
  // The passages of the papers that are chosen get reranked afterwards.
  const search = { text, limit: HITS, rerank: false, signal: turn.signal, ...(among && { paperIds: idsOf(among) }) };
  return searchLibrary(turn.services, await turn.scope(), search);
}

const papersOf = (hits: Hit[]): Shelved[] => distinctPapers(hits.map(({ shelved }) => shelved));
const termsAround = (passage: Passage): string[] => [...passageTerms(passage), ...termsOf(passage.source.title)];

/** The papers that match best. A library no larger than that is taken whole, since few words may match. */
export async function bestPapers(turn: Turn, text: string, among?: Shelved[]): Promise<Shelved[]> {
  const [{ db }, scope] = [turn.services, await turn.scope()];
  if (among && among.length <= MOST_FOUND) return among;
  if (!among && (await countPapers(db, scope)) <= MOST_FOUND) return listPapers(db, scope);
  return papersOf(await hitsFor(turn, text, among)).slice(0, MOST_FOUND);
}

/** The papers that match, and those of them in which one passage has all of the text's key terms. */
export async function papersOn(
  turn: Turn,
  text: string,
  among?: Shelved[],
): Promise<{ near: Shelved[]; sure: Shelved[] }> {
  const terms = keyTermsOf(text);
  const hits = terms.length > 0 ? await hitsFor(turn, text, among) : [];
  const whole = hits.filter(({ passage }) => new Set(termsAround(passage)).isSupersetOf(new Set(terms)));
  return { near: papersOf([...whole, ...hits]), sure: papersOf(whole) };
}

/** The key terms of a text that these papers never use. Chinese is not missed in English, nor English in Chinese. */
export async function termsLacking(turn: Turn, papers: Shelved[], text: string): Promise<string[]> {
  const known = new Set((await openPapers(turn, papers)).flatMap(passagesOf).flatMap(termsAround));
  const isChinese = [...known].filter(hasChinese).length > known.size / 2;
  return keyTermsOf(text).filter((term) => !known.has(term) && hasChinese(term) === isChinese);
}

/** Whether one passage has all of a description's terms. Scattered over a paper, or over several, they describe nothing. */
export async function speakOf(turn: Turn, papers: Shelved[], description: string): Promise<boolean> {
  const passages = (await openPapers(turn, papers)).flatMap(passagesOf).map((passage) => new Set(termsAround(passage)));
  const known = new Set(passages.flatMap((terms) => [...terms]));
  const wanted = keyTermsOf(description).filter((term) => known.has(term));
  const isTogether = passages.some((terms) => wanted.every((term) => terms.has(term)));
  return isTogether && (await termsLacking(turn, papers, description)).length === 0;
}
