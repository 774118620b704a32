import { dailyDigestJob } from "../../digests/delivery/daily.ts";
import { previewJob } from "../../digests/delivery/preview.ts";
import { collectFeedJob, embedListingsJob } from "../../digests/due.ts";
import { digestData, mergeDigests } from "../../digests/personal-data.ts";
import { queuedReadJob, retryReadAction } from "../../digests/reactions/queued-read.ts";
import { unvoteAction, voteAction } from "../../digests/reactions/voting.ts";
import type { Feature } from "../command.ts";
import { digest } from "../digest.ts";
import { queue } from "../queue.ts";

export const digests: Feature = {
  commands: [digest, queue],
  actions: [voteAction, unvoteAction, retryReadAction],
  jobs: [collectFeedJob, embedListingsJob, dailyDigestJob, previewJob, queuedReadJob],
  personMergers: [mergeDigests],
  personalData: [digestData],
};
