import { conversationKey } from "../../chat/events.ts";
import { explain, isOfModelOrBudget, reportFailure } from "../../chat/failure.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { readLibraryQuery } from "../../library/query.ts";
import { answerLibraryQuery } from "../../library/query-card.ts";
import { keysIn, papersByKey } from "../../library/shelf.ts";
import type { Services } from "../../services.ts";
import { findPaperRefs } from "../../sources/references.ts";
import type { Job } from "../../storage/job.ts";
import { askWords } from "../../wording/ask.ts";
import { chatWords } from "../../wording/chat.ts";
import type { Turn as AnsweredTurn } from "../ask/turns.ts";
import { showRequestIn } from "../pictures/request.ts";
import { isReadingIn, startReading } from "../read/start.ts";
import { givenPapers } from "./answer.ts";
import { type AboutAnswer, openAnswered } from "./answered.ts";
import { offerPapers } from "./choose-paper.ts";
import { conversationOf, idsOf, papersById, papersInFocus } from "./focus.ts";
import { postAnswer, showIfAsked } from "./post-answer.ts";
import { answerFromRecord } from "./record.ts";
import { fromLibrary, type Meant, whichPapers } from "./which-paper.ts";

export { papersInFocus } from "./focus.ts";

const LOOK_AGAIN_MS = 500;

const waitingTag = ({ request }: Turn): string => `waiting:${conversationKey(request.place)}`;

/** The requests whose questions wait in this conversation. */
const waitingHere = (turn: Turn): Promise<string[]> =>
  turn.services.queue.openKeys(waitingQuestionJob, waitingTag(turn));

interface Question {
  question: string;
  paperIds?: string[];
  /** The question without the words that pointed to the papers. */
  wording?: string | undefined;
  /** The papers were picked, so the answer names them and the focus moves to them. */
  isNamed?: boolean;
}

/** A failure of the model leaves a button that asks again, so the question need not be typed twice. */
export async function answerOrOfferRetry(
  turn: Turn,
  meant: Meant,
  question: string,
  redo?: AnsweredTurn,
): Promise<void> {
  try {
    await postAnswer(turn, meant, question, { redo });
  } catch (error) {
    if (!isOfModelOrBudget(explain(error, turn.request.id))) throw error;
    const data = { question, wording: meant.wording, paperIds: idsOf(meant.papers), isNamed: meant.by === "name" };
    const again = await turn.button({ label: chatWords.tryAgain, action: askAction, data, onceIn: turn.request.id });
    await reportFailure(turn, error, { buttons: [again] });
  }
}

export async function ask(turn: Turn, { question, paperIds, wording, isNamed }: Question): Promise<void> {
  if (showRequestIn(question)) {
    await showIfAsked(turn, paperIds ? await papersById(turn, paperIds) : await papersInFocus(turn), question);
    return;
  }
  const meant = paperIds
    ? { ...(await givenPapers(turn, paperIds)), wording, ...(isNamed && { by: "name" as const }) }
    : await whichPapers(turn, question, await conversationOf(turn));
  if (!("papers" in meant)) return void (await offerPapers(turn, meant, question));
  if (await answerFromRecord(turn, meant.papers, meant.wording ?? question)) return;
  await answerOrOfferRetry(turn, meant, question);
}

/** Answers a message. One that names an unread paper reads it first, and one sent during a read waits for it. */
export async function askInConversation(turn: Turn, question: string): Promise<void> {
  const { services, request } = turn;
  const query = readLibraryQuery(question, new Date());
  if (query) return void (await answerLibraryQuery(turn, query));
  const refs = findPaperRefs(question);
  if (refs.length > 0 && (await papersByKey(services.db, await turn.scope(), keysIn(question))).length === 0) {
    return startReading(
      turn,
      refs.map((ref) => ({ ref })),
      question,
    );
  }
  const [isReading, after] = await Promise.all([isReadingIn(services, request.place), waitingHere(turn)]);
  if (!isReading && after.length === 0) return ask(turn, { question });
  const options = { key: request.id, tags: [...turn.tags, waitingTag(turn)] };
  await services.queue.enqueue(waitingQuestionJob, { request, question, after }, options);
}

/** `after` are the requests that were waiting first, and are answered first. */
export const waitingQuestionJob: Job<Services, { request: Request; question: string; after?: string[] }> = {
  name: "question",
  concurrency: ({ settings }) => settings.CARREL_READS_AT_ONCE,

  async run(services, { request, question, after = [] }, { signal }) {
    const turn = new Turn(services, request, signal);
    if ((await isReadingIn(services, request.place)) || (await waitingHere(turn)).some((id) => after.includes(id)))
      return { againInMs: LOOK_AGAIN_MS };
    await ask(turn, { question });
    return undefined;
  },

  giveUp: (services, { request }, error) => reportFailure(new Turn(services, request), error),
};

export const askAction: Action<Partial<Question>> = {
  name: "ask",
  run: (turn, { question, ...rest }, text) => ask(turn, { question: question ?? text, ...rest }),
};

/** Puts a question that a paper did not answer to the whole library. */
export const widenAction: Action<AboutAnswer> = {
  name: "ask.library",
  async run(turn, about) {
    const { question, wording = question } = await openAnswered(turn, about);
    await answerOrOfferRetry(turn, await fromLibrary(turn, wording), wording);
  },
};

export const promptQuestionAction: Action<{ paperId: string }> = {
  name: "ask.prompt",
  async run(turn, { paperId }) {
    await turn.awaitReply(askAction, { paperIds: [paperId] });
    await turn.reply(askWords.goAhead);
  },
};
