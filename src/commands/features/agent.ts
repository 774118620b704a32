import { discardAction } from "../../workflows/agent/call-tool.ts";
import { agentJob, retryErrandAction } from "../../workflows/agent/job.ts";
import { forgetStepsOnFile, moveSteps, personalSteps } from "../../workflows/agent/steps.ts";
import { keepNoteAction } from "../../workflows/agent/tools/save-note.ts";
import { readFoundAction } from "../../workflows/agent/tools/search-arxiv.ts";
import type { Feature } from "../command.ts";

export const agent: Feature = {
  actions: [readFoundAction, keepNoteAction, discardAction, retryErrandAction],
  jobs: [agentJob],
  personMergers: [moveSteps],
  personalData: [personalSteps],
  fileErasers: [forgetStepsOnFile],
};
