import { type Card, context, paragraph, prose } from "../chat/cards.ts";
import { channelKey } from "../chat/events.ts";
import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { exportPerson } from "../library/forget/export.ts";
import { footprintOf } from "../library/forget/footprint.ts";
import { forgetJob } from "../library/forget/job.ts";
import { holdings } from "../library/holdings.ts";
import { ownNotes } from "../library/own-notes.ts";
import { currentPerson, type Person } from "../library/people.ts";
import { libraryOf } from "../library/scope.ts";
import { forgetWords } from "../wording/forget.ts";
import { summaries } from "../wording/summaries.ts";
import type { Action, Command } from "./command.ts";

/** An old card, scrolled past and pressed by mistake, must delete nothing. */
const OFFER_MS = 60 * 60_000;
const REQUEST = /^(?:me|我)(?:\s+(export|confirm))?$/i;

async function asker(turn: Turn): Promise<Person> {
  const person = await currentPerson(turn.services.db, turn.request.personId);
  if (!person) throw new CarrelError("not_found", forgetWords.nothingKept);
  return person;
}

async function sendExport(turn: Turn): Promise<unknown> {
  const result = await exportPerson(turn.services, await asker(turn));
  const data = Buffer.from(`${JSON.stringify(result, null, 2)}\n`);
  const file = { kind: "file" as const, name: "carrel-export.json", mediaType: "application/json", data };
  return turn.reply({ blocks: [paragraph(turn.say(forgetWords.exported)), file], result });
}

async function startErasing(turn: Turn): Promise<void> {
  const { db, queue } = turn.services;
  const { request } = turn;
  // A stolen token must not be able to do this, and the answer could not be fetched afterwards.
  if (request.sender.platform === "http") throw new CarrelError("not_allowed", forgetWords.notByToken);
  const footprint = await footprintOf(db, await asker(turn));
  footprint.directChannels.push(channelKey(request.place));
  await queue.enqueue(forgetJob, { request, footprint }, { key: request.id, tags: [`request:${request.id}`] });
}

async function offer(turn: Turn): Promise<unknown> {
  const { db } = turn.services;
  const { _id: onlyFor, accounts } = await asker(turn);
  const papers = await holdings(db).countDocuments({ owner: libraryOf(onlyFor) });
  const notes = await ownNotes(db).countDocuments({ personId: onlyFor });
  const platforms = [...new Set(accounts.map((account) => account.split(":")[0] ?? ""))];
  const until = new Date(Date.now() + OFFER_MS);
  const card: Card = {
    blocks: [
      paragraph(turn.say(forgetWords.warning(papers, notes, platforms))),
      paragraph(turn.say(forgetWords.whatStays)),
      context(...prose(turn.say(forgetWords.typedChoices(turn.commandLine("forget"))))),
    ],
    buttons: [
      await turn.button({
        label: forgetWords.exportButton,
        action: exportAction,
        data: null,
        onlyFor,
        style: "primary",
      }),
      await turn.button({
        label: forgetWords.eraseButton,
        action: eraseAction,
        data: { until },
        onlyFor,
        style: "danger",
      }),
    ],
    result: { forgotten: false, papers, notes },
  };
  return turn.reply(card);
}

const exportAction: Action<null> = { name: "person.export", run: sendExport };
const eraseAction: Action<{ until: Date }> = {
  name: "person.forget",
  run: (turn, { until }) => (until > new Date() ? startErasing(turn) : offer(turn)),
};
export const forgetActions = [exportAction, eraseAction];

export const forget: Command = {
  name: "forget",
  summary: summaries.forget,
  usage: "me [export|confirm]",
  // "Forget that, what about table 2?" is talk.
  meantBy: (text) => REQUEST.test(text.replace(/[.!。！]+$/, "")),
  run(turn, { text }) {
    const asked = REQUEST.exec(text.replace(/[.!。！]+$/, ""));
    if (!asked)
      throw new CarrelError("usage", forgetWords.howTo(turn.commandLine("forget"), turn.commandLine("remove")));
    if (!turn.request.place.direct) return turn.whisper(forgetWords.directOnly);
    const step = asked[1]?.toLowerCase();
    return step === "export" ? sendExport(turn) : step === "confirm" ? startErasing(turn) : offer(turn);
  },
};
