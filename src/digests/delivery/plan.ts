import type { Services } from "../../services.ts";
import { defineCollection, EXPIRY_INDEX, inDays, insertOnce } from "../../storage/collections.ts";
import type { Language } from "../../wording/phrase.ts";
import type { Feed } from "../feeds.ts";
import type { Entry } from "../items.ts";
import { selectPapers } from "../selection/select.ts";
import type { Cursor, DigestPaper, Subscription } from "../subscriptions.ts";
import type { Candidate } from "./candidates.ts";
import { interestsWithVotes } from "./taste.ts";

/** A digest, stored before its first message, so that a restart halfway goes on with the same papers. */
export interface Plan {
  _id: string;
  channel: string;
  kind: "daily" | "catch-up" | "preview";
  language: Language;
  entries: Entry[];
  /** How many papers they were picked from, in which categories, and the first and last day of those. */
  considered: number;
  categories: string[];
  days: string[];
  /** The categories whose feed could not be had. */
  lacking: string[];
  /** Where the subscription stands once this digest is whole. */
  cursors: Cursor[];
  expiresAt: Date;
}

export const plans = defineCollection<Plan>("digestPlans", [{ key: { channel: 1 } }, EXPIRY_INDEX]);

const KEPT_DAYS = 30;

interface Planning extends Pick<Plan, "_id" | "kind" | "language"> {
  subscription: Subscription;
  feeds: Feed[];
  candidates: Candidate[];
  /** Whose budget pays for the model. */
  personId: string;
  requestId: string;
  signal: AbortSignal;
}

async function pick(services: Services, planning: Planning, papers: DigestPaper[]): Promise<Entry[]> {
  const { subscription, candidates, language, personId, requestId, signal } = planning;
  if (candidates.length === 0) return [];
  const interests = (await interestsWithVotes(services.db, subscription)).map((interest, at) => {
    const categories = subscription.interests[at]?.categories ?? [];
    const listed = candidates.filter(({ category }) => categories.includes(category));
    if (listed.length === candidates.length && interest.examples.length === 0) return interest;
    const within = new Set(listed.map(({ paper }) => paper.id));
    for (const { id } of interest.examples) within.delete(id);
    return { ...interest, within };
  });
  return selectPapers(services, {
    candidates: papers,
    interests,
    size: subscription.size,
    language,
    model: services.models.writerFor({ personId, channel: subscription._id }),
    requestId,
    signal,
  });
}

export async function makePlan(services: Services, planning: Planning): Promise<Plan> {
  const { _id, kind, language, subscription, feeds, candidates } = planning;
  const [byId, listedOn] = [new Map<string, DigestPaper>(), new Set<string>()];
  for (const { paper, firstDay, day } of candidates) {
    byId.set(paper.id, paper);
    listedOn.add(firstDay).add(day);
  }
  const days = [...listedOn].sort();
  const plan: Plan = {
    _id,
    channel: subscription._id,
    kind,
    language,
    entries: await pick(services, planning, [...byId.values()]),
    considered: byId.size,
    categories: [...new Set(candidates.map(({ category }) => category))],
    days: days.filter((_, at) => at === 0 || at === days.length - 1),
    lacking: feeds.filter(({ failure }) => failure).map((feed) => feed._id),
    cursors: feeds.map((feed) => ({ category: feed._id, batch: feed.batch })),
    expiresAt: inDays(KEPT_DAYS),
  };
  if (await insertOnce(plans(services.db).insertOne(plan))) return plan;
  return (await plans(services.db).findOne({ _id })) ?? plan;
}
