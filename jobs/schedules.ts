import { enqueueStrandedEvents } from "../src/chat/inbox.ts";
import { enqueueDigests, enqueueFeeds } from "../src/digests/due.ts";
import { enqueueRoundups } from "../src/digests/watch/roundup.ts";
import { enqueueWatch } from "../src/digests/watch/versions.ts";
import { checkStorageSize } from "../src/monitoring/storage-size.ts";
import type { Services } from "../src/services.ts";
import { upkeepSchedules } from "./upkeep.ts";

export interface Schedule {
  name: string;
  /** When to look. What is due is decided from the database and `services.now()`, so a missed look loses nothing. */
  cron: string;
  /** Only looks and enqueues, under keys by which the queue drops what another process has already enqueued. */
  enqueue(services: Services): Promise<void>;
}

export const schedules: Schedule[] = [
  { name: "arXiv feeds", cron: "* * * * *", enqueue: enqueueFeeds },
  { name: "digests", cron: "* * * * *", enqueue: enqueueDigests },
  { name: "version watch", cron: "17 * * * *", enqueue: enqueueWatch },
  { name: "round-ups", cron: "0,30 * * * *", enqueue: enqueueRoundups },
  { name: "storage size", cron: "*/5 * * * *", enqueue: checkStorageSize },
  { name: "stranded events", cron: "* * * * *", enqueue: enqueueStrandedEvents },
  ...upkeepSchedules,
];
