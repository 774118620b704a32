import type { PersonalData } from "../commands/command.ts";
import { NOBODY } from "../library/forget/footprint.ts";
import type { PersonMerger } from "../library/merge-people.ts";
import { libraryOf } from "../library/scope.ts";
import { plans } from "./delivery/plan.ts";
import { items, votes } from "./items.ts";
import { subscriptions } from "./subscriptions.ts";

/** Each direct chat keeps its own digest. Two votes on one paper become one. */
export const mergeDigests: PersonMerger = async (db, fromId, toId) => {
  const [from, to] = [{ owner: libraryOf(fromId) }, { owner: libraryOf(toId) }];
  await subscriptions(db).updateMany(from, { $set: to });
  await subscriptions(db).updateMany({ personId: fromId }, { $set: { personId: toId } });
  await items(db).updateMany(from, { $set: to });
  for (const { _id, itemId, kind, via, personId: _, ...rest } of await votes(db).find({ personId: fromId }).toArray()) {
    const update = { $addToSet: { via: { $each: via } }, $setOnInsert: rest };
    await votes(db).updateOne({ itemId, kind, personId: toId }, update, { upsert: true });
    await votes(db).deleteOne({ _id });
  }
};

export const digestData: PersonalData = {
  name: "digests",
  async export(db, personId) {
    const owner = libraryOf(personId);
    const cast = await votes(db).find({ personId }).toArray();
    const known = await items(db)
      .find({ $or: [{ owner }, { _id: { $in: cast.map(({ itemId }) => itemId) } }] })
      .toArray();
    const paperOf = new Map(known.map(({ _id, paper: { id, title } }) => [_id, { arxivId: id, title }]));
    return {
      subscriptions: await subscriptions(db).find({ owner }).toArray(),
      received: known.flatMap((item) => (item.owner === owner ? { ...paperOf.get(item._id), at: item.postedAt } : [])),
      votes: cast.map(({ itemId, channel, kind, at }) => ({ ...paperOf.get(itemId), channel, kind, at })),
    };
  },
  /** A channel's digest is the channel's, so it stays and only loses their name. */
  async erase(db, personId) {
    const owner = libraryOf(personId);
    await plans(db).deleteMany({ channel: { $in: await subscriptions(db).distinct("_id", { owner }) } });
    await subscriptions(db).deleteMany({ owner });
    await items(db).deleteMany({ owner });
    await votes(db).deleteMany({ personId });
    await subscriptions(db).updateMany({ personId }, { $set: { personId: NOBODY } });
  },
};
