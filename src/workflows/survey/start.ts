import { bold, type Card, context, paragraph } from "../../chat/cards.ts";
import { updateConversation } from "../../chat/conversations.ts";
import type { Turn } from "../../chat/turn.ts";
import { shortened } from "../../citations/render.ts";
import { CarrelError } from "../../errors.ts";
import { inDays, insertOnce } from "../../storage/collections.ts";
import { fingerprint } from "../../storage/keys.ts";
import { surveyWords } from "../../wording/survey.ts";
import { surveyFaults } from "../../wording/survey-faults.ts";
import { sentences } from "../search/result-lines.ts";
import { readWish } from "../search/wish.ts";
import { estimate, estimateWords } from "./estimate.ts";
import { enqueueSurvey } from "./job.ts";
import { KEPT_DAYS, type Survey, type SurveyOptions, surveys } from "./store.ts";

const NAME_CHARACTERS = 6;
const LONGEST_QUESTION = 500;
const THREAD_TITLE_CHARACTERS = 80;

function settle(turn: Turn, question: string, given: Partial<SurveyOptions>): SurveyOptions {
  const { settings } = turn.services;
  if (question.length > LONGEST_QUESTION)
    throw new CarrelError("too_long", surveyFaults.longQuestion(LONGEST_QUESTION));
  const wish = readWish(question, turn.services.now());
  if (!/[\p{L}\p{N}]/u.test(wish.topic) && wish.authors.length === 0)
    throw new CarrelError("no_topic", surveyFaults.whatToSurvey(turn.commandLine("survey")));
  const most = settings.CARREL_SURVEY_MOST_PAPERS;
  const papers = given.papers ?? wish.count ?? Math.min(most, settings.CARREL_SURVEY_PAPERS);
  if (!(Number.isInteger(papers) && papers >= 2 && papers <= most))
    throw new CarrelError("bad_option", surveyFaults.howManyPapers(most));
  return { auto: false, ...given, papers };
}

/** Posts the estimate, which is the survey's one card in a channel, and queues the work. `label` tells it from the request's other posts. */
export async function startSurvey(turn: Turn, question: string, given: Partial<SurveyOptions>, label = "survey") {
  const { db, outbox } = turn.services;
  const { request } = turn;
  const options = settle(turn, question, given);
  const _id = fingerprint(request.id, label);
  const name = _id.slice(0, NAME_CHARACTERS);
  const expected = estimate(turn, options.papers, options.until);
  const card: Card = {
    blocks: [
      paragraph(bold(turn.say(surveyWords.named(name))), question),
      context(sentences(turn, estimateWords(turn, expected))),
    ],
    threadTitle: shortened(question, THREAD_TITLE_CHARACTERS),
    result: { survey: name, stage: "estimate", question, estimate: expected },
  };
  const cardId = await outbox.show(turn.envelope({ label, place: request.origin }), card);
  const place = { ...request.origin, thread: request.origin.thread ?? cardId };
  // Speakers are counted only in a conversation that exists, and a lone one needs no mention.
  await updateConversation(db, place, {});
  const { personId, home } = await turn.scope();
  const survey: Survey = {
    _id,
    name,
    personId,
    home,
    request: { ...request, place, replyHandle: undefined },
    question,
    options,
    status: "working",
    searches: [],
    parts: [],
    privateFileIds: [],
    startedAt: new Date(),
    expiresAt: inDays(KEPT_DAYS),
  };
  await insertOnce(surveys(db).insertOne(survey));
  await enqueueSurvey(turn, survey);
  return card;
}
