import { findChannel } from "../library/channels.ts";
import { personFor } from "../library/people.ts";
import type { Services } from "../services.ts";
import { languageOf } from "./language.ts";
import type { Arrival } from "./received.ts";
import { Turn } from "./turn.ts";

/** Finds who is asking, and the language to answer them in. */
export async function openTurn(services: Services, id: string, arrival: Arrival, signal?: AbortSignal): Promise<Turn> {
  const { db, settings } = services;
  const { event, origin, place } = arrival;
  const [person, channel] = await Promise.all([personFor(db, event.sender, place), findChannel(db, place)]);
  const language =
    ("text" in event ? languageOf(event.text) : undefined) ??
    person.language ??
    channel.language ??
    (event.sender.locale?.startsWith("zh") ? "zh" : settings.CARREL_LANGUAGE);
  const replyHandle = "replyHandle" in event ? event.replyHandle : undefined;
  const request = { id, personId: person._id, sender: event.sender, origin, place, language, replyHandle };
  return new Turn(services, request, signal);
}
