import type { Db } from "mongodb";
import { listPapers } from "../../library/shelf.ts";
import { items, standingVotes, type VoteKind, votes } from "../items.ts";
import { publicPaper } from "../read-interest.ts";
import type { Interest } from "../selection/select.ts";
import type { DigestPaper, StoredInterest, Subscription } from "../subscriptions.ts";

const LATEST_VOTES = 1000;
const LATEST_IN_LIBRARY = 100;

export async function libraryExamples(db: Db, { owner, personId }: Subscription, { library }: StoredInterest) {
  if (!library) return [];
  const scope = { personId, library: owner, home: owner, owners: [owner] };
  const filter = { ...(library.starred && { starred: true }), ...(library.tag && { tags: library.tag }) };
  return (await listPapers(db, scope, filter, LATEST_IN_LIBRARY)).flatMap(publicPaper);
}

/** The interests with the votes that stand now. Nothing learnt is stored, so a vote taken back leaves no trace. */
export async function interestsWithVotes(db: Db, subscription: Subscription): Promise<Interest[]> {
  const latest = votes(db).find({ channel: subscription._id }).sort({ at: -1, _id: -1 }).limit(LATEST_VOTES);
  const cast = standingVotes(await latest.toArray());
  const voted = items(db).find({ _id: { $in: cast.map(({ itemId }) => itemId) } });
  const itemOf = new Map((cast.length > 0 ? await voted.toArray() : []).map((item) => [item._id, item]));
  const interests = subscription.interests.map(async (interest): Promise<Interest> => {
    const papersWith = (wanted: VoteKind): DigestPaper[] =>
      cast.flatMap(({ itemId, kind }) => {
        const item = itemOf.get(itemId);
        return kind === wanted && item?.interestId === interest.id ? [item.paper] : [];
      });
    return {
      ...interest,
      examples: [...interest.examples, ...(await libraryExamples(db, subscription, interest))],
      liked: papersWith("up"),
      disliked: papersWith("down"),
      read: papersWith("read"),
    };
  });
  return Promise.all(interests);
}
