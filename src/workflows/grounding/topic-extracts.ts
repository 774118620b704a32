import type { Passage } from "../../citations/citation.ts";
import { hasChinese, termsOf } from "../../retrieval/terms.ts";
import { repeats, type Sentence, sentencesIn } from "./extracts.ts";
import { type Topic, topicScore } from "./topics.ts";

/** Below this, showing nothing serves the reader better. */
const LEAST_SCORE = 2.8;
const CENTRALITY_WORTH = 1.3;
const FOCUS_WORTH = 2;
const SAME_PAGE_COST = 0.5;
/** A text this short has little to choose from, and little that is beside the point. */
const FEW_SENTENCES = 60;
const LEAD_SENTENCES = 6;
const FREQUENT_TERMS = 30;

export interface Picker {
  /** The best sentences on a topic that say something new, in reading order. */
  pick(topic: Topic, most: number): Sentence[];
  /** The opening sentences that say something new, for a text with none of the usual turns of phrase. */
  lead(most: number): Sentence[];
}

/** Chinese papers repeat their abstract in English, and English ones quote Chinese examples. */
function inMainScript(sentences: Sentence[]): Sentence[] {
  const [chinese, other] = [true, false].map((wanted) => sentences.filter(({ text }) => hasChinese(text) === wanted));
  return (chinese && chinese.length * 2 > sentences.length ? chinese : other) ?? [];
}

/** The terms that the paper keeps coming back to. */
function frequentTerms(sentences: Sentence[]): Set<string> {
  const uses = Map.groupBy(
    sentences.flatMap(({ terms }) => [...terms]),
    (term) => term,
  );
  const byUse = [...uses].filter(([term]) => term.length > 1).sort((a, b) => b[1].length - a[1].length);
  return new Set(byUse.slice(0, FREQUENT_TERMS).map(([term]) => term));
}

/** `focus` names what the reader cares for, and `shown` is what they have seen already. */
export function sentencePicker(passages: Passage[], focus = "", shown: string[] = []): Picker {
  const title = new Set(termsOf(passages[0]?.source.title ?? ""));
  // "Cite this article" boxes repeat the title, which says nothing new.
  const sentences = inMainScript(passages.filter(({ kind }) => kind !== "table").flatMap(sentencesIn)).filter(
    ({ terms }) => !terms.isSubsetOf(title),
  );
  const abstract = sentences.filter(({ section }) => section === "abstract");
  const opening = abstract.length > 0 ? abstract : sentences.slice(0, LEAD_SENTENCES);
  const core = new Set(opening.flatMap(({ terms }) => [...terms]));
  const frequent = frequentTerms(sentences);
  const leniency = sentences.length < FEW_SENTENCES ? 0.7 : 0;
  const wanted = new Set(termsOf(focus));
  const taken = shown.map((text) => new Set(termsOf(text)));

  const relevance = ({ terms }: Sentence): number =>
    (CENTRALITY_WORTH * (terms.intersection(core).size + terms.intersection(frequent).size)) / (terms.size + 4) +
    0.25 * Math.min(2, terms.intersection(title).size) +
    (wanted.isDisjointFrom(terms) ? 0 : FOCUS_WORTH);

  const take = (candidates: { sentence: Sentence; score: number }[], most: number): Sentence[] => {
    const chosen: Sentence[] = [];
    while (chosen.length < most) {
      const worth = ({ sentence, score }: (typeof candidates)[number]): number =>
        score - SAME_PAGE_COST * chosen.filter(({ page }) => page === sentence.page).length;
      const best = candidates
        .toSorted((a, b) => worth(b) - worth(a))
        .find(({ sentence }) => !repeats(sentence.terms, taken));
      if (!best) break;
      chosen.push(best.sentence);
      taken.push(best.sentence.terms);
    }
    return sentences.filter((sentence) => chosen.includes(sentence));
  };

  return {
    pick(topic, most) {
      const candidates = sentences.flatMap((sentence) => {
        const own = topicScore(sentence, topic);
        const score = own > 0 ? own + relevance(sentence) + leniency : 0;
        return score >= LEAST_SCORE ? [{ sentence, score }] : [];
      });
      return take(candidates, most);
    },
    lead: (most) =>
      take(
        opening.map((sentence, index) => ({ sentence, score: -index })),
        most,
      ),
  };
}
