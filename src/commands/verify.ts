import { conversationKey } from "../chat/events.ts";
import { CarrelError } from "../errors.ts";
import { notesOn } from "../library/notes.ts";
import { supportWords } from "../wording/feedback.ts";
import { summaries } from "../wording/summaries.ts";
import { latestTurn } from "../workflows/ask/turns.ts";
import { conversationOf, papersInFocus } from "../workflows/converse/focus.ts";
import { postSupport } from "../workflows/converse/verify.ts";
import { claimsOf } from "../workflows/note/note.ts";
import type { Command } from "./command.ts";

const NOTE = /^(?:(?:the )?note|笔记)$/i;

export const verify: Command = {
  name: "verify",
  summary: summaries.verify,
  usage: "[note]",
  meantBy: (text) => /^(?:that|this|it)?$/i.test(text) || NOTE.test(text),
  async run(turn, { text }) {
    const { db } = turn.services;
    const { place, personId } = turn.request;
    const here = { conversationId: conversationKey(place), personId, since: (await conversationOf(turn))?.focusedAt };
    const answered = NOTE.test(text) ? null : await latestTurn(db, here);
    if (answered) return postSupport(turn, answered.answer.claims);
    const fileIds = (await papersInFocus(turn)).flatMap(({ files }) => files.map(({ fileId }) => fileId));
    const [latest] = await notesOn(db, await turn.scope(), fileIds);
    if (!latest) throw new CarrelError("nothing_to_verify", supportWords.nothingYet);
    return postSupport(turn, [...new Map(claimsOf(latest.stored.note).map((claim) => [claim.text, claim])).values()]);
  },
};
