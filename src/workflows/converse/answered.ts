import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { feedbackWords } from "../../wording/feedback.ts";
import { type Turn as AnsweredTurn, turns } from "../ask/turns.ts";

/** What the buttons and reactions under an answer carry. */
export interface AboutAnswer {
  turnId: string;
}

/** An answer that was given in this library or on this shelf. */
export async function findAnswered(turn: Turn, { turnId }: AboutAnswer): Promise<AnsweredTurn | null> {
  return turns(turn.services.db).findOne({ _id: turnId, owner: (await turn.scope()).home });
}

export async function openAnswered(turn: Turn, about: AboutAnswer): Promise<AnsweredTurn> {
  const answered = await findAnswered(turn, about);
  if (!answered) throw new CarrelError("answer_gone", feedbackWords.gone);
  return answered;
}
