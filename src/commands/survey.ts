import { list, paragraph, prose } from "../chat/cards.ts";
import type { Turn } from "../chat/turn.ts";
import { styleCalled } from "../citations/reference-styles.ts";
import { CarrelError } from "../errors.ts";
import { summaries } from "../wording/summaries.ts";
import { surveyWords } from "../wording/survey.ts";
import { surveyFaults } from "../wording/survey-faults.ts";
import { startSurvey } from "../workflows/survey/start.ts";
import { moves, ownSurveys, surveyMeant } from "../workflows/survey/steer.ts";
import { steeringIn } from "../workflows/survey/steering.ts";
import { type SurveyOptions, updateSurvey } from "../workflows/survey/store.ts";
import type { Command } from "./command.ts";

/** Phones turn two hyphens into a dash. */
const OPTION = /(?<=^|\s)(?:--|[—–])(?:(papers|until|style)(?:=|\s+)("[^"]*"|\S+)|([a-z][\w=-]*))(?=\s|$)/gi;

async function takeOptions(turn: Turn, text: string) {
  const options: Partial<SurveyOptions> = {};
  for (const [written, name = "", quoted = "", flag = ""] of text.matchAll(OPTION)) {
    const [option, value] = [(name || flag).toLowerCase(), quoted.replaceAll('"', "")];
    const mayReadFiles = turn.request.place.platform === "terminal";
    if (option === "auto") options.auto = true;
    else if (option === "papers" && value) options.papers = Number(value);
    else if (option === "until" && (value === "search" || value === "table")) options.until = value;
    else if (option === "style" && value) options.style = await styleCalled(value, { mayReadFiles });
    else throw new CarrelError("bad_option", surveyFaults.badOption(written));
  }
  return { options, words: text.replace(OPTION, " ").replace(/\s+/g, " ").trim() };
}

async function listSurveys(turn: Turn): Promise<unknown> {
  const own = await ownSurveys(turn);
  const command = turn.commandLine("survey");
  if (own.length === 0) throw new CarrelError("no_topic", surveyFaults.whatToSurvey(command));
  const lines = own.map(({ name, question, status }) => [
    `${name}: ${question} (${turn.say(surveyWords.statuses[status])})`,
  ]);
  return turn.reply({
    blocks: [paragraph(...prose(turn.say(surveyWords.yours(command)))), list(lines)],
    result: {
      surveys: own.map(({ name, question, status, startedAt }) => ({ id: name, question, status, startedAt })),
    },
  });
}

export const survey: Command = {
  name: "survey",
  summary: summaries.survey,
  usage:
    "QUESTION [--auto] [--papers N] [--until search|table] [--style NAME] | continue|show|stop | add PAPER|drop NUMBERS|outline WISH|redo SECTION",
  // "survey results are in table 2?" is a question about the paper at hand.
  meantBy: (text) => !/^(?:results?|questions?|responses?|respondents|participants|data|design|items?)\b/i.test(text),
  async run(turn, { text }) {
    const { options, words } = await takeOptions(turn, text);
    if (/^(?:list|help|列表|帮助)?$/i.test(words)) return listSurveys(turn);
    const steering = steeringIn(words);
    if (!steering) return startSurvey(turn, words, options);
    if (options.papers !== undefined || options.until) throw new CarrelError("bad_option", surveyFaults.onlyAtStart);
    // Looking at a survey must not set it going.
    if (steering.move === "show") delete options.auto;
    const meant = await surveyMeant(turn, steering.name);
    await updateSurvey(turn.services.db, meant, { options: { ...meant.options, ...options } });
    return moves[steering.move](turn, meant, steering.rest);
  },
};
