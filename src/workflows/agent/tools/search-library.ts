import { z } from "zod";
import { type Block, context, italic, list } from "../../../chat/cards.ts";
import { shortened } from "../../../citations/render.ts";
import { CarrelError } from "../../../errors.ts";
import { type NoteHit, searchNotes } from "../../../library/note-search.ts";
import { countPapers, keysIn, listPapers, papersByKey } from "../../../library/shelf.ts";
import { searchPapers } from "../../../retrieval/index/library-search.ts";
import { agentWords } from "../../../wording/agent.ts";
import { answerCard } from "../../converse/answer.ts";
import { paperCalled } from "../papers.ts";
import { defineTool, type ToolUse } from "../tool.ts";

const MOST_PAPERS = 8;
const MOST_NOTES = 3;
const NOTE_CHARACTERS = 240;
const SEARCHING =
  /^(?:search|look in|look through) (?:in )?(?:my|our|the) (?:library|shelf|notes|papers) for (.+)$|^(?:find|search for|look for) (.+) in (?:my|our|the) (?:library|shelf|notes)$|^在?我?们?的?(?:文库|书架|笔记)[里中上](?:搜索?|查?找+|查)(?:一下)?(.+)$/i;

/** Left open, the answer chooses its own papers. That will not do where some of them may not be shown. */
async function papersToAsk(use: ToolUse, paper: string, question: string): Promise<string[] | undefined> {
  // An id points to a paper, even one of the asker's own in a channel, so it must come from them.
  const [pointer] = keysIn(question).filter((key) => use.message !== undefined && !keysIn(use.message).includes(key));
  if (!paper && pointer) throw new CarrelError("bad_arguments", agentWords.whichPaper);
  if (paper) return [(await paperCalled(use, paper)).paper._id];
  const [{ services }, scope] = [use.turn, await use.turn.scope()];
  const guarded = await listPapers(services.db, scope, { "files.guard": { $exists: true } });
  if (guarded.every(use.mayShow)) return undefined;
  const hits = await searchPapers(services, scope, question, MOST_PAPERS + guarded.length);
  const ids = hits.filter(({ shelved }) => use.mayShow(shelved)).map(({ shelved }) => shelved.paper._id);
  if (ids.length === 0) throw new CarrelError("no_papers", agentWords.nothingOpenMatches);
  return ids.slice(0, MOST_PAPERS);
}

/** The list of candidates may name a guarded file, and a failure's wording is read by a model. */
function withoutTitles(error: unknown): never {
  const isList = error instanceof CarrelError && error.code === "ambiguous_paper";
  throw isList ? new CarrelError("ambiguous_paper", agentWords.whichPaper) : error;
}

function noteBlocks({ turn }: ToolUse, notes: NoteHit[]): Block[] {
  const items = notes.map(({ excerpt, shelved }) => [
    shortened(excerpt, NOTE_CHARACTERS),
    ...(shelved ? [" ", italic(`(${shelved.title})`)] : []),
  ]);
  return items.length > 0 ? [context(turn.say(agentWords.fromNotes)), list(items)] : [];
}

export const searchLibraryTool = defineTool({
  name: "search_library",
  description:
    "Answers a question from the text of the library's papers, with checked quotes, and from people's notes.",
  schema: z.object({
    question: z.string().trim().min(1).max(2000).describe("In the person's words"),
    paper: z.string().trim().max(500).default("").describe("An id or words of a title, or empty if none is named"),
  }),
  rule(clause, { earlier }) {
    const question = SEARCHING.exec(clause)?.slice(1).find(Boolean);
    if (question) return { question };
    const asksOfIt = earlier.at(-1) === "read_paper" && /^(?:what|which|how|why|tell|explain|告诉|解释)/i.test(clause);
    return asksOfIt ? { question: clause, paper: "1" } : undefined;
  },
  async run(use, { question, paper }) {
    const { turn } = use;
    const [{ db }, scope] = [turn.services, await turn.scope()];
    const paperIds = await papersToAsk(use, paper, question);
    const notes = (await searchNotes(db, scope, question, { paperIds: paper ? paperIds : undefined, limit: 20 }))
      .filter(({ kind, shelved }) => (kind === "own" || kind === "edited") && (!shelved || use.mayShow(shelved)))
      .slice(0, MOST_NOTES);
    const inNotes = { papers: notes.flatMap(({ shelved }) => shelved ?? []), isPrivate: notes.length > 0 };
    const onlyNotes = { card: { blocks: noteBlocks(use, notes) }, ...inNotes };
    if (notes.length > 0 && (await countPapers(db, scope)) === 0) return onlyNotes;
    const { answer, fileIds: _, ...card } = await answerCard(turn, { question, paperIds }).catch(withoutTitles);
    if (notes.length > 0 && answer.abstained) return onlyNotes;
    const cited = answer.claims.flatMap(({ citations }) => citations.map(({ paperId }) => paperId));
    const asked = await papersByKey(db, scope, [...new Set([...cited, ...answer.papers.map(({ id }) => id)])]);
    return {
      card: { ...card, blocks: [...card.blocks, ...noteBlocks(use, notes)] },
      papers: [...asked, ...inNotes.papers],
      found: cited.length > 0 ? [...new Set(cited)] : use.found,
      isPrivate: inNotes.isPrivate,
    };
  },
});
