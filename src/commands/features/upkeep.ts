import { cleanUpJob } from "../../upkeep/clean-up.ts";
import { backupJob } from "../../upkeep/scheduled-backup.ts";
import type { Feature } from "../command.ts";

export const upkeep: Feature = { jobs: [backupJob, cleanUpJob] };
