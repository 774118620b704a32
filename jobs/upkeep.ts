import { enqueueCleanUp } from "../src/upkeep/clean-up.ts";
import { enqueueBackup } from "../src/upkeep/scheduled-backup.ts";
import type { Schedule } from "./schedules.ts";

export const upkeepSchedules: Schedule[] = [
  { name: "backups", cron: "7 * * * *", enqueue: enqueueBackup },
  { name: "clean-up", cron: "37 * * * *", enqueue: enqueueCleanUp },
];
