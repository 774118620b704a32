import type { Claim, Passage } from "../../citations/citation.ts";
import type { Reranker } from "../../models/encoder.ts";
import { indexTerms } from "../../retrieval/bm25.ts";
import {
  doWithout,
  embeddingText,
  passageTerms,
  queryText,
  type Search,
  searchPassages,
} from "../../retrieval/search.ts";
import { hasChinese, termsOf } from "../../retrieval/terms.ts";
import { extractOf, repeats, type Sentence, sentencesIn } from "../grounding/extracts.ts";
import { sentencePicker } from "../grounding/topic-extracts.ts";
import { type Topic, topicScore } from "../grounding/topics.ts";
import { backgroundOf, keyTermsOf, type Question } from "./question.ts";

const MOST_EXTRACTS = 3;
const PASSAGES_SEARCHED = 24;
/** Of the key terms, weighed by rarity: the share that a passage needs, and that its sentence needs. */
const PASSAGE_SHARE = 0.6;
const SENTENCE_SHARE = 0.34;
/** A further extract has to be nearly as good as the best. */
const RUNNER_UP_SHARE = 0.75;
const FORM_WORTH = 0.3;
const PHRASE_WORTH = 0.4;
/** A word that the paper never uses is the best sign that it does not say. */
const UNKNOWN_TERM_WEIGHT = 1.3;

/** The reranker reads the sentences of so many passages. The figures that follow are in its log-odds. */
const PASSAGES_READ = 3;
const PASSAGE_MARGIN = 5;
const RUNNER_UP_MARGIN = 3;
const PASSAGE_WORTH = 0.5;
const FIT_WORTH = 2;
/** What an answer needs, and what it needs when the paper never uses a name or a thing that was asked for. */
const LEAST_ODDS = -8;
const LEAST_ODDS_WITHOUT_TERM = -2;

const ASKS_WHY = /\bwhy\b|\breason|how come|为什么|为何|原因/i;
const GIVES_REASON =
  /\b(?:because|since|due to|so that|in order to|reason|therefore|thus|hence|explain\w*|caused?|which makes)\b|因为|由于|为了|原因|因此/i;
const ASKS_AMOUNT =
  /\bhow (?:many|much|long|large|big|fast|often)\b|\b(?:size|rate|score|accuracy|number|percent\w*)\b|多少|多大|几/i;

const NUMBER = String.raw`(?:(?<![[(\w]|Figure |Table )\d[\d,.]*|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b)`;

/** "How many experts?" is answered by a number of experts, not by any number. */
function amountOf(question: string): RegExp {
  const counted = /how many (?:\w+ )??([a-z]+)s\b/i.exec(question)?.[1];
  return new RegExp(counted ? `${NUMBER}(?: [\\w-]+){0,2} ${counted}` : NUMBER, "i");
}

function onTopic(passages: Passage[], topic: Topic): Sentence[] {
  const papers = [...Map.groupBy(passages, ({ source }) => source.paperId).values()];
  return papers.flatMap((own) => {
    const picker = sentencePicker(own);
    const most = papers.length > 1 ? 1 : MOST_EXTRACTS;
    const found = picker.pick(topic, most);
    return topic === "aim" ? [...found, ...picker.lead(most - found.length)] : found;
  });
}

interface Scored {
  sentence: Sentence;
  score: number;
}

const formOf = (question: string): RegExp | undefined =>
  ASKS_WHY.test(question) ? GIVES_REASON : ASKS_AMOUNT.test(question) ? amountOf(question) : undefined;

const isAside = (sentence: Sentence): boolean =>
  sentence.passage.kind !== "text" || topicScore(sentence, "questions") > 0;

/** Nothing, when the question's key terms do not stand together anywhere. */
async function byWords(passages: Passage[], question: Question): Promise<Scored[]> {
  const { text, follows } = question;
  const isBare = question.keyTerms.length === 0;
  const keyTerms = isBare ? keyTermsOf(follows?.subject ?? "") : question.keyTerms;
  const earlierTerms = follows ? keyTermsOf(follows.subject) : [];
  const { rarity } = indexTerms(passages.map(passageTerms));
  const known = new Set(passages.flatMap(passageTerms));
  const weight = (term: string): number => Math.sqrt(rarity(term)) * (known.has(term) ? 1 : UNKNOWN_TERM_WEIGHT);
  const weigh = (terms: string[]): number => terms.reduce((sum, term) => sum + weight(term), 0);
  const pairs = keyTerms.slice(1).map((term, index) => ` ${keyTerms[index]} ${term} `);
  const hasPhrase = (sentence: Sentence): boolean =>
    pairs.some((pair) => ` ${termsOf(sentence.text).join(" ")} `.includes(pair));
  const share = (wanted: string[], found: ReadonlySet<string>): number =>
    wanted.length > 0 ? weigh(wanted.filter((term) => found.has(term))) / weigh(wanted) : 0;
  const form = formOf(text);
  const said = isBare
    ? (follows?.answer.claims.flatMap(({ citations }) => citations.map(({ quote }) => quote)) ?? [])
    : [];

  const hits = await searchPassages(passages, { text, background: backgroundOf(follows) });
  const ranked = hits
    .slice(0, PASSAGES_SEARCHED)
    .flatMap((passage, rank) => {
      const nearby = new Set([...passageTerms(passage), ...termsOf(passage.source.title)]);
      const around = share(keyTerms, nearby);
      if (around < PASSAGE_SHARE || !question.vitalTerms.every((term) => nearby.has(term))) return [];
      const headed = new Set(termsOf(passage.section));
      return sentencesIn(passage).flatMap((sentence) => {
        // "The master pings every worker" says how failures are found, under the heading "Worker Failure".
        const own = (2 * share(keyTerms, sentence.terms) + share(keyTerms, sentence.terms.union(headed))) / 3;
        const hasForm = form?.test(sentence.text) ?? false;
        // "Why?" is answered by a reason near what was said; "go on" by what has not been said.
        const fits =
          isBare && form ? hasForm : own >= SENTENCE_SHARE && !said.some((quote) => sentence.text.includes(quote));
        const bonus =
          (hasForm ? FORM_WORTH : 0) +
          (hasPhrase(sentence) ? PHRASE_WORTH : 0) +
          0.3 * share(earlierTerms, sentence.terms) +
          0.2 / (rank + 1);
        return fits
          ? [{ sentence, score: own + 0.4 * around + bonus - 0.3 * (sentence.awkwardness + Number(isAside(sentence))) }]
          : [];
      });
    })
    .sort((a, b) => b.score - a.score);
  return ranked.filter(({ score }) => score >= RUNNER_UP_SHARE * (ranked[0]?.score ?? 0));
}

/** A term's absence means nothing when the paper is in another language. Names stay the same in Chinese. */
function lacksVitalTerm(passages: Passage[], { text, vitalTerms }: Question): boolean {
  const known = new Set(passages.flatMap((passage) => [...passageTerms(passage), ...termsOf(passage.source.title)]));
  const inChinese = passages.filter((passage) => hasChinese(passage.text)).length > passages.length / 2;
  const wouldStand = (term: string): boolean => (hasChinese(term) ? inChinese : !inChinese || hasChinese(text));
  return vitalTerms.some((term) => wouldStand(term) && !known.has(term));
}

/** Nothing, when the reranker thinks little of every passage. */
async function byReranker(
  passages: Passage[],
  question: Question,
  reranker: Reranker,
  { rank = searchPassages, signal }: Ranking,
): Promise<Scored[]> {
  const { text, follows } = question;
  const search = { text, background: backgroundOf(follows) };
  const judge = (texts: string[]): Promise<number[]> => reranker.score(queryText(search), texts, { signal });
  const best = (await rank(passages, search))
    .slice(0, PASSAGES_SEARCHED)
    .map(sentencesIn)
    .filter((own) => own.length > 0)
    .slice(0, PASSAGES_READ);
  const wholes = await judge(best.flatMap(([first]) => (first ? embeddingText(first.passage) : [])));
  const likeliest = Math.max(...wholes);
  // Whole passages decide, since a short sentence scores well on one shared word.
  if (likeliest < (lacksVitalTerm(passages, question) ? LEAST_ODDS_WITHOUT_TERM : LEAST_ODDS)) return [];

  const candidates = best.flatMap((own, index) => {
    const around = wholes[index] ?? 0;
    return around < likeliest - PASSAGE_MARGIN ? [] : own.map((sentence) => ({ sentence, around }));
  });
  const odds = await judge(
    candidates.map(({ sentence }) => embeddingText({ ...sentence.passage, text: sentence.text })),
  );

  const form = formOf(text);
  const ranked = candidates
    .map(({ sentence, around }, index) => {
      const fit = Number(form?.test(sentence.text) ?? false) - sentence.awkwardness - Number(isAside(sentence));
      return { sentence, score: (odds[index] ?? 0) + PASSAGE_WORTH * around + FIT_WORTH * fit };
    })
    .sort((a, b) => b.score - a.score);
  return ranked.filter(({ score }) => score >= (ranked[0]?.score ?? 0) - RUNNER_UP_MARGIN);
}

function distinct(ranked: Scored[]): Sentence[] {
  const chosen: Sentence[] = [];
  for (const { sentence } of ranked) {
    const samePaper = chosen.filter(({ passage }) => passage.source.paperId === sentence.passage.source.paperId);
    const said = samePaper.map(({ terms }) => terms);
    if (chosen.length < MOST_EXTRACTS && !repeats(sentence.terms, said)) chosen.push(sentence);
  }
  return chosen;
}

export interface Ranking {
  /** The passages that match, best first. By default, by words alone. */
  rank?: ((passages: Passage[], search: Search) => Promise<Passage[]>) | undefined;
  /** Chooses the sentences, and whether any answers. Without it, or when it fails, their words decide. */
  reranker?: Reranker | undefined;
  signal?: AbortSignal | undefined;
}

/** The sentences that best answer a question, or none when the passages seem not to. */
export async function extractAnswer(passages: Passage[], question: Question, ranking: Ranking = {}): Promise<Claim[]> {
  if (question.topic) return onTopic(passages, question.topic).map(extractOf);
  // A bare "why?" or "go on" gives a reranker nothing to judge by.
  const reranker = question.follows && question.keyTerms.length === 0 ? undefined : ranking.reranker;
  const judged = reranker && (await byReranker(passages, question, reranker, ranking).catch(doWithout));
  return distinct(judged ?? (await byWords(passages, question))).map(extractOf);
}
