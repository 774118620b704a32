import { roundupJob } from "../../digests/watch/roundup.ts";
import { watchJob } from "../../digests/watch/versions.ts";
import type { Feature } from "../command.ts";

export const watch: Feature = { jobs: [watchJob, roundupJob] };
