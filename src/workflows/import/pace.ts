/** Work on many papers stays behind the people who are waiting. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Turn } from "../../chat/turn.ts";
import { jobRows, PRIORITY } from "../../storage/job.ts";

const LOOK_AGAIN_MS = 100;
/** On a busy server someone is always waiting, and the work must still end. */
const LONGEST_PAUSE_MS = 3000;

/** A server leaves one of the parser's processes to others. A terminal has no one else to serve. */
export const pdfsAtOnce = ({ request }: Turn): number => (request.place.platform === "terminal" ? 2 : 1);

/** Waits while another request is being served. Throws once this one is cancelled. */
export async function giveWay({ services: { db, queue, settings }, request, signal }: Turn): Promise<void> {
  for (const until = Date.now() + LONGEST_PAUSE_MS; Date.now() < until; await sleep(LOOK_AGAIN_MS)) {
    signal.throwIfAborted();
    const served = await jobRows(db).findOne({
      open: true,
      tags: { $all: [`lane:${queue.lane}`], $ne: `request:${request.id}` },
      priority: { $gte: PRIORITY.interactive },
      lockedAt: { $gt: new Date(Date.now() - settings.CARREL_LEASE_MS) },
    });
    if (!served) return;
  }
}
