import type { PartPosition } from "../../src/chat/adapter.ts";
import type { Phrase } from "../../src/wording/phrase.ts";
import { whisperWords } from "../../src/wording/whisper.ts";

/** A whisper longer than this is not for a whole group to see. */
export const SHORT_WHISPER_LENGTH = 400;

/** One part of a whisper, where the only private place is a direct chat that the person may have shut. */
export interface Whisper {
  position: PartPosition;
  /** It is a line or two of text, with no file. */
  isShort: boolean;
  hasButtons: boolean;
  /** Says how to let Carrel write privately. */
  invitation: Phrase;
  /** Sends it without its buttons, and says whether it arrived. */
  tellPrivately(): Promise<boolean>;
  /** Replies in the group, by name: with the part's own text unless other words are given. */
  reply(shown: { words?: Phrase; withButtons: boolean }): Promise<unknown>;
}

/** A button works only in the chat where it was offered, so buttons stay there. Files and long text never do. */
export async function deliverWhisper({ position, isShort, hasButtons, ...whisper }: Whisper): Promise<void> {
  const mayBeSeen = isShort && position === "only";
  if (mayBeSeen && hasButtons) await whisper.reply({ withButtons: true });
  else if (await whisper.tellPrivately()) {
    if (hasButtons) await whisper.reply({ words: whisperWords.buttonsHere, withButtons: true });
  } else if (position !== "later") {
    await whisper.reply({ words: mayBeSeen ? undefined : whisper.invitation, withButtons: false });
  }
}
