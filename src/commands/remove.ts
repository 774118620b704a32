import { notice } from "../chat/cards.ts";
import { isQuestion } from "../chat/language.ts";
import { ownNotes } from "../library/own-notes.ts";
import { libraryWords } from "../wording/library.ts";
import { readWords } from "../wording/read.ts";
import { summaries } from "../wording/summaries.ts";
import { removeAction, removePaper } from "../workflows/review/remove.ts";
import type { Command } from "./command.ts";
import { namedPaper } from "./named-paper.ts";

export const remove: Command = {
  name: "remove",
  summary: summaries.remove,
  usage: "[PAPER]",
  takesPaper: true,
  meantBy: (text) => !isQuestion(text),
  async run(turn, { text }) {
    const [, named = "", isConfirmed] = /^(.*?)(\s+confirm)?$/is.exec(text) ?? [];
    const { paper, title, files, exact } = await namedPaper(turn, named);
    const paperId = paper._id;
    const { home } = await turn.scope();
    const written = await ownNotes(turn.services.db).countDocuments({ owners: home, paperId: { $in: paper.keys } });
    const byName = files.filter(({ name }) => name?.toLowerCase() === named.toLowerCase()).map(({ fileId }) => fileId);
    const chosen = byName.length > 0 ? byName : undefined;
    const losesNotes = written > 0 && (!chosen || chosen.length === files.length);
    if (exact && (isConfirmed || !losesNotes)) return removePaper(turn, paperId, chosen);
    // Words from a title are a guess, and erasing cannot be undone.
    const fileIds = files.map(({ fileId }) => fileId);
    const offer = {
      label: readWords.removeButton,
      action: removeAction,
      data: { paperId },
      onlyFor: turn.request.personId,
    };
    const buttons = [await turn.button({ ...offer, style: "danger", fileIds })];
    const message = turn.say(libraryWords.confirmRemoval(title, written));
    const error = {
      code: "confirmation_needed",
      message: `${message} ${turn.commandLine("remove")} ${paperId}${written > 0 ? " confirm" : ""}`,
    };
    return turn.reply({ ...notice(message), buttons, error }, { fileIds });
  },
};
