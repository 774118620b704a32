import type { Citation, Claim, Passage, Source } from "../../citations/citation.ts";
import { citeSpan } from "../../citations/cite.ts";
import { passagesOf } from "../../retrieval/passages.ts";
import { sentencesOf } from "../../retrieval/sentences.ts";
import type { Note } from "../note/note.ts";
import { inTurn } from "./prompting.ts";

export const TOPICS = ["method", "results", "problem", "limitations", "experiments"] as const;
export type Topic = (typeof TOPICS)[number];

/** Words that code has found in a paper. A draft is written from these, and from nothing that a note says of them. */
export interface Quote {
  topic: Topic;
  citation: Citation;
}

const LONGEST_SENTENCE = 450;

export const quoteKey = ({ fileId, page, quote, cell }: Citation): string =>
  JSON.stringify([fileId, page, quote, cell]);

export function passageOf({ fileId, quote, before, after, cell }: Citation, sources: Source[]): Passage | undefined {
  const holders = sources
    .filter((source) => source.fileId === fileId)
    .flatMap(passagesOf)
    .filter(({ kind, text }) => (!cell || kind === "table") && text.includes(quote));
  return holders.find(({ text }) => text.includes(before + quote + after)) ?? holders[0];
}

/** A few words out of a sentence are easily misread, so a quote grows to its whole sentence. */
export function wholeSentence(citation: Citation, sources: Source[]): Citation {
  const passage = passageOf(citation, sources);
  if (!passage || passage.kind === "table") return citation;
  const start = passage.text.indexOf(citation.quote);
  const end = start + citation.quote.length;
  const touched = sentencesOf(passage.text).filter((span) => span.start < end && span.end > start);
  const [from, to] = [Math.min(start, touched[0]?.start ?? start), Math.max(end, touched.at(-1)?.end ?? end)];
  return to - from > LONGEST_SENTENCE ? citation : citeSpan(passage, from, to);
}

export function withoutRepeats(quotes: Quote[]): Quote[] {
  return [...Map.groupBy(quotes, ({ citation }) => quoteKey(citation)).values()].flatMap((same) => same.slice(0, 1));
}

/** A note's quotes, a topic at a time, so that the first few cover the paper. */
export function quotesOfNote(note: Note, sources: Source[]): Quote[] {
  const on = (topic: Topic, claims: Claim[]): Quote[] =>
    claims.flatMap(({ citations }) => citations.map((one) => ({ topic, citation: wholeSentence(one, sources) })));
  const byTopic = inTurn(TOPICS.map((topic) => on(topic, note.parts[topic])));
  return withoutRepeats([...on("method", note.summary.slice(0, 1)), ...byTopic, ...on("results", note.summary)]);
}
