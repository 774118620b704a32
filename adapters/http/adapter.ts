import type { Adapter, Inbox } from "../../src/chat/adapter.ts";
import type { Card } from "../../src/chat/cards.ts";
import { CarrelError } from "../../src/errors.ts";
import type { Services } from "../../src/services.ts";
import { readBlob } from "../../src/storage/blobs.ts";
import { ensureIndexes } from "../../src/storage/collections.ts";
import { fingerprint, randomId } from "../../src/storage/keys.ts";
import { httpWords } from "../../src/wording/http.ts";
import { deleteCard, storeCard } from "./cards.ts";
import { diagnose, listenFailure } from "./listening.ts";
import { sweep } from "./tasks.ts";

/** An outbox key begins with the id of the request that it answers. */
const taskIdIn = (key: string): string => key.split(":", 1)[0] ?? "";

/** The API as a platform: a request is an event in a direct chat, and cards wait in the database to be fetched. */
export function createHttpAdapter(base: Pick<Services, "db" | "settings" | "log">): Adapter<Card> {
  const { db, settings, log } = base;
  const address = { host: settings.CARREL_HTTP_HOST, port: settings.CARREL_HTTP_PORT };
  let stopServing: (() => Promise<void>) | undefined;

  async function start(inbox: Inbox): Promise<void> {
    // This module is loaded after the database has opened.
    const [{ createServer }] = await Promise.all([import("./server.ts"), ensureIndexes(db)]);
    const stopping = new AbortController();
    const server = await createServer({ ...base, inbox, stopping: stopping.signal });
    const url = await server.listen(address).catch((error: unknown) => {
      throw listenFailure(address, error);
    });
    let sweeping: Promise<void> | undefined;
    const sweeper = setInterval(() => {
      sweeping ??= sweep(db)
        .catch((error: unknown) => log.warn({ err: error, recovery: "retry" }, "spent uploads were not deleted"))
        .finally(() => {
          sweeping = undefined;
        });
    }, settings.CARREL_LEASE_MS / 2);
    stopServing = async () => {
      stopping.abort();
      clearInterval(sweeper);
      await Promise.all([server.close(), sweeping]);
    };
    log.info({ url }, "The API is listening");
  }

  return {
    platform: "http",
    readEmoji: "📖",
    start,
    async stop() {
      const stopped = stopServing?.();
      stopServing = undefined;
      await stopped;
    },
    render: async (card) => [card],
    paces: () => [],
    async post(_place, card, { key }) {
      const id = fingerprint(key);
      await storeCard(db, id, taskIdIn(key), card);
      return id;
    },
    edit: (_place, messageId, card) => storeCard(db, messageId, "", card),
    remove: (_place, messageId) => deleteCard(db, messageId),
    whisper: (_place, _account, card, taskId = "") => storeCard(db, randomId(), taskId, card),
    offerRead: async () => {},
    isAdmin: async () => true,
    commandLine: (name) => name,
    async download({ name, handle }) {
      const bytes = await readBlob(db, handle);
      if (!bytes) throw new CarrelError("file_gone", httpWords.uploadGone(name));
      return bytes;
    },
    diagnose: () => diagnose(address),
  };
}
