import { type Block, bold, type Card, context, link, paragraph, type Span } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import type { HeldFile } from "../../library/holdings.ts";
import { colleaguesReads, readerSpans } from "../../library/readers.ts";
import type { Shelved } from "../../library/shelf.ts";
import type { PaperRecord } from "../../sources/record.ts";
import { readWords } from "../../wording/read.ts";
import { shareWords } from "../../wording/sharing.ts";
import type { Note } from "../note/note.ts";
import { summarySpans } from "../note/render.ts";

const NAMED_AUTHORS = 3;

export function byline(turn: Turn, { authors, year, venue }: Pick<PaperRecord, "authors" | "year" | "venue">): string {
  const names = authors.slice(0, NAMED_AUTHORS).join(", ");
  const people = authors.length > NAMED_AUTHORS ? turn.say(readWords.andOthers(names)) : names;
  return [people, venue, year].filter(Boolean).join(" · ");
}

export function titleSpan({ paper, title, files }: Shelved): Span {
  const url = paper.url ?? files.findLast((file) => file.url)?.url;
  return url ? link(title, url) : bold(title);
}

/** The one card that a channel gets for a paper. */
export async function paperCard(turn: Turn, shelved: Shelved, read: HeldFile[], note?: Note): Promise<Card> {
  const readers = await readerSpans(turn, await colleaguesReads(turn, shelved));
  const credit = byline(turn, shelved.paper);
  const summary = note ? summarySpans(note) : [];
  const blocks: (Block | false)[] = [
    paragraph(titleSpan(shelved)),
    credit !== "" && context(credit),
    shelved.paper.retracted === true && paragraph(bold(turn.say(readWords.retracted))),
    summary.length > 0 && paragraph(...summary),
    readers.length > 0 && context(turn.say(shareWords.alreadyRead), ...readers),
    read[0]?.role === "abstract" && context(turn.say(readWords.abstractOnly)),
    read.length === 0 && context(turn.say(readWords.nothingOpen)),
  ];
  return { blocks: blocks.filter((block) => block !== false), threadTitle: shelved.title };
}
