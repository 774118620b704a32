import { context, paragraph } from "../chat/cards.ts";
import { isQuestion } from "../chat/language.ts";
import { CarrelError } from "../errors.ts";
import { notesOn } from "../library/notes.ts";
import { reviewWords } from "../wording/review.ts";
import { summaries } from "../wording/summaries.ts";
import { titleSpan } from "../workflows/read/paper-card.ts";
import { showNote } from "../workflows/review/post-note.ts";
import type { Command } from "./command.ts";
import { namedPaper } from "./named-paper.ts";

export const note: Command = {
  name: "note",
  summary: summaries.note,
  usage: "[PAPER]",
  takesPaper: true,
  meantBy: (text) => !/^(?:that|down)\b/i.test(text) && !isQuestion(text),
  async run(turn, { text }) {
    const shelved = await namedPaper(turn, text);
    const fileIds = shelved.files.map(({ fileId }) => fileId);
    const found = await notesOn(turn.services.db, await turn.scope(), fileIds);
    const chosen =
      found.find(({ review }) => review?.verdict === "saved") ?? found.find(({ review }) => !review) ?? found[0];
    if (!chosen) throw new CarrelError("no_note", reviewWords.noNote(turn.commandLine("read")));

    // A person's edits and reasons are their own, so a channel is shown the note alone.
    const review = turn.request.place.direct ? chosen.review : chosen.review && { verdict: chosen.review.verdict };
    const title = paragraph(titleSpan(shelved));
    if (review && "edited" in review && review.edited && review.verdict === "saved") {
      const blocks = [
        title,
        ...review.edited.split(/\n+/).map((line) => paragraph(line)),
        context(turn.say(reviewWords.yourVersion)),
      ];
      const result = {
        paper: { id: shelved.paper._id, title: shelved.title },
        note: review.edited,
        kind: "own",
        citations: [],
      };
      return turn.reply({ blocks, result }, { fileIds });
    }
    const standing =
      review?.verdict === "rejected"
        ? reviewWords.youRejected("reason" in review ? review.reason : undefined)
        : reviewWords.standing[review ? "saved" : "unreviewed"];
    const opening = await turn.reply(
      { blocks: [title, context(turn.say(standing))], threadTitle: shelved.title },
      { fileIds },
    );
    const { place } = turn.request;
    return showNote(
      turn.with({ place: { ...place, thread: place.thread ?? opening } }),
      chosen.stored,
      shelved,
      "again",
    );
  },
};
