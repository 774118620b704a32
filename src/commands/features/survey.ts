import { retryAction, surveyJob } from "../../workflows/survey/job.ts";
import { eraseFileFromSurveys, moveSurveys, personalSurveys } from "../../workflows/survey/keeping.ts";
import { moveAction } from "../../workflows/survey/steer.ts";
import type { Feature } from "../command.ts";
import { survey } from "../survey.ts";

export const surveying: Feature = {
  commands: [survey],
  actions: [moveAction, retryAction],
  jobs: [surveyJob],
  personMergers: [moveSurveys],
  personalData: [personalSurveys],
  fileErasers: [eraseFileFromSurveys],
};
