import { dispatch } from "../commands/dispatch.ts";
import { commandIn } from "../commands/recognise.ts";
import { people } from "../library/people.ts";
import type { Services } from "../services.ts";
import { barePaperLinks } from "../sources/references.ts";
import { lockedUploads } from "../workflows/read/unlock.ts";
import { accountKey } from "./events.ts";
import { reportFailure } from "./failure.ts";
import { openTurn } from "./open-turn.ts";
import type { Arrival } from "./received.ts";

/**
 * The event as a command whose text must never be stored, if that is what it is. People who are asked for a password
 * also answer with the bare word, or in the thread without a mention.
 */
export async function asSecret({ db, registry }: Services, arrival: Arrival): Promise<Arrival | undefined> {
  const { event, origin } = arrival;
  const command = commandIn(registry, arrival)?.command;
  if (command) return command.secret ? arrival : undefined;
  if (event.kind !== "message" || event.files.length > 0) return undefined;
  const [, prefix, word] = /^(\/?unlock\s+)?(\S+)$/i.exec(event.text.trim()) ?? [];
  if (!word || !(prefix || origin.direct) || barePaperLinks(word).length > 0) return undefined;
  const person = await people(db).findOne({ accounts: accountKey(event.sender) });
  if (!person || !(await lockedUploads(db).findOne({ personId: person._id }))) return undefined;
  return { ...arrival, event: { ...event, kind: "command", name: "unlock", text: word } };
}

/** Handles the event from memory. If this process dies meanwhile, the card that asked for the secret still stands. */
export async function handleSecret(services: Services, requestId: string, arrival: Arrival): Promise<void> {
  const turn = await openTurn(services, requestId, arrival);
  await dispatch(turn, arrival).catch((error) => reportFailure(turn, error));
}
