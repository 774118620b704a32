import { askAction, promptQuestionAction, waitingQuestionJob } from "../../workflows/converse/ask.ts";
import { ask } from "../ask.ts";
import { clear } from "../clear.ts";
import type { Feature } from "../command.ts";
import { mute, unmute } from "../mute.ts";

export const answers: Feature = {
  commands: [ask, clear, mute, unmute],
  actions: [askAction, promptQuestionAction],
  jobs: [waitingQuestionJob],
};
