import { type Button, type Card, notice } from "../../chat/cards.ts";
import { conversationKey } from "../../chat/events.ts";
import { awaitReactions } from "../../chat/reactions.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { fingerprint } from "../../storage/keys.ts";
import { errorKindNames, feedbackWords } from "../../wording/feedback.ts";
import { ERROR_KINDS, type ErrorKind, type Feedback, feedback, type Reason, rate } from "../ask/feedback.ts";
import { type Turn as AnsweredTurn, papersOf } from "../ask/turns.ts";
import { givenPapers } from "./answer.ts";
import { type AboutAnswer, findAnswered, openAnswered } from "./answered.ts";
import { answerOrOfferRetry } from "./ask.ts";
import { offerPapers } from "./choose-paper.ts";
import { distinctPapers } from "./focus.ts";
import { bestPapers, papersOn } from "./search-papers.ts";

const LONGEST_COMMENT = 1000;
const EMOJI = { up: "👍", down: "👎" } as const;
const RATINGS = ["up", "down"] as const;

interface Rating extends AboutAnswer {
  rating: Feedback["rating"];
  /** A reaction is seen where it stands, so it needs no thanks. */
  isReaction?: boolean;
}

export function ratingButtons(turn: Turn, { _id: turnId, fileIds }: AnsweredTurn): Promise<Button[]> {
  return Promise.all(
    RATINGS.map((rating) =>
      turn.button({ label: EMOJI[rating], action: rateAction, data: { turnId, rating }, fileIds }),
    ),
  );
}

export function awaitRatings({ services, request }: Turn, messageId: string, turnId: string, fileIds: string[]) {
  const reactions = RATINGS.map((rating) => ({
    emoji: EMOJI[rating],
    added: { action: rateAction.name, data: { turnId, rating, isReaction: true }, fileIds },
    removed: { action: unrateAction.name, data: { turnId, rating }, fileIds },
  }));
  return awaitReactions(services.db, request.place, messageId, reactions);
}

/** It steers the conversation in which it is given: for an answer to a slash command, that answer's own thread. */
function record({ services, request }: Turn, answered: AnsweredTurn, rating: Feedback["rating"], reason?: Reason) {
  const conversationId = conversationKey(request.place);
  return rate(services.db, { ...answered, conversationId }, request.personId, rating, reason);
}

/** One message for each person and answer, which changes as they say more. */
const askingKey = (turn: Turn, turnId: string): string => `feedback ${fingerprint(turnId, turn.request.personId)}`;

async function showAsking(turn: Turn, { _id: turnId, fileIds }: AnsweredTurn, card: Card, offersKinds: boolean) {
  const own = { onlyFor: turn.request.personId, fileIds, data: { turnId } };
  const kinds = offersKinds ? ERROR_KINDS : [];
  const buttons = await Promise.all([
    ...kinds.map((kind) =>
      turn.button({ ...own, label: errorKindNames[kind], action: reasonAction, data: { turnId, kind } }),
    ),
    turn.button({ ...own, label: feedbackWords.explain, action: promptCommentAction }),
    turn.button({ ...own, label: feedbackWords.redo, action: redoAnswerAction, style: "primary" }),
  ]);
  const envelope = { ...turn.envelope({ fileIds }), key: askingKey(turn, turnId) };
  await turn.services.outbox.show(envelope, { ...card, buttons, silent: true });
}

export const rateAction: Action<Rating> = {
  name: "answer.rate",
  async run(turn, { rating, isReaction, ...about }) {
    const answered = await (isReaction ? findAnswered : openAnswered)(turn, about);
    if (!answered) return;
    await record(turn, answered, rating);
    if (rating === "down") return showAsking(turn, answered, notice(turn.say(feedbackWords.whatWasWrong)), true);
    await turn.services.outbox.removeAll({ _id: askingKey(turn, about.turnId) });
    if (!isReaction) await turn.whisper(feedbackWords.thanks);
  },
};

export const unrateAction: Action<Rating> = {
  name: "answer.unrate",
  async run(turn, { turnId, rating }) {
    const { db, outbox } = turn.services;
    await feedback(db).deleteOne({ turnId, personId: turn.request.personId, rating });
    if (rating === "down") await outbox.removeAll({ _id: askingKey(turn, turnId) });
  },
};

export const reasonAction: Action<AboutAnswer & { kind: ErrorKind }> = {
  name: "answer.reason",
  async run(turn, { kind, ...about }) {
    const answered = await openAnswered(turn, about);
    await record(turn, answered, "down", { kind });
    await showAsking(turn, answered, notice(turn.say(feedbackWords.noted(errorKindNames[kind]))), false);
  },
};

export const promptCommentAction: Action<AboutAnswer> = {
  name: "answer.prompt",
  async run(turn, about) {
    await openAnswered(turn, about);
    await turn.awaitReply(commentAction, about);
    await turn.reply(feedbackWords.goAhead);
  },
};

async function offerOtherPapers(turn: Turn, { question, answer, wording }: AnsweredTurn): Promise<void> {
  const found = distinctPapers([...(await papersOn(turn, question)).near, ...(await bestPapers(turn, question))]);
  const candidates = found.filter(({ paper }) => !papersOf(answer).includes(paper._id));
  if (candidates.length > 0) await offerPapers(turn, { candidates, wording }, question);
  else await turn.reply(feedbackWords.noOtherPaper(turn.commandLine("ask")));
}

async function redo(turn: Turn, answered: AnsweredTurn): Promise<void> {
  const { _id: turnId, question, wording, inEach, answer } = answered;
  const reason = await feedback(turn.services.db).findOne({ turnId, personId: turn.request.personId });
  if (reason?.kind === "wrong_paper") return offerOtherPapers(turn, answered);
  const meant = await givenPapers(
    turn,
    answer.papers.map(({ id }) => id),
  );
  await answerOrOfferRetry(turn, { ...meant, wording, inEach }, question, answered);
}

export const commentAction: Action<AboutAnswer> = {
  name: "answer.comment",
  async run(turn, about, text) {
    const answered = await findAnswered(turn, about);
    if (!answered) return turn.reply(feedbackWords.gone);
    await record(turn, answered, "down", { comment: text.slice(0, LONGEST_COMMENT) });
    return redo(turn, answered);
  },
};

export const redoAnswerAction: Action<AboutAnswer> = {
  name: "answer.redo",
  run: async (turn, about) => redo(turn, await openAnswered(turn, about)),
};
