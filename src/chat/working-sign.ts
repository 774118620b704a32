import { chatWords } from "../wording/chat.ts";
import { notice } from "./cards.ts";
import type { Turn } from "./turn.ts";

/** Telegram shows the sign for five seconds. */
const TYPING_EVERY_MS = 4500;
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
  const type = (): unknown => adapter.showTyping?.(place).catch(skip);
  const post = (): void => {
    posting = turn.reply({ ...notice(turn.say(chatWords.working)), working: true }, { label }).catch(skip);
  };
  type();
  const timer = adapter.showTyping ? setInterval(type, TYPING_EVERY_MS) : setTimeout(post, PATIENCE_MS);
  try {
    return await work();
  } finally {
    clearTimeout(timer);
    await posting;
  }
}
