import { context, paragraph } from "../../chat/cards.ts";
import { toMarkdown } from "../../chat/markdown.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Shelved } from "../../library/shelf.ts";
import { askWords } from "../../wording/ask.ts";
import { titleSpan } from "../read/paper-card.ts";

const MOST_AUTHORS = 30;
const THE_PAPER =
  /\b(?:(?:of|for) )?(?:(?:this|that|the) (?:paper|article|study)(?:['’]s)?|this|that|its?|the)\b|这篇(?:论文|文章)?的?|本文的?|请问/gi;

type Field = "title" | "authors" | "year" | "venue";

/** Whole questions, once the words for the paper are taken out. */
const QUESTIONS: [Field, RegExp][] = [
  ["authors", /^(?:who (?:wrote|authored|(?:are|is|were) (?:first )?authors?)|作者(?:是谁|有谁|有哪些)|是?谁写的)$/i],
  ["year", /^(?:(?:when|(?:in )?(?:what|which) year) was (?:published|written)|是?(?:哪一?年|什么时候)发表的?)$/i],
  ["venue", /^(?:(?:where|(?:in )?(?:what|which) (?:journal|conference)) was published(?: in)?|发表在哪里?)$/i],
  ["title", /^(?:what(?: is|['’]s) (?:title|called)|(?:标题|题目)是什么)$/i],
];

/**
 * The title block is no part of the text that answers are quoted from, so "who wrote this?" is answered from the
 * paper's record. Says whether it was: the text is still searched for what the record lacks.
 */
export async function answerFromRecord(turn: Turn, papers: Shelved[], question: string): Promise<boolean> {
  const bare = question
    .replace(THE_PAPER, " ")
    .replace(/[\s?？.。]+/g, " ")
    .trim();
  const [field] = QUESTIONS.find(([, pattern]) => pattern.test(bare)) ?? [];
  const [shelved, another] = papers;
  if (!field || !shelved || another) return false;
  const { authors, venue, year } = shelved.paper;
  if (!{ title: shelved.title, authors: authors[0], venue, year }[field]) return false;

  const names = [...authors.slice(0, MOST_AUTHORS), ...(authors.length > MOST_AUTHORS ? ["…"] : [])].join(", ");
  const credit = [names, venue, year].filter(Boolean).join(" · ");
  const blocks = [paragraph(titleSpan(shelved), `\n${credit}`.trimEnd()), context(turn.say(askWords.fromRecord))];
  const result = { answer: toMarkdown(blocks), abstained: false, citations: [] };
  await turn.reply({ blocks, result }, { fileIds: shelved.files.map(({ fileId }) => fileId) });
  return true;
}
