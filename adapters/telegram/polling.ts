import { setTimeout as sleep } from "node:timers/promises";
import { DeliveryError } from "../../src/chat/adapter.ts";
import { withLease } from "../../src/storage/lease.ts";
import { telegramWords } from "../../src/wording/telegram.ts";
import { Refusal, type TelegramClient } from "./client.ts";
import type { Intake } from "./intake.ts";
import { WANTED_UPDATES } from "./updates.ts";
import { clearOwnWebhook, type StopReceiving } from "./webhook.ts";

const POLL_SECONDS = 30;
const LONGEST_PAUSE_MS = 30_000;
/** Short, as nothing arrives between a gateway's death and the end of its lease. */
const LONGEST_LEASE_MS = 6000;

function report({ log }: TelegramClient, error: unknown): void {
  const status = error instanceof Refusal ? error.status : undefined;
  if (status === 409) log.error({ err: error }, telegramWords.conflict.en);
  else if (status === 401) log.error(telegramWords.tokenRefused("Unauthorized").en);
  else log.warn({ err: error, recovery: "retry" }, "Telegram's updates were not taken in");
}

/** grammY's own loop acknowledges an update whose handler failed, and ends at a 409. This one does neither. */
async function poll(client: TelegramClient, intake: Intake, signal: AbortSignal): Promise<void> {
  let offset: number | undefined;
  for (let failures = 0; !signal.aborted; ) {
    try {
      const asked = { offset, timeout: POLL_SECONDS, allowed_updates: WANTED_UPDATES };
      const updates = await client.call((api, stop) => api.getUpdates(asked, stop), {
        signal,
        extraMs: POLL_SECONDS * 1000,
      });
      // An offset has done its work once it is answered, and after a quiet week the numbers start again anywhere.
      offset = undefined;
      for (const update of updates) {
        if (signal.aborted) return;
        await intake.take(update);
        offset = update.update_id + 1;
      }
      failures = 0;
    } catch (error) {
      if (signal.aborted) return;
      report(client, error);
      const pauseMs = Math.min((client.settings.CARREL_RETRY_MS / 4) * 2 ** failures++, LONGEST_PAUSE_MS);
      const askedMs = error instanceof DeliveryError ? error.retryAfterMs : undefined;
      await sleep(askedMs ?? pauseMs, undefined, { signal }).catch(() => {});
    }
  }
}

/** Telegram allows one poller, so other gateways stand by. */
async function pollInTurn(client: TelegramClient, intake: Intake, signal: AbortSignal): Promise<void> {
  const { db, settings, botId } = client;
  const leaseMs = Math.min(settings.CARREL_LEASE_MS, LONGEST_LEASE_MS);
  while (!signal.aborted) {
    try {
      await withLease(db, { key: `telegram ${botId}`, leaseMs, signal }, (held) => poll(client, intake, held.signal));
    } catch (error) {
      if (!signal.aborted) report(client, error);
      await sleep(settings.CARREL_RETRY_MS, undefined, { signal }).catch(() => {});
    }
  }
}

export async function startPolling(client: TelegramClient, intake: Intake): Promise<StopReceiving> {
  await clearOwnWebhook(client);
  const stopping = new AbortController();
  const polling = pollInTurn(client, intake, stopping.signal);
  return () => {
    stopping.abort();
    return polling;
  };
}
