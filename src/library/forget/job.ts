import { notice } from "../../chat/cards.ts";
import { reportFailure } from "../../chat/failure.ts";
import { receivedEvents } from "../../chat/received.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import type { Services } from "../../services.ts";
import { type Job, jobRows } from "../../storage/job.ts";
import { forgetWords } from "../../wording/forget.ts";
import { currentPerson, people } from "../people.ts";
import { tokens } from "../tokens.ts";
import { anyOf, eraseDirectChats, eraseRequests } from "./erase-chat.ts";
import { eraseHoldings, eraseNotes, eraseUploads } from "./erase-library.ts";
import { type Footprint, footprintOf, requestsOf } from "./footprint.ts";

const LOOK_AGAIN_MS = 200;

const jobsOf = ({ personIds }: Footprint) => ({
  name: { $not: /\/forget$/ },
  $or: [{ tags: new RegExp(`^asker:${anyOf(personIds)}@`) }, { "payload.request.personId": { $in: personIds } }],
});

/** Work that is still running would write the person back. Says whether all of it has ended. */
async function stopWork({ db, queue, settings }: Services, footprint: Footprint): Promise<boolean> {
  const open = { ...jobsOf(footprint), open: true };
  const ownTag = new RegExp(`^asker:${anyOf(footprint.personIds)}@`);
  for (const tag of await jobRows(db).distinct("tags", open)) if (ownTag.test(tag)) await queue.cancel([tag]);
  await jobRows(db).updateMany(open, { $set: { cancelled: true } });
  const running = { ...open, lockedAt: { $gt: new Date(Date.now() - settings.CARREL_LEASE_MS) } };
  return (await jobRows(db).countDocuments(running)) === 0;
}

async function erase(services: Services, known: Footprint): Promise<number> {
  const { db, registry } = services;
  const person = await currentPerson(db, known.personIds[0] ?? "");
  const lately = person ? (await footprintOf(db, person)).uploads : [];
  const footprint = { ...known, uploads: [...known.uploads, ...lately] };
  const tags = await jobRows(db).distinct("tags", jobsOf(footprint));
  const queued = tags.flatMap((tag) => /^request:(.*)/.exec(tag)?.[1] ?? []);
  await eraseRequests(db, footprint, [...(await requestsOf(db, footprint)), ...queued]);
  await jobRows(db).deleteMany(jobsOf(footprint));
  // Features may look the person up, so they go while that row and the library still stand.
  for (const personId of footprint.personIds) for (const data of registry.personalData) await data.erase(db, personId);
  await eraseNotes(db, footprint);
  const messagesLeft = await eraseUploads(services, footprint);
  await eraseHoldings(db, footprint);
  await people(db).deleteMany({ _id: { $in: footprint.personIds } });
  return messagesLeft;
}

export const forgetJob: Job<Services, { request: Request; footprint: Footprint }> = {
  name: "forget",
  concurrency: () => 1,

  async run(services, { request, footprint }, { signal }) {
    const { db } = services;
    await tokens(db).deleteMany({ issuer: { $in: footprint.accounts } });
    const isAsking = await receivedEvents(db).findOne({ _id: request.id, waiting: { $exists: true } });
    if (!(await stopWork(services, footprint)) || isAsking) return { againInMs: LOOK_AGAIN_MS };
    const messagesLeft = await erase(services, footprint);
    const turn = new Turn(services, request, signal);
    const card = { ...notice(turn.say(forgetWords.done(messagesLeft))), result: { forgotten: true, messagesLeft } };
    await turn.reply(card).finally(() => eraseDirectChats(db, footprint));
    return undefined;
  },

  giveUp: (services, { request }, error) => reportFailure(new Turn(services, request), error),
};
