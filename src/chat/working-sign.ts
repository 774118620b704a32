import { tryTurn } from "../storage/pacer.ts";
import { chatWords } from "../wording/chat.ts";
import { DeliveryError } from "./adapter.ts";
import { notice } from "./cards.ts";
import { channelKey } from "./events.ts";
import type { Turn } from "./turn.ts";

/** Telegram shows the sign for five seconds. */
const TYPING_EVERY_MS = 4500;
/** All the jobs of a channel share this, so that signs do not spend the budget of its answers. */
const TYPING_RATE = { intervalMs: 1500, burst: 3 };
/** An answer that comes sooner than this needs no message before it. */
const PATIENCE_MS = 2000;

/**
 * Shows that work is under way: by the typing sign, or where there is none, by a message under `label`.
 * Give the result with `outbox.show` under the same label, so that it takes that message's place.
 */
export async function whileWorking<Result>(
  turn: Turn,
  label: string | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  const { place } = turn.request;
  const adapter = turn.services.outbox.adapter(place);
  const skip = (error: unknown): void => turn.log.debug({ err: error }, "the sign of work was not shown");
  let posting: Promise<unknown> | undefined;
  let isTyping = adapter.showTyping !== undefined;
  const type = async (): Promise<void> => {
    const { db, settings } = turn.services;
    const intervalMs = Math.ceil(TYPING_RATE.intervalMs * settings.CARREL_PACE_FACTOR);
    const rate = { ...TYPING_RATE, intervalMs, key: `typing:${channelKey(place)}` };
    try {
      // The work may end while the turn is being taken, and the sign must not follow the answer.
      if (isTyping && (await tryTurn(db, rate)) === 0 && isTyping) await adapter.showTyping?.(place);
    } catch (error) {
      // Discord bans an address that keeps making requests which it refuses or throttles.
      if (error instanceof DeliveryError && error.fault !== "temporary") isTyping = false;
      skip(error);
    }
  };
  const post = (): void => {
    const sign = { ...notice(turn.say(chatWords.working)), working: true };
    // The answer will have to edit this message, and on Slack a whole workspace has 50 edits a minute.
    posting = turn.services.outbox
      .maySpareEdit(place)
      .then((may) => (may ? turn.reply(sign, { label }) : undefined))
      .catch(skip);
  };
  void type();
  const timer = adapter.showTyping ? setInterval(type, TYPING_EVERY_MS) : setTimeout(post, PATIENCE_MS);
  try {
    return await work();
  } finally {
    isTyping = false;
    clearTimeout(timer);
    await posting;
  }
}
