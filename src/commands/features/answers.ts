import { eraseAnswersOn, mergeAnswers, personalAnswers } from "../../workflows/ask/keeping.ts";
import { askAction, promptQuestionAction, waitingQuestionJob, widenAction } from "../../workflows/converse/ask.ts";
import {
  commentAction,
  promptCommentAction,
  rateAction,
  reasonAction,
  redoAnswerAction,
  unrateAction,
} from "../../workflows/converse/rating.ts";
import { verifyAction } from "../../workflows/converse/verify.ts";
import { ask } from "../ask.ts";
import { clear } from "../clear.ts";
import type { Feature } from "../command.ts";
import { feedback } from "../feedback.ts";
import { mute, unmute } from "../mute.ts";
import { verify } from "../verify.ts";

export const answers: Feature = {
  commands: [ask, verify, feedback, clear, mute, unmute],
  actions: [
    askAction,
    promptQuestionAction,
    widenAction,
    verifyAction,
    rateAction,
    unrateAction,
    reasonAction,
    promptCommentAction,
    commentAction,
    redoAnswerAction,
  ],
  jobs: [waitingQuestionJob],
  personMergers: [mergeAnswers],
  personalData: personalAnswers,
  fileErasers: [eraseAnswersOn],
};
