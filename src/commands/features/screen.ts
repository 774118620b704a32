import { dryRunJob } from "../../workflows/screen/dry-run.ts";
import { approveAction, resumeAction, screenJob } from "../../workflows/screen/job.ts";
import { eraseFileFromRuns, moveRuns, personalRuns } from "../../workflows/screen/keeping.ts";
import { voteAction } from "../../workflows/screen/voting.ts";
import type { Feature } from "../command.ts";
import { screen } from "../screen.ts";

export const screening: Feature = {
  commands: [screen],
  actions: [approveAction, resumeAction, voteAction],
  jobs: [screenJob, dryRunJob],
  personMergers: [moveRuns],
  personalData: [personalRuns],
  fileErasers: [eraseFileFromRuns],
};
