import { z } from "zod";
import { showSearch } from "../../search/search-card.ts";
import { outcomeOf, refuseBorrowedWords } from "../../search/tool-outcome.ts";
import { readWish } from "../../search/wish.ts";
import { defineTool } from "../tool.ts";

const SEEKING = /^(?:find|search|look (?:for|up)|get me|(?:are|is) there|any|搜|找|查|检索|有没有|有哪些)/i;
const PAPERS = /\b(?:papers|articles|literature|publications|an? (?:\w+ )?paper)\b|论文|文章|文献/i;
const SEARCH_VERB = /^(?:搜索|搜一下)/;
const HELD =
  /\b(?:my|our|library|shelf|notes?|(?:this|that|these) (?:papers?|one)|they|(?<!(?:most|highly) )cited?|(?:i|we)(?:'ve| have)? (?:read|saved))\b|文库|书架|我的|读过|这篇|那篇|本文|笔记|引用/i;
/** Every paper on arXiv has a PDF, so a search that is to end in a read is left to that tool. */
const FOR_ARXIV = /\b(?:arxiv|preprints?)\b|(?:,|and|then) (?:read|summari[sz]e)\b|(?:[，并再]|然后)阅?读/i;

export const searchLiterature = defineTool({
  name: "search_literature",
  description: "Finds journal and conference papers and preprints on a topic, by date or author, with citation counts.",
  schema: z.object({
    question: z
      .string()
      .trim()
      .min(1)
      .max(500)
      .describe("The topic, with any dates and authors, in the person's words"),
  }),
  rule(clause, { message, hasFocus }) {
    const seeks = (SEEKING.test(clause) && PAPERS.test(clause)) || (!hasFocus && SEARCH_VERB.test(clause));
    const isOfFocus = hasFocus && /^(?:are|is|any)\b|^有/i.test(clause);
    return seeks && !isOfFocus && !HELD.test(clause) && !FOR_ARXIV.test(message) ? { question: clause } : undefined;
  },
  async run(use, { question }) {
    refuseBorrowedWords(use, question);
    return outcomeOf(use, await showSearch(use, { wish: readWish(question, use.turn.services.now()), exclude: [] }));
  },
});
