import { setTimeout as sleep } from "node:timers/promises";
import { InteractionType, MessageFlags, Routes } from "discord.js";
import type { Logger } from "pino";
import { z } from "zod";
import { type Call, Code, hasCode, isPassing } from "./client.ts";
import { ACKNOWLEDGE_WITHIN_MS, INTERACTION_LIFE_MS } from "./limits.ts";
import { requestFor } from "./message-body.ts";
import type { Interaction } from "./payloads.ts";
import type { DiscordPart } from "./render.ts";

const LOOK_AGAIN_MS = 100;

const replyHandle = z.object({ app: z.string(), token: z.string(), at: z.number(), hasReceipt: z.boolean() });
type ReplyHandle = z.infer<typeof replyHandle>;

/** It holds the interaction's token, so it is never logged. */
export function replyHandleOf({ application_id: app, token, type }: Interaction): string {
  const hasReceipt = type === InteractionType.ApplicationCommand;
  return JSON.stringify({ app, token, at: Date.now(), hasReceipt } satisfies ReplyHandle);
}

function unexpired(handle: string | undefined): ReplyHandle | undefined {
  const read = handle === undefined ? undefined : replyHandle.parse(JSON.parse(handle));
  return read && Date.now() - read.at < INTERACTION_LIFE_MS - ACKNOWLEDGE_WITHIN_MS ? read : undefined;
}

/** An event is stored before it is acknowledged, so quick work can find its token not yet valid. */
async function onceAcknowledged({ at }: ReplyHandle, request: () => Promise<unknown>): Promise<unknown> {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (!hasCode(error, Code.UnknownWebhook) || Date.now() - at > ACKNOWLEDGE_WITHIN_MS) throw error;
      await sleep(LOOK_AGAIN_MS);
    }
  }
}

/** What Carrel does with an interaction's token while it lasts. */
export interface Replies {
  /** Removes the private line that acknowledged a command. It never throws. */
  clearReceipt(handle: string | undefined): Promise<void>;
  /** Says whether the part could be shown to the asker alone. */
  tellPrivately(handle: string | undefined, part: DiscordPart): Promise<boolean>;
}

export function createReplies(call: Call, log: Logger): Replies {
  const cleared = new Set<string>();
  return {
    async clearReceipt(handle) {
      const live = unexpired(handle);
      // For a button, the "original" is the message that carries it.
      if (!live?.hasReceipt || cleared.has(live.token)) return;
      cleared.add(live.token);
      setTimeout(() => cleared.delete(live.token), INTERACTION_LIFE_MS).unref();
      const route = Routes.webhookMessage(live.app, live.token);
      try {
        await onceAcknowledged(live, () => call((rest) => rest.delete(route, { auth: false })));
      } catch (error) {
        if (isPassing(error)) cleared.delete(live.token);
        log.debug({ err: error, recovery: "skip" }, "a command's receipt was not removed");
      }
    },

    async tellPrivately(handle, part) {
      const live = unexpired(handle);
      if (!live) return false;
      const request = { ...requestFor(part, MessageFlags.Ephemeral), auth: false };
      try {
        await onceAcknowledged(live, () => call((rest) => rest.post(Routes.webhook(live.app, live.token), request)));
        return true;
      } catch (error) {
        if (isPassing(error)) throw error;
        return false;
      }
    },
  };
}
