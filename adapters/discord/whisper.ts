import type { PartPosition } from "../../src/chat/adapter.ts";
import type { Account, Place } from "../../src/chat/events.ts";
import { randomId } from "../../src/storage/keys.ts";
import type { Language } from "../../src/wording/phrase.ts";
import { whisperWords } from "../../src/wording/whisper.ts";
import { deliverWhisper, SHORT_WHISPER_LENGTH } from "../shared/whisper.ts";
import { isPassing } from "./client.ts";
import { post, type Sender, sendDirectly } from "./outbound.ts";
import type { DiscordPart } from "./render.ts";

interface Hearer {
  place: Place;
  account: Account;
  language: Language;
}

/** For a request that has no live interaction, so that Discord cannot show the answer to the asker alone. */
export function whisperDirectly(sender: Sender, hearer: Hearer, part: DiscordPart, position: PartPosition) {
  const { place, account, language } = hearer;
  if (place.direct) return sendDirectly(sender.call, account, part);
  return deliverWhisper({
    position,
    isShort: part.embeds.length + part.uploads.length === 0 && part.content.length <= SHORT_WHISPER_LENGTH,
    hasButtons: part.rows.length > 0,
    invitation: whisperWords.allowDirectMessages,
    tellPrivately: () =>
      sendDirectly(sender.call, account, { ...part, rows: [] }).then(
        () => true,
        (error: unknown) => (isPassing(error) ? Promise.reject(error) : false),
      ),
    reply({ words, withButtons }) {
      const reply: DiscordPart = {
        content: `<@${account.id}>\n${words?.[language] ?? part.content}`,
        embeds: [],
        uploads: [],
        rows: withButtons ? part.rows : [],
        mentions: [account.id],
        silent: true,
        leadsThread: false,
      };
      return post(sender, place, reply, { key: randomId(), repeated: false });
    },
  });
}
