import { notice } from "../../chat/cards.ts";
import { conversationKey, type Place } from "../../chat/events.ts";
import { isQuestion, languageNamed } from "../../chat/language.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Action } from "../../commands/command.ts";
import { CarrelError } from "../../errors.ts";
import type { Services } from "../../services.ts";
import { describeRef } from "../../sources/references.ts";
import { readWords } from "../../wording/read.ts";
import { readJob } from "./job.ts";
import type { Reading, Target } from "./reading.ts";

const MOST_AT_ONCE = 20;

/** Marks a read as under way in a conversation, so that a question asked meanwhile can wait for it. */
export const readingTag = (conversation: string): string => `reading:${conversation}`;

export const isReadingIn = ({ queue }: Services, place: Place): Promise<boolean> =>
  queue.hasOpen(readingTag(conversationKey(place)));

/** Marks one paper's read, so that it can be cancelled alone. */
export const cardTag = ({ card }: Reading): string => `card:${card.key}`;

export function nameOf(target: Target): string | undefined {
  if ("ref" in target) return describeRef(target.ref);
  return "upload" in target ? target.upload.name : undefined;
}

function workingCard(turn: Turn, target: Target) {
  const name = nameOf(target);
  return { ...notice(turn.say(readWords.reading(name))), working: true, threadTitle: name };
}

function enqueue(turn: Turn, reading: Reading): Promise<void> {
  const { request } = turn;
  const places = [reading.thread, ...reading.alsoIn];
  const tags = [...turn.tags, cardTag(reading), ...places.map((place) => readingTag(conversationKey(place)))];
  return turn.services.queue.enqueue(readJob, { request, reading }, { key: `${request.id} ${reading.card.key}`, tags });
}

/** Posts a progress message for each paper and queues its read. `words` are an instruction or a question. */
export async function startReading(asked: Turn, targets: Target[], words: string): Promise<void> {
  if (targets.length > MOST_AT_ONCE) {
    throw new CarrelError("too_many_papers", readWords.tooMany(targets.length, MOST_AT_ONCE));
  }
  const turn = asked.with({ language: languageNamed(words) ?? asked.request.language });
  const { origin, place } = turn.request;
  const [instruction, question] = isQuestion(words) ? ["", words] : [words, ""];
  for (const [index, target] of targets.entries()) {
    const card = turn.envelope({ label: `card ${index}`, place: origin });
    const cardId = await turn.services.outbox.post(card, workingCard(turn, target));
    const thread: Place = { ...origin, thread: origin.thread ?? cardId };
    const isElsewhere = (place.direct || place.thread) && conversationKey(place) !== conversationKey(thread);
    await enqueue(turn, { target, instruction, question, card, thread, alsoIn: isElsewhere ? [place] : [] });
  }
}

/** Takes a read up again on its own card, after a choice or a failure. */
export async function resumeReading(turn: Turn, reading: Reading): Promise<void> {
  await turn.services.outbox.show(reading.card, workingCard(turn, reading.target));
  await enqueue(turn, reading);
}

export const resumeAction: Action<Reading> = { name: "read.resume", run: resumeReading };
