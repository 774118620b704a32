import { strangersTold } from "../chat/access.ts";
import { notice } from "../chat/cards.ts";
import type { Place } from "../chat/events.ts";
import { receivedEvents } from "../chat/received.ts";
import { findChannel } from "../library/channels.ts";
import { people } from "../library/people.ts";
import { ownerOf } from "../library/scope.ts";
import type { Services } from "../services.ts";
import type { Job } from "../storage/job.ts";
import { Queue } from "../storage/queue.ts";
import { chatWords } from "../wording/chat.ts";

export const welcomeJob: Job<Services, { place: Place; owner: string; refusalId: string }> = {
  name: "welcome",
  concurrency: () => 1,

  async run({ db, outbox, settings }, { place, owner, refusalId }) {
    const language = (await findChannel(db, place)).language ?? settings.CARREL_LANGUAGE;
    const line = (name: string): string => outbox.adapter(place).commandLine(name, place);
    const greeting = notice(chatWords.greeting(line("read"), line("help"))[language]);
    await outbox.post({ key: `${refusalId}:welcome`, place, owner, requestId: refusalId }, greeting);
    return undefined;
  },

  giveUp: async ({ log }, { refusalId }, err) =>
    log.warn({ requestId: refusalId, err, recovery: "serve them without it" }, "no greeting was posted"),
};

/** Greets a place that was turned away before it was allowed, so that its people know that they can start. */
export async function welcome({ db, queue }: Services, allowance: string): Promise<void> {
  const told = await strangersTold(db).findOne({ _id: allowance });
  const refused = told && (await receivedEvents(db).findOne({ _id: told.requestId }));
  if (!refused) return;
  const place = { ...refused.place, thread: undefined };
  const person = await people(db).findOne({ accounts: allowance });
  if (place.direct && !person) return;
  // A terminal is connected to no platform, so the servers do it.
  const servers = queue.lane === "server" ? queue : new Queue<Services>(db, "server");
  const owner = ownerOf(person?._id ?? "", place);
  await servers.enqueue(welcomeJob, { place, owner, refusalId: refused._id }, { key: refused._id });
}
