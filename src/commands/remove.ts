import { notice } from "../chat/cards.ts";
import { isQuestion } from "../chat/language.ts";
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
    const { paper, title, files, exact } = await namedPaper(turn, text);
    const paperId = paper._id;
    const byName = files.filter(({ name }) => name?.toLowerCase() === text.toLowerCase()).map(({ fileId }) => fileId);
    if (exact) return removePaper(turn, paperId, byName.length > 0 ? byName : undefined);
    // Words from a title are a guess, and erasing cannot be undone.
    const fileIds = files.map(({ fileId }) => fileId);
    const offer = {
      label: readWords.removeButton,
      action: removeAction,
      data: { paperId },
      onlyFor: turn.request.personId,
    };
    const buttons = [await turn.button({ ...offer, style: "danger", fileIds })];
    const message = turn.say(libraryWords.confirmRemoval(title));
    const error = { code: "confirmation_needed", message: `${message} ${turn.commandLine("remove")} ${paperId}` };
    return turn.reply({ ...notice(message), buttons, error }, { fileIds });
  },
};
