import { setTimeout as sleep } from "node:timers/promises";
import type { Db, Filter } from "mongodb";
import type { Logger } from "pino";
import type { Settings } from "../settings/settings.ts";
import { defineCollection } from "../storage/collections.ts";
import { kindOf } from "../storage/job.ts";
import { awaitTurn, holdBack, type Rate, tryTurn } from "../storage/pacer.ts";
import { confirmTenure } from "../storage/tenure.ts";
import { type Adapter, DeliveryError, type DeliveryFault, type Effect } from "./adapter.ts";
import type { Card } from "./cards.ts";
import { type Account, channelKey, type Place } from "./events.ts";

const MOST_TRIES = 4;
/** A longer wait is left to the queue, so that it holds no worker. */
const LONGEST_WAIT_MS = 60_000;

export interface Envelope {
  /** A card is posted once under its key, however often a handler runs. */
  key: string;
  place: Place;
  requestId: string;
  /** Whose library or shelf the place draws on. */
  owner: string;
  /** The files that the card tells of, so that it can be erased with them. */
  fileIds?: string[];
  replyHandle?: string;
}

export interface Posted {
  _id: string;
  channel: string;
  place: Place;
  requestId: string;
  owner: string;
  fileIds: string[];
  /** One for each part that has been delivered. */
  messageIds: string[];
  /** How many parts have been tried; more than were delivered means that one may have got through unseen. */
  tried: number;
  /** How many of its messages have been deleted. A platform must not take a new one for a repeat of those. */
  erased?: number;
  postedAt: Date;
}

export const posts = defineCollection<Posted>("posts", [
  { key: { channel: 1, messageIds: 1 } },
  { key: { fileIds: 1 } },
]);

const isFault = (error: unknown, ...faults: DeliveryFault[]): error is DeliveryError =>
  error instanceof DeliveryError && faults.includes(error.fault);

/** Everything that Carrel says passes here: once, within the platform's rates, and with bounded retries. */
export class Outbox {
  readonly #db: Db;
  readonly #settings: Settings;
  readonly #adapters: Map<string, Adapter>;
  readonly #log: Logger | undefined;

  constructor(db: Db, settings: Settings, adapters: Adapter[], log?: Logger) {
    this.#log = log;
    this.#db = db;
    this.#settings = settings;
    this.#adapters = new Map(adapters.map((adapter) => [adapter.platform, adapter]));
  }

  connected(platform: string): Adapter | undefined {
    return this.#adapters.get(platform);
  }

  adapter(place: Place): Adapter {
    const adapter = this.#adapters.get(place.platform);
    if (!adapter) throw new DeliveryError("temporary", `${place.platform} is not connected to this process`);
    return adapter;
  }

  /** Posts whatever of the card has not been posted under this key, and returns its first message's id. */
  async post(envelope: Envelope, card: Card): Promise<string> {
    const parts = await this.adapter(envelope.place).render(card);
    return this.#postRest(await this.#record(envelope), parts, envelope);
  }

  /** Makes the key show this card, by editing what is there or else by posting it. */
  async show(envelope: Envelope, card: Card): Promise<string> {
    const posted = await this.#record(envelope);
    const { place } = posted;
    const adapter = this.adapter(place);
    const parts = await adapter.render(card);
    try {
      for (const [index, messageId] of posted.messageIds.slice(0, parts.length).entries()) {
        await this.#send("edit", { place, requestId: envelope.requestId }, async () =>
          adapter.edit(await this.#placeOf(posted, index), messageId, parts[index]),
        );
      }
    } catch (error) {
      if (!isFault(error, "gone")) throw error;
      // Someone deleted the message, but the result is still owed, even if other parts cannot be cleared away.
      await this.#erase(posted, 0);
      return this.#postRest({ ...(await this.#record(envelope)), messageIds: [], tried: 0 }, parts, envelope);
    }
    await this.#erase(posted, parts.length);
    const next = posted.messageIds.length;
    const mayHoldOlderCard = posted.tried > next && next < parts.length;
    const firstId = await this.#postRest(posted, parts, envelope);
    // An earlier try may have got through unseen, and the platform then hands back that message as it was.
    const doubtful = mayHoldOlderCard ? posted.messageIds[next] : undefined;
    if (doubtful) {
      await this.#send("edit", { place, requestId: envelope.requestId }, async () =>
        adapter.edit(await this.#placeOf(posted, next), doubtful, parts[next]),
      ).catch((error) => (isFault(error, "gone") ? undefined : Promise.reject(error)));
    }
    return firstId;
  }

  /** An edit that is worth making only if the platform's budget has room now, as progress is. */
  async showIfFree(key: string, card: Card): Promise<void> {
    const posted = await posts(this.#db).findOne({ _id: key });
    const messageId = posted?.messageIds[0];
    if (!posted || !messageId) return;
    const rates = this.#rates("edit", posted.place);
    for (const rate of rates) if ((await tryTurn(this.#db, rate)) > 0) return;
    const adapter = this.adapter(posted.place);
    const [part] = await adapter.render(card);
    await confirmTenure();
    await adapter.edit(posted.place, messageId, part).catch(async (error: unknown) => {
      if (isFault(error, "throttled") && rates[0])
        await holdBack(this.#db, rates[0], error.retryAfterMs ?? this.#settings.CARREL_RETRY_MS);
      throw error;
    });
  }

  /** Whether the platform's edit budget has room for a message that only says to wait. Those get half of it. */
  async maySpareEdit(place: Place): Promise<boolean> {
    for (const { key, intervalMs, burst } of this.#rates("edit", place)) {
      if ((await tryTurn(this.#db, { key: `${key} spare`, intervalMs: 2 * intervalMs, burst })) > 0) return false;
    }
    return true;
  }

  async whisper(place: Place, account: Account, card: Card, replyHandle?: string): Promise<void> {
    const adapter = this.adapter(place);
    const parts = await adapter.render(card);
    for (const [index, part] of parts.entries()) {
      const position = index > 0 ? "later" : parts.length > 1 ? "first" : "only";
      await this.#send("post", { place }, () => adapter.whisper(place, account, part, replyHandle, position));
    }
  }

  offerRead(place: Place, messageId: string): Promise<void> {
    return this.#send("react", { place }, () => this.adapter(place).offerRead(place, messageId));
  }

  /** Deletes posts, and returns how many messages had to stay because their platform refused or is not connected. */
  async removeAll(filter: Filter<Posted>): Promise<number> {
    let left = 0;
    // The latest go first, as some platforms keep a stub of a message that still has replies.
    for (const posted of await posts(this.#db).find(filter).sort({ postedAt: -1 }).toArray()) {
      const { platform } = posted.place;
      const isConnected = this.#adapters.has(platform);
      const stayed = isConnected ? await this.#erase(posted, 0) : posted.messageIds.length;
      if (isConnected && stayed === 0) await posts(this.#db).deleteOne({ _id: posted._id });
      if (platform !== "terminal") left += stayed;
    }
    return left;
  }

  async #record({ key, place, requestId, owner, fileIds = [] }: Envelope): Promise<Posted> {
    const fresh = {
      channel: channelKey(place),
      place,
      requestId,
      owner,
      messageIds: [],
      tried: 0,
      postedAt: new Date(),
    };
    const posted = await posts(this.#db).findOneAndUpdate(
      { _id: key },
      { $setOnInsert: fresh, $addToSet: { fileIds: { $each: fileIds } } },
      { upsert: true, returnDocument: "after" },
    );
    return posted as Posted;
  }

  async #postRest(posted: Posted, parts: unknown[], { key, replyHandle, requestId }: Envelope): Promise<string> {
    const { _id, place, messageIds, erased } = posted;
    for (let index = messageIds.length; index < parts.length; index++) {
      await posts(this.#db).updateOne({ _id }, { $set: { tried: index + 1 } });
      const messageId = await this.#send("post", { place, requestId }, async (mayHaveArrived) =>
        this.adapter(place).post(await this.#placeOf(posted, index), parts[index], {
          key: `${key}${erased ? `+${erased}` : ""}#${index}`,
          repeated: mayHaveArrived || posted.tried > index,
          replyHandle: index === 0 ? replyHandle : undefined,
        }),
      );
      messageIds.push(messageId);
      await posts(this.#db).updateOne({ _id }, { $set: { messageIds } });
    }
    return messageIds[0] ?? "";
  }

  async #placeOf({ place, messageIds: [first] }: Posted, index: number): Promise<Place> {
    return (index > 0 && first && (await this.adapter(place).placeAfter?.(place, first))) || place;
  }

  /** Deletes the parts from `start` on, and counts those that had to stay. The first goes last: it locates the rest. */
  async #erase(posted: Posted, start: number): Promise<number> {
    const { _id, place } = posted;
    let stayed = 0;
    for (const [index, messageId] of [...posted.messageIds.entries()].slice(start).reverse()) {
      try {
        await this.#send("remove", { place }, async () =>
          this.adapter(place).remove(await this.#placeOf(posted, index), messageId),
        );
      } catch (error) {
        if (!isFault(error, "gone", "forbidden", "rejected")) throw error;
        if (error.fault !== "gone") {
          stayed++;
          continue;
        }
      }
      await posts(this.#db).updateOne({ _id }, { $pull: { messageIds: messageId }, $inc: { erased: 1 } });
    }
    return stayed;
  }

  #rates(effect: Effect, place: Place): Rate[] {
    return this.adapter(place)
      .paces(effect, place)
      .map(({ key, intervalMs, burst }) => ({
        key: `${place.platform}:${key}`,
        intervalMs: Math.ceil(intervalMs * this.#settings.CARREL_PACE_FACTOR),
        burst,
      }));
  }

  async #send<Result>(
    effect: Effect,
    { place, requestId }: { place: Place; requestId?: string },
    call: (mayHaveArrived: boolean) => Promise<Result>,
  ): Promise<Result> {
    const rates = this.#rates(effect, place);
    let mayHaveArrived = false;
    for (let tries = 1; ; tries++) {
      const startedAt = performance.now();
      const step = () => ({
        requestId,
        step: "send",
        route: `${place.platform} ${effect}`,
        latencyMs: Math.round(performance.now() - startedAt),
      });
      for (const rate of rates) await awaitTurn(this.#db, rate);
      await confirmTenure();
      try {
        const result = await call(mayHaveArrived);
        this.#log?.info(step(), "sent");
        return result;
      } catch (error) {
        const mayPass = isFault(error, "throttled", "temporary");
        const waitMs = (mayPass ? error.retryAfterMs : undefined) ?? (this.#settings.CARREL_RETRY_MS / 4) * 2 ** tries;
        const willRetry = mayPass && tries < MOST_TRIES && waitMs <= LONGEST_WAIT_MS;
        const recovery = willRetry ? "retry" : "pass on";
        this.#log?.warn({ ...step(), errorKind: kindOf(error), recovery, err: error }, "not sent");
        if (isFault(error, "throttled") && rates[0]) await holdBack(this.#db, rates[0], waitMs);
        if (!willRetry) throw error;
        mayHaveArrived ||= isFault(error, "temporary");
        await sleep(waitMs);
      }
    }
  }
}
