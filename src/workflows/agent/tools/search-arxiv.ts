import { z } from "zod";
import { context, link, notice, paragraph } from "../../../chat/cards.ts";
import type { Action } from "../../../commands/command.ts";
import { CarrelError } from "../../../errors.ts";
import { hasChinese } from "../../../retrieval/terms.ts";
import { agentWords } from "../../../wording/agent.ts";
import { byline } from "../../read/paper-card.ts";
import { startReading } from "../../read/start.ts";
import { keepList } from "../../search/last-search.ts";
import { inOwnWords } from "../papers.ts";
import { defineTool } from "../tool.ts";

const MOST_RESULTS = 5;
const SEEKING = /^(?:find|search|look (?:for|up)|get me|fetch|(?:are|is) there|any|what's new|搜|找|查|检索)/i;
const ON_ARXIV = /\barxiv\b/i;
const PAPERS = /\b(?:papers|preprints?|articles|literature|an? (?:\w+ )?paper)\b|论文|文章|文献/i;
const NEWEST = /\b(?:newest|latest|recent|new)\b|最新|最近|近期/i;
const HELD =
  /\b(?:my|our|library|shelf|notes?|this|that|these|they|cited?|(?:i|we)(?:'ve| have)? (?:read|saved))\b|文库|书架|我的|读过|这篇|那篇|本文|笔记|引用/i;
const FILLER =
  /\b(?:find|search|look (?:for|up)|get|fetch|me|(?:are|is) there|any(?:thing)?|what's|some|a few|an?|the|most|newest|latest|recent|new|papers?|preprints?|articles|literature|arxiv|on|about|for|regarding|related to)\b|搜索?|检索|查?找+|查|一下|一?[几些]篇?|一篇|最新|最近|近期|有没有|有哪些|关于|有关|相关|方面|的|论文|文章|文献|(?<=arxiv\s*)上|^在/gi;

export const readFoundAction: Action<{ arxivId: string }> = {
  name: "agent.read",
  run: (turn, { arxivId }) => startReading(turn, [{ ref: { kind: "arxiv", id: arxivId } }], ""),
};

export const searchArxiv = defineTool({
  name: "search_arxiv",
  description: "Finds papers on arXiv that are not yet in the library, and lists their titles.",
  schema: z.object({
    words: z.string().trim().min(1).max(200).describe("Two to four English keywords"),
    newest: z.boolean().default(false).describe("Newest first, rather than best match first"),
  }),
  rule(clause, { hasModel, hasFocus }) {
    const seeks = SEEKING.test(clause) && PAPERS.test(clause) && !(hasFocus && /^(?:are|is|any)\b/i.test(clause));
    const namesArxiv = ON_ARXIV.test(clause) && (SEEKING.test(clause) || NEWEST.test(clause));
    if (!(seeks || namesArxiv) || HELD.test(clause) || /\d{4}\.\d{4}/.test(clause)) return undefined;
    const words = clause.replace(FILLER, " ").replace(/\s+/g, " ").trim();
    // arXiv is in English, and a model can translate.
    return words && !(hasModel && hasChinese(words)) ? { words, newest: NEWEST.test(clause) } : undefined;
  },
  async run(use, { words, newest }) {
    const { turn } = use;
    if (use.sawPrivate && !inOwnWords(use, words)) throw new CarrelError("not_allowed", agentWords.ownWordsOnly);
    const search = { words, newestFirst: newest, most: MOST_RESULTS };
    const records = (await turn.services.sources.searchArxiv(search, turn.signal)).slice(0, MOST_RESULTS);
    const papers = records.flatMap(({ arxivId, title, authors, year }) =>
      arxivId ? [{ arxivId, title, authors, year, url: `https://arxiv.org/abs/${arxivId}` }] : [],
    );
    const result = { papers };
    if (papers.length === 0) {
      const none = hasChinese(words) ? agentWords.arxivIsEnglish : agentWords.noneOnArxiv;
      return { card: { ...notice(turn.say(none)), result }, found: [] };
    }
    await keepList(
      turn,
      use.label,
      papers.map(({ arxivId }) => ({ target: { ref: { kind: "arxiv", id: arxivId } } })),
    );
    const blocks = [
      context(turn.say(agentWords.onArxiv(words, newest))),
      ...papers.map((paper, at) => paragraph(`${at + 1}. `, link(paper.title, paper.url), ` · ${byline(turn, paper)}`)),
    ];
    const buttons = await Promise.all(
      papers.map(({ arxivId }, at) =>
        turn.button({ label: agentWords.readNumber(at + 1), action: readFoundAction, data: { arxivId } }),
      ),
    );
    return { card: { blocks, buttons, result }, found: papers.map(({ arxivId }) => arxivId) };
  },
});
