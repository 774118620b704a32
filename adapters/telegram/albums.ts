import type { Db } from "mongodb";
import type { PersonalData } from "../../src/commands/command.ts";
import { currentPerson } from "../../src/library/people.ts";
import { defineCollection, inDays } from "../../src/storage/collections.ts";
import type { TelegramClient } from "./client.ts";
import type { Message } from "./updates.ts";

/** An album's files come as separate updates with no end marker. Each is stored here before it is acknowledged. */
interface Album {
  _id: string;
  messages: Message[];
  /** Where the batch that is being handed over ends. It is fixed first, so that a repeat is the same batch. */
  sealed: number;
  handedOver: number;
  startedAt: Date;
}

const albums = defineCollection<Album>("telegramAlbums");
/** A file that comes late still gets its album's caption. */
const KEPT_DAYS = 1;

async function sentBy(db: Db, personId: string) {
  const accounts = (await currentPerson(db, personId))?.accounts ?? [];
  const ids = accounts.flatMap((account) => /^telegram:(.*)/.exec(account)?.[1] ?? []);
  return { "messages.from.id": { $in: ids.map(Number) } };
}

export const albumsData: PersonalData = {
  name: "telegramAlbums",
  export: async (db, personId) => albums(db).distinct("messages", await sentBy(db, personId)),
  erase: async (db, personId) => albums(db).deleteMany(await sentBy(db, personId)),
};

/** `lead` is the message with the caption. */
type HandOver = (id: string, lead: Message, batch: Message[]) => Promise<void>;

export interface AlbumCollector {
  add(message: Message): Promise<void>;
  /** Ends the albums of this message's sender, so that the message does not overtake them. */
  finishBefore(message: Message): Promise<void>;
  /** Takes up what an earlier process left. */
  resume(): Promise<void>;
  stop(): Promise<void>;
}

const senderKey = ({ chat, from }: Message): string => `${chat.id} ${from?.id} `;

export function collectAlbums({ db, settings, log }: TelegramClient, handOver: HandOver): AlbumCollector {
  const timers = new Map<string, NodeJS.Timeout>();
  let finishing = Promise.resolve();
  let isStopped = false;

  async function finish(_id: string): Promise<void> {
    for (;;) {
      const album = await albums(db).findOne({ _id });
      if (!album || album.handedOver === album.messages.length) break;
      const { messages, sealed, handedOver } = album;
      if (sealed === handedOver) {
        await albums(db).updateOne({ _id, sealed }, { $set: { sealed: messages.length } });
        continue;
      }
      const batch = messages.slice(handedOver, sealed).sort((one, other) => one.message_id - other.message_id);
      const captioned = messages.filter(({ caption }) => caption);
      // Files with captions of their own are separate requests.
      const requests = captioned.length > 1 ? batch.map((message) => [message]) : [batch];
      for (const request of requests) {
        const [first] = request;
        const lead = captioned.length === 1 ? captioned[0] : first;
        if (first && lead) await handOver(`album ${_id} ${first.message_id}`, lead, request);
      }
      await albums(db).updateOne({ _id, handedOver }, { $set: { handedOver: sealed } });
    }
    const isDone = { $eq: ["$handedOver", { $size: "$messages" }] };
    await albums(db).deleteMany({ startedAt: { $lt: inDays(-KEPT_DAYS) }, $expr: isDone });
  }

  function finishNow(id: string): Promise<void> {
    clearTimeout(timers.get(id));
    timers.delete(id);
    finishing = finishing
      .then(() => finish(id))
      .catch((error: unknown) => {
        log.warn({ err: error, recovery: "retry" }, "An album from Telegram is still waiting");
        finishSoon(id);
      });
    return finishing;
  }

  function finishSoon(id: string): void {
    clearTimeout(timers.get(id));
    if (!isStopped) timers.set(id, setTimeout(finishNow, settings.TELEGRAM_ALBUM_WAIT_MS, id));
  }

  return {
    async add(message) {
      const _id = senderKey(message) + message.media_group_id;
      const fresh = { messages: [], sealed: 0, handedOver: 0, startedAt: new Date() };
      await albums(db).updateOne({ _id }, { $setOnInsert: fresh }, { upsert: true });
      const isNew = { _id, "messages.message_id": { $ne: message.message_id } };
      await albums(db).updateOne(isNew, { $push: { messages: message } });
      finishSoon(_id);
    },
    async finishBefore(message) {
      await Promise.all([...timers.keys()].filter((id) => id.startsWith(senderKey(message))).map(finishNow));
    },
    async resume() {
      for (const { _id } of await albums(db).find().toArray()) finishSoon(_id);
    },
    async stop() {
      isStopped = true;
      for (const timer of timers.values()) clearTimeout(timer);
      await finishing;
    },
  };
}
