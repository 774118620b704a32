import { code, context, heading, list, notice, type Span } from "../chat/cards.ts";
import type { Turn } from "../chat/turn.ts";
import { countPapers, listPapers, type Shelved } from "../library/shelf.ts";
import { libraryWords } from "../wording/library.ts";
import { summaries } from "../wording/summaries.ts";
import { titleSpan } from "../workflows/read/paper-card.ts";
import type { Command } from "./command.ts";

const MOST_SHOWN = 20;

function entry(turn: Turn, shelved: Shelved): Span[] {
  const hasText = shelved.files.some(({ role }) => role === "paper");
  return [titleSpan(shelved), hasText ? " " : ` (${turn.say(libraryWords.abstractOnly)}) `, code(shelved.paper._id)];
}

export const library: Command = {
  name: "library",
  summary: summaries.library,
  async run(turn) {
    const { db } = turn.services;
    const scope = await turn.scope();
    const [latest, total] = await Promise.all([listPapers(db, scope, {}, MOST_SHOWN), countPapers(db, scope)]);
    const result = {
      total,
      papers: latest.map(({ paper, title }) => ({ id: paper._id, title, authors: paper.authors })),
    };
    if (total === 0) return turn.reply({ ...notice(turn.say(libraryWords.empty(turn.commandLine("read")))), result });
    const blocks = [
      heading(turn.say(libraryWords.heading(total, turn.request.place.direct))),
      list(latest.map((shelved) => entry(turn, shelved))),
      ...(total > latest.length ? [context(turn.say(libraryWords.latestOnly(latest.length)))] : []),
    ];
    const fileIds = latest.flatMap(({ files }) => files.filter((file) => file.private).map(({ fileId }) => fileId));
    return turn.reply({ blocks, result }, { fileIds });
  },
};
