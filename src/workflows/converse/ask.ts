import { findConversation } from "../../chat/conversations.ts";
import { conversationKey } from "../../chat/events.ts";
import { explain, reportFailure } from "../../chat/failure.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { CarrelError } from "../../errors.ts";
import { keysIn, listPapers, papersByKey, type Shelved } from "../../library/shelf.ts";
import type { Services } from "../../services.ts";
import { findPaperRefs } from "../../sources/references.ts";
import type { Job } from "../../storage/job.ts";
import { askWords } from "../../wording/ask.ts";
import { chatWords } from "../../wording/chat.ts";
import { readingTag, startReading } from "../read/start.ts";
import { answerFrom } from "./answer.ts";

/** With no paper in focus, a question is put to this many of the latest. */
const MOST_PAPERS = 30;
const LOOK_AGAIN_MS = 500;

export async function papersInFocus(turn: Turn): Promise<Shelved[]> {
  const { db } = turn.services;
  const focus = (await findConversation(db, turn.request.place))?.focus ?? [];
  return focus.length > 0 ? papersByKey(db, await turn.scope(), focus) : [];
}

async function isReadingHere({ services, request }: Turn): Promise<boolean> {
  return (await services.queue.countOpen([readingTag(conversationKey(request.place))])) > 0;
}

async function papersMeant(turn: Turn, question: string): Promise<Shelved[]> {
  const { db } = turn.services;
  const scope = await turn.scope();
  const pointedTo = await papersByKey(db, scope, keysIn(question));
  if (pointedTo.length > 0) return pointedTo;
  const inFocus = await papersInFocus(turn);
  return inFocus.length > 0 ? inFocus : listPapers(db, scope, {}, MOST_PAPERS);
}

interface Question {
  question: string;
  paperIds?: string[];
}

/** A failure of the model leaves a button that asks again, so the question need not be typed twice. */
export async function ask(turn: Turn, { question, paperIds }: Question): Promise<void> {
  const papers = paperIds
    ? await papersByKey(turn.services.db, await turn.scope(), paperIds)
    : await papersMeant(turn, question);
  if (papers.length === 0) throw new CarrelError("no_papers", askWords.nothingToAsk(turn.commandLine("read")));
  try {
    await answerFrom(turn, papers, question);
  } catch (error) {
    if (!/^(model_|budget_)/.test(explain(error, turn.request.id).code)) throw error;
    const data = { question, paperIds: papers.map(({ paper }) => paper._id) };
    const again = await turn.button({ label: chatWords.tryAgain, action: askAction, data, onceIn: turn.request.id });
    await reportFailure(turn, error, { buttons: [again] });
  }
}

/** Answers a message. One that names an unread paper reads it first, and one sent during a read waits for it. */
export async function askInConversation(turn: Turn, question: string): Promise<void> {
  const { services, request } = turn;
  const refs = findPaperRefs(question);
  if (refs.length > 0 && (await papersByKey(services.db, await turn.scope(), keysIn(question))).length === 0) {
    return startReading(
      turn,
      refs.map((ref) => ({ ref })),
      question,
    );
  }
  if (!(await isReadingHere(turn))) return ask(turn, { question });
  await services.queue.enqueue(waitingQuestionJob, { request, question }, { key: request.id, tags: turn.tags });
}

export const waitingQuestionJob: Job<Services, { request: Request; question: string }> = {
  name: "question",
  concurrency: ({ settings }) => settings.CARREL_READS_AT_ONCE,

  async run(services, { request, question }, { signal }) {
    const turn = new Turn(services, request, signal);
    if (await isReadingHere(turn)) return { againInMs: LOOK_AGAIN_MS };
    await ask(turn, { question });
    return undefined;
  },

  giveUp: (services, { request }, error) => reportFailure(new Turn(services, request), error),
};

export const askAction: Action<Partial<Question>> = {
  name: "ask",
  run: (turn, { question, paperIds }, text) => ask(turn, { question: question ?? text, paperIds }),
};

export const promptQuestionAction: Action<{ paperId: string }> = {
  name: "ask.prompt",
  async run(turn, { paperId }) {
    await turn.awaitReply(askAction, { paperIds: [paperId] });
    await turn.reply(askWords.goAhead);
  },
};
