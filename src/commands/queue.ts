import { context, link, list, notice, paragraph, prose, type Span } from "../chat/cards.ts";
import type { Turn } from "../chat/turn.ts";
import { type OpenRead, openReads } from "../digests/reactions/waiting.ts";
import { CarrelError } from "../errors.ts";
import { digestFaults } from "../wording/digest-faults.ts";
import { queueWords } from "../wording/digest-status.ts";
import { summaries } from "../wording/summaries.ts";
import type { Command } from "./command.ts";

const MOST_LISTED = 20;
const CANCEL = /^(?:cancel|remove)\b\s*(.*)$/i;

const asJson = ({ title, arxivId, hasStarted, askerIds }: OpenRead) => ({
  title,
  arxivId,
  state: hasStarted ? "reading" : "waiting",
  askers: askerIds.length,
});

function show(turn: Turn, reads: OpenRead[], waiting: OpenRead[]): Promise<unknown> {
  const result = { queue: reads.map(asJson) };
  if (reads.length === 0) return turn.reply({ ...notice(turn.say(queueWords.empty)), result });
  const line = (read: OpenRead): Span[] => [
    read.hasStarted ? turn.say(queueWords.reading) : `${waiting.indexOf(read) + 1}. `,
    read.url ? link(read.title, read.url) : read.title,
    ...(read.askerIds.length > 1 ? [` · ${turn.say(queueWords.askers(read.askerIds.length))}`] : []),
  ];
  const blocks = [
    paragraph(turn.say(queueWords.counts(reads.length - waiting.length, waiting.length))),
    list(reads.slice(0, MOST_LISTED).map(line)),
    ...(waiting.length > 0 ? [context(...prose(turn.say(queueWords.howToCancel(turn.commandLine("queue")))))] : []),
  ];
  return turn.reply({ blocks, result });
}

/** An admin cancels a read for everyone. Anyone else takes back their own wish, which ends the read if it was the last. */
async function cancel(turn: Turn, waiting: OpenRead[], which: string): Promise<unknown> {
  const { personId } = turn.request;
  const isAll = /^all$/i.test(which) || (which === "" && waiting.length === 1);
  const named = waiting.filter(({ arxivId }, at) => isAll || which === String(at + 1) || which === arxivId);
  if (named.length === 0) throw new CarrelError("not_queued", digestFaults.notInQueue(turn.commandLine("queue")));
  const isAdmin = await turn.isAdmin();
  const theirs = named.filter(({ askerIds }) => isAdmin || askerIds.includes(personId));
  if (theirs.length === 0) throw new CarrelError("not_allowed", digestFaults.notYourRead);
  const cancelled: string[] = [];
  for (const read of theirs) if (await read.cancel(isAdmin ? undefined : personId)) cancelled.push(read.title);
  const words = cancelled.length > 0 ? queueWords.cancelled(cancelled) : queueWords.goesAhead;
  return turn.reply({ blocks: [paragraph(turn.say(words))], result: { cancelled } });
}

export const queue: Command = {
  name: "queue",
  summary: summaries.queue,
  usage: "[cancel NUMBER|all]",
  meantBy: (text) => CANCEL.test(text),
  async run(turn, { text }) {
    const reads = await openReads(turn);
    const waiting = reads.filter(({ hasStarted }) => !hasStarted);
    const which = CANCEL.exec(text)?.[1];
    return which === undefined ? show(turn, reads, waiting) : cancel(turn, waiting, which);
  },
};
