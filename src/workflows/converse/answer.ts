import { type Block, bold, type Card, context } from "../../chat/cards.ts";
import { conversationKey } from "../../chat/events.ts";
import { toMarkdown } from "../../chat/markdown.ts";
import type { Turn } from "../../chat/turn.ts";
import { citationsOf } from "../../citations/render.ts";
import { CarrelError } from "../../errors.ts";
import type { HeldFile } from "../../library/holdings.ts";
import { filesToRead, type Shelved } from "../../library/shelf.ts";
import { askWords } from "../../wording/ask.ts";
import { libraryWords } from "../../wording/library.ts";
import { readWords } from "../../wording/read.ts";
import { type Answer, answerBlocks, answerTurn } from "../ask/answer.ts";
import { cachedAnswers } from "../ask/cache.ts";
import { type Turn as AnsweredTurn, turns } from "../ask/turns.ts";
import { sourceButtons } from "../pictures/source-button.ts";
import { withheld, workflowEnv } from "../read/model-access.ts";
import { citationJson } from "../review/post-note.ts";
import { stillHeld } from "../review/remove.ts";
import { conversationOf, papersById } from "./focus.ts";
import { linesBeside, noteBlocks, noteLines } from "./note-lines.ts";
import { openPapers, rankerFor } from "./open-papers.ts";
import { ratingButtons } from "./rating.ts";
import { MOST_FOUND } from "./search-papers.ts";
import { verifyButtons } from "./verify.ts";
import { type Meant, whichPapers } from "./which-paper.ts";

export { answerFrom } from "./post-answer.ts";

/** A card whose `result` is `{answer, abstained, citations}`. Post it with its `fileIds`. */
export interface AnswerCard extends Card {
  answer: Answer;
  fileIds: string[];
  turnId: string;
}

/**
 * The checked answer to a question, not posted. Without `paperIds`, the question alone says which papers.
 * People's own notes feed it, but showing them is left to the caller.
 */
export async function answerCard(
  turn: Turn,
  { question, paperIds }: { question: string; paperIds?: string[] | undefined },
): Promise<AnswerCard> {
  const meant = paperIds?.length ? await givenPapers(turn, paperIds) : await whichPapers(turn, question, null);
  if ("papers" in meant) return cardFor(turn, meant, question, { showsOwnNotes: false });
  const candidates = meant.candidates.slice(0, MOST_FOUND).map(({ title, paper }) => `${title} (${paper._id})`);
  throw new CarrelError("ambiguous_paper", libraryWords.severalMatch(candidates));
}

export async function givenPapers(turn: Turn, paperIds: string[]): Promise<Meant> {
  const papers = await papersById(turn, paperIds);
  if (papers.length === 0) throw new CarrelError("not_found", libraryWords.notHere(turn.commandLine("library")));
  return { papers, by: "focus", inEach: papers.length > 1 };
}

/** An answer about a file that was removed while it was being written is neither posted nor kept. */
async function confirmHeld(turn: Turn, used: { shelved: Shelved; files: HeldFile[] }[], answered?: AnsweredTurn) {
  const { db } = turn.services;
  const checks = await Promise.allSettled(used.map(({ shelved, files }) => stillHeld(turn, shelved.paper._id, files)));
  const failed = checks.find((check) => check.status === "rejected");
  if (!failed) return;
  if (answered) await turns(db).deleteOne({ _id: answered._id });
  if (answered?.cacheKey) await cachedAnswers(db).deleteOne({ _id: answered.cacheKey });
  throw failed.reason;
}

/** Names a paper that Carrel picked, so that a wrong pick is seen. Among several, each citation has its title. */
function pickedPaper(turn: Turn, { by }: Meant, { papers, abstained }: Answer): Block[] {
  if (by === "focus" || papers.length === 0 || (papers.length > 1 && (!abstained || by === "search"))) return [];
  return [
    context(turn.say(abstained ? askWords.searched : askWords.from), bold(papers.map(({ title }) => title).join("; "))),
  ];
}

interface CardOptions {
  redo?: AnsweredTurn | undefined;
  showsOwnNotes?: boolean;
}

export async function cardFor(
  turn: Turn,
  meant: Meant,
  question: string,
  { redo, showsOwnNotes = true }: CardOptions,
): Promise<AnswerCard> {
  const { place, personId, language } = turn.request;
  const { papers, wording, inEach = false } = meant;
  const readable = papers
    .map((shelved) => ({ shelved, files: filesToRead(shelved) }))
    .filter(({ files }) => files.length > 0);
  if (readable.length === 0 && papers.length > 0 && meant.by !== "search")
    throw new CarrelError("paywalled", readWords.nothingOpen);
  // One withheld file should not cost the other papers their model.
  const open = readable.filter(({ files }) => withheld(turn, files).length === 0);
  const chosen = open.length > 0 ? open : readable;
  const files = chosen.flatMap((paper) => paper.files);

  const [sources, lines, conversation, { home }] = await Promise.all([
    openPapers(
      turn,
      chosen.map(({ shelved }) => shelved),
    ),
    noteLines(turn, wording ?? question, meant.by === "search" ? undefined : papers),
    conversationOf(turn),
    turn.scope(),
  ]);
  const answered = await answerTurn(workflowEnv(turn, files), {
    threadId: turn.threadId,
    conversationId: conversationKey(place),
    personId,
    sources,
    question,
    wording,
    language,
    inEach,
    rank: rankerFor(turn, inEach),
    reranker: await turn.services.encoders.reranker(),
    notes: lines.filter(({ mayGoToModel }) => mayGoToModel).map(({ isOwn, text }) => ({ isOwn, text })),
    since: conversation?.freshAt,
    shown: conversation?.shown,
    redo,
    owner: home,
    cacheHours: turn.services.settings.CARREL_ANSWER_CACHE_HOURS,
  }).catch(async (error: unknown) => {
    await confirmHeld(turn, chosen);
    throw error;
  });
  await confirmHeld(turn, chosen, answered);

  const { answer } = answered;
  const beside = linesBeside(lines, answer).filter(({ isOwn }) => showsOwnNotes || !isOwn);
  const leftOut = readable.length - chosen.length;
  const searchNotice = turn.services.encoders.notice?.();
  const blocks = [
    ...pickedPaper(turn, meant, answer),
    ...answerBlocks(answer, language),
    ...noteBlocks(turn, beside, papers.length !== 1),
    ...(leftOut > 0 ? [context(turn.say(askWords.leftOut(leftOut)))] : []),
    ...(searchNotice ? [context(turn.say(searchNotice))] : []),
    ...(meant.isCut ? [context(turn.say(askWords.onlyFirst(papers.length)))] : []),
  ];
  const result = {
    answer: toMarkdown(blocks),
    abstained: answer.abstained,
    citations: answer.claims.flatMap((claim) => claim.citations).map(citationJson),
  };
  const fileIds = [...new Set([...answered.fileIds, ...beside.flatMap((line) => line.fileIds)])];
  const buttons = await Promise.all([
    sourceButtons(turn, citationsOf(answer.claims)),
    verifyButtons(turn, answered),
    ratingButtons(turn, answered),
  ]);
  return { blocks, buttons: buttons.flat(), result, answer, fileIds, turnId: answered._id };
}
