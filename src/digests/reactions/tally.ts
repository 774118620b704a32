import type { Db } from "mongodb";
import { DeliveryError } from "../../chat/adapter.ts";
import type { Services } from "../../services.ts";
import { fingerprint } from "../../storage/keys.ts";
import { withLease } from "../../storage/lease.ts";
import { itemCard, itemEnvelope, NO_VOTES, type Tally } from "../delivery/cards.ts";
import { type Item, items, type Vote, votes } from "../items.ts";
import { getsDeliveries, subscriptions } from "../subscriptions.ts";

export const BUTTON = "button";

/** The first to ask comes first. */
export function askersOf(db: Db, itemId: string): Promise<Vote[]> {
  return votes(db).find({ itemId, kind: "read" }).sort({ at: 1, _id: 1 }).toArray();
}

/** Old digests go on working after the subscription has gone. */
export async function votesNeededFor(db: Db, { channel, place }: Item): Promise<number> {
  return place.direct ? 1 : ((await subscriptions(db).findOne({ _id: channel }))?.votesNeeded ?? 1);
}

async function tallyOf(db: Db, item: Item): Promise<Tally> {
  const cast = await votes(db).find({ itemId: item._id }).toArray();
  const presses = (wanted: string) => cast.filter(({ kind, via }) => kind === wanted && via.includes(BUTTON)).length;
  const tally = { up: presses("up"), down: presses("down") };
  if (item.read) return { ...tally, read: item.read.state === "done" ? "read" : "requested" };
  const have = cast.filter(({ kind }) => kind === "read").length;
  const needed = await votesNeededFor(db, item);
  return have > 0 && have < needed ? { ...tally, asking: { have, needed } } : tally;
}

/** Edits the item's message if its counts have changed. The votes stand even if the platform refuses. */
export function showTally({ db, log, outbox, settings }: Services, itemId: string): Promise<void> {
  return withLease(db, { key: `digest item ${itemId}`, leaseMs: settings.CARREL_LEASE_MS }, async () => {
    const item = await items(db).findOne({ _id: itemId });
    if (!item || !getsDeliveries(item.place)) return;
    const tally = await tallyOf(db, item);
    const shown = fingerprint(tally);
    if (shown === (item.shown ?? fingerprint(NO_VOTES))) return;
    try {
      await outbox.show(itemEnvelope(item), itemCard(item, tally));
      await items(db).updateOne({ _id: itemId }, { $set: { shown } });
    } catch (error) {
      if (!(error instanceof DeliveryError)) throw error;
      log.warn({ item: itemId, err: error, recovery: "leave the message" }, "a digest's counts could not be shown");
    }
  });
}
