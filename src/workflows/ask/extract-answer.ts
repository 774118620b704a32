import type { Claim, Passage } from "../../citations/citation.ts";
import { indexTerms } from "../../retrieval/bm25.ts";
import { passageTerms, searchPassages } from "../../retrieval/search.ts";
import { extractOf, repeats, type Sentence, sentencesIn } from "../grounding/extracts.ts";
import { sentencePicker } from "../grounding/topic-extracts.ts";
import type { Topic } from "../grounding/topics.ts";
import { backgroundOf, keyTermsOf, type Question } from "./question.ts";

const MOST_EXTRACTS = 3;
const PASSAGES_SEARCHED = 24;
/** Of the key terms, weighed by rarity: the share that a passage needs, and that its sentence needs. */
const PASSAGE_SHARE = 0.62;
const SENTENCE_SHARE = 0.34;
/** A further extract has to be nearly as good as the best. */
const RUNNER_UP_SHARE = 0.75;
const FORM_WORTH = 0.3;

const ASKS_WHY = /\bwhy\b|\breason|how come|为什么|为何|原因/i;
const GIVES_REASON =
  /\b(?:because|since|due to|so that|in order to|reason|therefore|thus|hence|explain\w*|caused?|which makes)\b|因为|由于|为了|原因|因此/i;
const ASKS_AMOUNT =
  /\bhow (?:many|much|long|large|big|fast|often)\b|\b(?:size|rate|score|accuracy|number|percent\w*)\b|多少|多大|几/i;

function onTopic(passages: Passage[], topic: Topic): Sentence[] {
  const papers = [...Map.groupBy(passages, ({ source }) => source.paperId).values()];
  return papers.flatMap((own) => sentencePicker(own).pick(topic, papers.length > 1 ? 1 : MOST_EXTRACTS));
}

/** The sentences that best answer a question, or none when its key terms do not stand together anywhere. */
export async function extractAnswer(passages: Passage[], question: Question): Promise<Claim[]> {
  const { text, topic, follows } = question;
  if (topic) return onTopic(passages, topic).map(extractOf);

  const isBare = question.keyTerms.length === 0;
  const keyTerms = isBare ? keyTermsOf(follows?.subject ?? "") : question.keyTerms;
  const earlierTerms = follows ? keyTermsOf(follows.subject) : [];
  const { rarity } = indexTerms(passages.map(passageTerms));
  const weigh = (terms: string[]): number => terms.reduce((sum, term) => sum + rarity(term), 0);
  const share = (wanted: string[], found: ReadonlySet<string>): number =>
    wanted.length > 0 ? weigh(wanted.filter((term) => found.has(term))) / weigh(wanted) : 0;
  const form = ASKS_WHY.test(text) ? GIVES_REASON : ASKS_AMOUNT.test(text) ? /(?<![[\w])\d/ : undefined;
  const said = isBare
    ? (follows?.answer.claims.flatMap(({ citations }) => citations.map(({ quote }) => quote)) ?? [])
    : [];

  const hits = await searchPassages(passages, { text, background: backgroundOf(follows) });
  const ranked = hits
    .slice(0, PASSAGES_SEARCHED)
    .flatMap((passage, rank) => {
      const around = share(keyTerms, new Set(passageTerms(passage)));
      if (around < PASSAGE_SHARE) return [];
      return sentencesIn(passage).flatMap((sentence) => {
        const own = share(keyTerms, sentence.terms);
        const hasForm = form?.test(sentence.text) ?? false;
        // "Why?" is answered by a reason near what was said; "go on" by what has not been said.
        const fits =
          isBare && form ? hasForm : own >= SENTENCE_SHARE && !said.some((quote) => sentence.text.includes(quote));
        const bonus = (hasForm ? FORM_WORTH : 0) + 0.3 * share(earlierTerms, sentence.terms) + 0.2 / (rank + 1);
        return fits ? [{ sentence, score: own + 0.4 * around + bonus - 0.3 * sentence.awkwardness }] : [];
      });
    })
    .sort((a, b) => b.score - a.score);

  const chosen: Sentence[] = [];
  for (const { sentence, score } of ranked) {
    if (chosen.length === MOST_EXTRACTS || score < RUNNER_UP_SHARE * (ranked[0]?.score ?? 0)) break;
    const samePaper = chosen.filter(({ passage }) => passage.source.paperId === sentence.passage.source.paperId);
    if (
      !repeats(
        sentence.terms,
        samePaper.map(({ terms }) => terms),
      )
    )
      chosen.push(sentence);
  }
  return chosen.map(extractOf);
}
