import { setTimeout as sleep } from "node:timers/promises";
import { CarrelError } from "../errors.ts";
import type { Attachment } from "./events.ts";
import type { Turn } from "./turn.ts";

const MOST_TRIES = 3;
/** Rather than wait longer, the sender is asked to send the file again. */
const LONGEST_WAIT_MS = 30_000;

/** A file that came with the request, through a platform's passing faults. */
export async function downloadAttachment(turn: Turn, file: Attachment, maxBytes: number): Promise<Uint8Array> {
  const { services, request, signal } = turn;
  for (let tries = 1; ; tries++) {
    try {
      return await services.outbox.adapter(request.origin).download(file, maxBytes, signal);
    } catch (error) {
      if (!(error instanceof CarrelError && error.temporary) || tries === MOST_TRIES) throw error;
      const waitMs = error.retryAfterMs ?? services.settings.CARREL_RETRY_MS * tries;
      if (waitMs > LONGEST_WAIT_MS) throw error;
      await sleep(waitMs, undefined, { signal });
    }
  }
}
