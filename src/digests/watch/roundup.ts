import type { Db } from "mongodb";
import { bold, type Card, context, link, list, paragraph } from "../../chat/cards.ts";
import { listPapers } from "../../library/shelf.ts";
import type { Services } from "../../services.ts";
import { DAY_MS } from "../../storage/collections.ts";
import { type Job, PRIORITY } from "../../storage/job.ts";
import type { Language } from "../../wording/phrase.ts";
import { watchWords } from "../../wording/watch.ts";
import { isStillServed, languageOf } from "../delivery/daily.ts";
import { items, standingVotes, type VoteKind, votes } from "../items.ts";
import { ACTIVE, type Subscription, subscriptions } from "../subscriptions.ts";
import { dayIn, nextSlot } from "../timetable.ts";

const FRIDAY_AFTERNOON = { time: "15:00", days: [5] };
const WEEK_MS = 7 * DAY_MS;
/** After an outage it is still worth having on Monday. */
const LATEST_MS = 3 * DAY_MS;
const MOST_PAPERS = 5;

interface Tally {
  title: string;
  url?: string | undefined;
  /** Uploads, with whose removal the round-up goes too. */
  privateFiles: string[];
  people: Record<VoteKind | "asked", Set<string>>;
}

const scoreOf = ({ people }: Tally): number => people.up.size + people.read.union(people.asked).size - people.down.size;

/** What the place read and voted on in a week, the most wanted first. A person counts once for each. */
async function tallies(db: Db, { _id: channel, owner, personId }: Subscription, from: Date, to: Date) {
  const byPaper = new Map<string, Tally>();
  function tallyOf(key: string, paper: Omit<Tally, "people">): Tally {
    const tally = byPaper.get(key) ?? {
      ...paper,
      people: { up: new Set(), down: new Set(), read: new Set(), asked: new Set() },
    };
    byPaper.set(key, tally);
    return tally;
  }
  const week = { $gt: from, $lte: to };
  const scope = { personId, library: owner, home: owner, owners: [owner] };
  for (const { paper, title, files, holdings } of await listPapers(db, scope, {
    reads: { $elemMatch: { at: week } },
  })) {
    const privateFiles = files.filter((file) => file.private).map(({ fileId }) => fileId);
    const { people } = tallyOf(paper.arxivId ?? paper._id, { title, url: paper.url, privateFiles });
    for (const read of holdings[0]?.reads ?? []) if (read.at > from && read.at <= to) people.read.add(read.personId);
  }
  const latest = await votes(db).find({ channel, at: week }).sort({ at: -1, _id: -1 }).toArray();
  const cast = Map.groupBy(standingVotes(latest), ({ itemId }) => itemId);
  for await (const { _id, paper, read } of items(db).find({ channel, _id: { $in: [...cast.keys()] } })) {
    const url = `https://arxiv.org/abs/${paper.id}`;
    const { people } = tallyOf(paper.id, { title: paper.title, url, privateFiles: [] });
    // A wish for a read that never came makes no reader, but shows as much interest as a 👍.
    for (const { kind, personId } of cast.get(_id) ?? [])
      people[kind === "read" && read?.state !== "done" ? "asked" : kind].add(personId);
  }
  return [...byPaper.values()].filter((tally) => scoreOf(tally) > 0).sort((a, b) => scoreOf(b) - scoreOf(a));
}

function roundupCard(best: Tally[], language: Language): Card {
  const rows = best.map(({ title, url, people: { read, asked, up, down } }) => ({
    title,
    url,
    readers: read.size,
    asked: asked.difference(read).size,
    up: up.size,
    down: down.size,
  }));
  return {
    blocks: [
      paragraph(bold(watchWords.roundup[language])),
      list(rows.map((row) => [row.url ? link(row.title, row.url) : row.title, watchWords.tally(row)[language]])),
      context(watchWords.forJournalClub[language]),
    ],
    result: { roundup: rows },
  };
}

export const roundupJob: Job<Services, { channel: string; until: Date }> = {
  name: "watch.roundup",
  concurrency: () => 1,
  async run(services, { channel, until }) {
    const { db, outbox } = services;
    const subscription = await subscriptions(db).findOne({ ...ACTIVE, _id: channel, roundup: true });
    if (!subscription || !(await isStillServed(services, subscription))) return undefined;
    const { place, owner, zone } = subscription;
    const best = (await tallies(db, subscription, new Date(until.getTime() - WEEK_MS), until)).slice(0, MOST_PAPERS);
    if (best.length === 0) return undefined;
    const key = `roundup ${channel} ${dayIn(until, zone)}`;
    const fileIds = best.flatMap(({ privateFiles }) => privateFiles);
    const card = roundupCard(best, await languageOf(services, subscription));
    await outbox.post({ key, place, requestId: key, owner, fileIds }, card);
    return undefined;
  },
  giveUp: async ({ log }, { channel }, error) =>
    log.warn({ channel, err: error, recovery: "skip this week" }, "a round-up could not be posted"),
};

export async function enqueueRoundups({ db, outbox, queue, now }: Services): Promise<void> {
  const wanting = subscriptions(db).find({ ...ACTIVE, roundup: true }, { projection: { zone: 1, place: 1 } });
  for await (const { _id: channel, zone, place } of wanting) {
    // Its key would be spent on a job that cannot post.
    if (!outbox.connected(place.platform)) continue;
    const until = nextSlot({ ...FRIDAY_AFTERNOON, zone }, new Date(now().getTime() - LATEST_MS));
    const options = { key: `${channel} ${dayIn(until, zone)}`, priority: PRIORITY.queued };
    if (until <= now()) await queue.enqueue(roundupJob, { channel, until }, options);
  }
}
