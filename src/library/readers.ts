import { link, type Span } from "../chat/cards.ts";
import { conversationKey, type Place } from "../chat/events.ts";
import type { Turn } from "../chat/turn.ts";
import { shareWords } from "../wording/sharing.ts";
import type { Read } from "./holdings.ts";
import { people } from "./people.ts";
import { dayOf } from "./periods.ts";
import { isShelf } from "./scope.ts";
import type { Shelved } from "./shelf.ts";

const MOST_NAMED = 3;

/** Each person's latest read on the shelves in scope, the latest first. What is read in a direct chat is on none. */
export function shelfReads({ holdings }: Shelved): Read[] {
  const onShelves = holdings.filter(({ owner }) => isShelf(owner)).flatMap(({ reads }) => reads ?? []);
  const latestFirst = onShelves.sort((a, b) => b.at.getTime() - a.at.getTime());
  return latestFirst.filter((read, index) => latestFirst.findIndex((one) => one.personId === read.personId) === index);
}

/** Reads by others, outside the conversation that is being answered. */
export async function colleaguesReads(turn: Turn, shelved: Shelved): Promise<Read[]> {
  const { personId } = await turn.scope();
  const here = conversationKey(turn.request.place);
  return shelfReads(shelved).filter((read) => read.personId !== personId && conversationKey(read.thread) !== here);
}

export async function nameOf(turn: Turn, personId: string): Promise<string> {
  return (await people(turn.services.db).findOne({ _id: personId }))?.name ?? turn.say(shareWords.colleague);
}

async function addressOf(turn: Turn, thread: Place): Promise<string | undefined> {
  try {
    return await turn.services.outbox.connected(thread.platform)?.permalink?.(thread);
  } catch (error) {
    turn.log.info({ err: error, recovery: "leave the link out" }, "a thread has no link");
    return undefined;
  }
}

/** Names as plain text, so that no one is notified. No channel is named, as a shared shelf may be a private one's. */
export async function readerSpans(turn: Turn, reads: Read[], most = MOST_NAMED): Promise<Span[]> {
  const named = await Promise.all(
    reads.slice(0, most).map(async ({ personId, at, thread }): Promise<Span[]> => {
      const [name, url] = await Promise.all([nameOf(turn, personId), addressOf(turn, thread)]);
      return [", ", `${name} (`, url ? link(turn.say(shareWords.threadOf(dayOf(at))), url) : dayOf(at), ")"];
    }),
  );
  const more = reads.length - named.length;
  return [...named.flat().slice(1), ...(more > 0 ? [turn.say(shareWords.andMore(more))] : [])];
}
