import { setFocus, updateConversation } from "../../chat/conversations.ts";
import type { Turn } from "../../chat/turn.ts";
import { whileWorking } from "../../chat/working-sign.ts";
import { namedPaper } from "../../commands/named-paper.ts";
import { countPapers, type Shelved } from "../../library/shelf.ts";
import { askWords } from "../../wording/ask.ts";
import { type Answer, type Turn as AnsweredTurn, papersOf } from "../ask/turns.ts";
import { showRequestIn } from "../pictures/request.ts";
import { showExhibits } from "../pictures/show.ts";
import { cardFor } from "./answer.ts";
import { widenAction } from "./ask.ts";
import { conversationOf, idsOf } from "./focus.ts";
import { awaitRatings } from "./rating.ts";
import type { Meant } from "./which-paper.ts";

/** A thread keeps the papers that were read or named in it first. Anywhere else the focus follows the talk. */
async function moveFocus(turn: Turn, { by, papers, inEach }: Meant, answer: Answer): Promise<void> {
  const [{ db }, { place }] = [turn.services, turn.request];
  const { focus = [], focusIsLoose } = (await conversationOf(turn)) ?? {};
  const isKept = focus.length > 0 && (by === "focus" || (place.thread !== undefined && !focusIsLoose));
  if (isKept) {
    const isCompared = by === "name" && inEach;
    if (isCompared) await setFocus(db, place, [...new Set([...focus, ...idsOf(papers)])], false);
  } else if (by !== "search") await setFocus(db, place, idsOf(papers), false);
  else if (!answer.abstained || papers.length === 1) await setFocus(db, place, papersOf(answer), true);
  await updateConversation(db, place, { shown: [] });
}

export interface Posting {
  label?: string | undefined;
  redo?: AnsweredTurn | undefined;
}

export async function postAnswer(turn: Turn, meant: Meant, question: string, { label, redo }: Posting = {}) {
  const { db, outbox } = turn.services;
  const { answer, fileIds, turnId, ...card } = await whileWorking(turn, label, () =>
    cardFor(turn, meant, question, { redo }),
  );
  const mayWiden = answer.abstained && meant.by !== "search" && !answer.missing?.length;
  if (mayWiden && (await countPapers(db, await turn.scope())) > meant.papers.length)
    card.buttons?.unshift(
      await turn.button({ label: askWords.searchLibrary, action: widenAction, data: { turnId }, fileIds }),
    );
  await moveFocus(turn, meant, answer);
  const messageId = await outbox.show(turn.envelope({ label, fileIds }), card);
  const { place } = turn.request;
  // The answer to a slash command starts a thread, where follow-ups come.
  if (!place.direct && !place.thread) await setFocus(db, { ...place, thread: messageId }, papersOf(answer), true);
  await awaitRatings(turn, messageId, turnId, fileIds);
}

/** Posts the picture, if a message asks to see a figure and nothing else. Says whether it did. */
export async function showIfAsked(turn: Turn, papers: Shelved[], question: string, label?: string): Promise<boolean> {
  const toShow = showRequestIn(question);
  if (!toShow) return false;
  const [only, another] = toShow.paper ? [] : papers;
  await showExhibits(turn, only && !another ? only : await namedPaper(turn, toShow.paper), toShow, label);
  return true;
}

/** Answers from these papers, and posts the answer. */
export async function answerFrom(turn: Turn, papers: Shelved[], question: string, label?: string): Promise<void> {
  if (await showIfAsked(turn, papers, question, label)) return;
  await postAnswer(turn, { papers, by: "focus", inEach: papers.length > 1 }, question, { label });
}
