import { z } from "zod";
import { type Block, context, notice, paragraph } from "../../../chat/cards.ts";
import type { Citation, Passage } from "../../../citations/citation.ts";
import { citeSpan } from "../../../citations/cite.ts";
import { formatReference, REFERENCE_STYLES } from "../../../citations/reference.ts";
import { placeSpans, readable } from "../../../citations/render.ts";
import { searchLibrary } from "../../../retrieval/index/library-search.ts";
import { sentencesOf } from "../../../retrieval/sentences.ts";
import { countWords, termsOf } from "../../../retrieval/terms.ts";
import { agentWords } from "../../../wording/agent.ts";
import { citationJson } from "../../review/post-note.ts";
import { paperArgument, paperCalled } from "../papers.ts";
import { defineTool } from "../tool.ts";

const CANDIDATES = 30;
const MOST_QUOTES = 5;
const SHORTEST_QUOTE_WORDS = 5;

const style = z.enum(REFERENCE_STYLES).default("apa").describe("The style of references");

/** The passage's closest sentence; all of it where it matched by meaning alone. */
function bestQuote(passage: Passage, wanted: Set<string>): Citation {
  const [best] = sentencesOf(passage.text)
    .map((span) => ({ ...span, text: passage.text.slice(span.start, span.end) }))
    .filter(({ text }) => countWords(text) >= SHORTEST_QUOTE_WORDS)
    .map((span) => ({ ...span, shared: wanted.intersection(new Set(termsOf(span.text))).size }))
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared);
  return citeSpan(passage, best?.start ?? 0, best?.end ?? passage.text.length);
}

export const findSupport = defineTool({
  name: "find_support",
  description:
    "For a sentence being written, finds the closest quotes in the library, each with its page and a reference. A quote may also contradict the sentence, so read it before citing it.",
  schema: z.object({
    sentence: z.string().trim().min(1).max(2000).describe("The sentence that needs a source"),
    style,
  }),
  async run({ turn, mayShow }, { sentence, style }) {
    const search = { text: sentence, limit: CANDIDATES, signal: turn.signal };
    const hits = (await searchLibrary(turn.services, await turn.scope(), search))
      .filter(({ shelved, passage }) => mayShow(shelved) && (passage.kind === "text" || passage.kind === "caption"))
      .slice(0, MOST_QUOTES);
    const wanted = new Set(termsOf(sentence));
    const quotes = await Promise.all(
      hits.map(async ({ shelved, passage }) => ({
        ...citationJson(bestQuote(passage, wanted)),
        title: shelved.title,
        reference: await formatReference({ ...shelved.paper, title: shelved.title }, style),
      })),
    );
    const result = { quotes };
    if (quotes.length === 0) return { card: { ...notice(turn.say(agentWords.noSupport)), result } };
    const blocks = [...Map.groupBy(quotes, ({ reference }) => reference)].flatMap(([reference, own]) => [
      ...own.map((one): Block => {
        return { kind: "quote", spans: [readable(one.quote), " ", ...placeSpans(one, turn.request.language)] };
      }),
      paragraph(reference),
    ]);
    const card = { blocks: [...blocks, context(turn.say(agentWords.judgeSupport))], result };
    return { card, papers: hits.map(({ shelved }) => shelved) };
  },
});

export const formatCitation = defineTool({
  name: "format_citation",
  description: "Gives the reference for a paper in the library, to paste into a bibliography.",
  schema: z.object({ paper: paperArgument, style }),
  async run(use, { paper, style }) {
    const shelved = await paperCalled(use, paper);
    const reference = await formatReference({ ...shelved.paper, title: shelved.title }, style);
    return { card: { blocks: [paragraph(reference)], result: { reference } }, plainText: reference, papers: [shelved] };
  },
});
