import { channelKey } from "../../chat/events.ts";
import type { Request, Turn } from "../../chat/turn.ts";
import { jobRows } from "../../storage/job.ts";
import { readJob } from "../../workflows/read/job.ts";
import type { Reading } from "../../workflows/read/reading.ts";
import { cardTag, nameOf } from "../../workflows/read/start.ts";
import { abstractPage } from "../delivery/cards.ts";
import { items, votes } from "../items.ts";
import { cancelIfUnwanted, cancelWaitingRead } from "./queued-read.ts";
import { askersOf, showTally } from "./tally.ts";

/** A read of this channel's that has not ended. */
export interface OpenRead {
  title: string;
  arxivId?: string;
  url?: string;
  hasStarted: boolean;
  askerIds: string[];
  /** Cancels it for everyone, or takes back one person's wish. Says whether the read is off. */
  cancel(onlyFor?: string): Promise<boolean>;
}

async function fromDigests({ services, request }: Turn): Promise<OpenRead[]> {
  const { db } = services;
  const open = await items(db)
    .find({ channel: channelKey(request.place), "read.state": { $in: ["waiting", "started"] } })
    .sort({ "read.askedAt": 1, _id: 1 })
    .toArray();
  const reads = open.map(
    async ({ _id: itemId, paper, read }): Promise<OpenRead> => ({
      title: paper.title,
      arxivId: paper.id,
      url: abstractPage(paper.id),
      hasStarted: read?.state === "started",
      askerIds: (await askersOf(db, itemId)).map(({ personId }) => personId),
      async cancel(personId) {
        if (personId) await votes(db).deleteOne({ itemId, kind: "read", personId });
        else if (await cancelWaitingRead(services, itemId)) await votes(db).deleteMany({ itemId, kind: "read" });
        await cancelIfUnwanted(services, itemId);
        await showTally(services, itemId);
        return !(await items(db).findOne({ _id: itemId }))?.read;
      },
    }),
  );
  return Promise.all(reads);
}

async function askedDirectly({ services: { db, queue }, request: { place } }: Turn): Promise<OpenRead[]> {
  const here = { "payload.request.place.platform": place.platform, "payload.request.place.channel": place.channel };
  const open = { open: true, tags: `lane:${queue.lane}`, cancelled: { $exists: false } };
  const rows = await jobRows(db)
    .find({ ...open, name: `${queue.lane}/${readJob.name}`, ...here })
    .project<{ starts: number; payload: { request: Request; reading: Reading } }>({ starts: 1, payload: 1 })
    .sort({ _id: 1 })
    .toArray();
  return rows.map(({ starts, payload: { request, reading } }) => ({
    title: nameOf(reading.target) ?? "…",
    hasStarted: starts > 0,
    askerIds: [request.personId],
    cancel: async () => (await queue.cancel([cardTag(reading)], { onlyWaiting: true })) > 0,
  }));
}

/** Those under way, then those that wait, in the order in which they will start. */
export async function openReads(turn: Turn): Promise<OpenRead[]> {
  const reads = [...(await askedDirectly(turn)), ...(await fromDigests(turn))];
  return reads.sort((a, b) => Number(b.hasStarted) - Number(a.hasStarted));
}
