import { type Card, context } from "../../chat/cards.ts";
import { conversationKey } from "../../chat/events.ts";
import { toMarkdown } from "../../chat/markdown.ts";
import type { Turn } from "../../chat/turn.ts";
import { whileWorking } from "../../chat/working-sign.ts";
import { citationsOf } from "../../citations/render.ts";
import { namedPaper } from "../../commands/named-paper.ts";
import { CarrelError } from "../../errors.ts";
import { filesToRead, listPapers, openSources, papersByKey, type Shelved } from "../../library/shelf.ts";
import { askWords } from "../../wording/ask.ts";
import { readWords } from "../../wording/read.ts";
import { type Answer, answerBlocks, answerQuestion } from "../ask/answer.ts";
import { showRequestIn } from "../pictures/request.ts";
import { showExhibits } from "../pictures/show.ts";
import { sourceButtons } from "../pictures/source-button.ts";
import { withheld, workflowEnv } from "../read/model-access.ts";
import { citationJson } from "../review/post-note.ts";

/** Answers from these papers, and posts the answer. A wish to see a figure is met with its picture. */
export async function answerFrom(turn: Turn, papers: Shelved[], question: string, label?: string): Promise<void> {
  const toShow = showRequestIn(question);
  if (toShow) {
    const [only, another] = toShow.paper ? [] : papers;
    return showExhibits(turn, only && !another ? only : await namedPaper(turn, toShow.paper), toShow, label);
  }
  const card = await whileWorking(turn, label, () => cardFor(turn, papers, question));
  await turn.services.outbox.show(turn.envelope({ label, fileIds: card.fileIds }), card);
}

/** A card whose `result` is `{answer, abstained, citations}`. Post it with its `fileIds`. */
export interface AnswerCard extends Card {
  answer: Answer;
  fileIds: string[];
}

/** The checked answer to a question, not posted. Without `paperIds` it comes from the library. */
export async function answerCard(
  turn: Turn,
  { question, paperIds }: { question: string; paperIds?: string[] },
): Promise<AnswerCard> {
  const [{ db }, scope] = [turn.services, await turn.scope()];
  const papers = paperIds ? await papersByKey(db, scope, paperIds) : await listPapers(db, scope, {}, 30);
  if (papers.length === 0) throw new CarrelError("no_papers", askWords.nothingToAsk(turn.commandLine("read")));
  return cardFor(turn, papers, question);
}

async function cardFor(turn: Turn, papers: Shelved[], question: string): Promise<AnswerCard> {
  const { services, signal } = turn;
  const { place, personId, language } = turn.request;
  const readable = papers.map((shelved) => ({ shelved, files: filesToRead(shelved) }));
  // One withheld file should not cost the other papers their model.
  const open = readable.filter(({ files }) => withheld(turn, files).length === 0);
  const chosen = open.length > 0 ? open : readable;
  const files = chosen.flatMap((paper) => paper.files);
  if (files.length === 0) throw new CarrelError("paywalled", readWords.nothingOpen);

  const sources = (
    await Promise.all(chosen.map((paper) => openSources(services, paper.shelved, paper.files, signal)))
  ).flat();
  const asked = {
    threadId: turn.threadId,
    conversationId: conversationKey(place),
    personId,
    sources,
    question,
    language,
  };
  const answer = await answerQuestion(workflowEnv(turn, files), asked);
  const blocks = answerBlocks(answer, language);
  if (chosen.length < readable.length)
    blocks.push(context(turn.say(askWords.leftOut(readable.length - chosen.length))));
  const citations = answer.claims.flatMap((claim) => claim.citations);
  const result = { answer: toMarkdown(blocks), abstained: answer.abstained, citations: citations.map(citationJson) };
  const told = papers.length === 1 ? files : citations;
  const fileIds = [...new Set(told.map(({ fileId }) => fileId))];
  const buttons = await sourceButtons(turn, citationsOf(answer.claims));
  return { blocks, buttons, result, answer, fileIds };
}
