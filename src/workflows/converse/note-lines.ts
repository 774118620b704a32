/** The asker's own and saved notes, beside an answer. They are never citations. */
import { type Block, context } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { shortened } from "../../citations/render.ts";
import { searchNotes } from "../../library/note-search.ts";
import { filesToRead, type Shelved } from "../../library/shelf.ts";
import { overlap, termsOf } from "../../retrieval/terms.ts";
import { askWords } from "../../wording/ask.ts";
import type { NoteLine } from "../ask/model-answer.ts";
import { keyTermsOf, withoutAsking } from "../ask/question.ts";
import type { Answer } from "../ask/turns.ts";
import { withheld } from "../read/model-access.ts";
import { idsOf } from "./focus.ts";

const MOST_NOTES = 3;
const LINE_CHARACTERS = 400;
const LEAST_SHARE = 0.5;
const SAME_CONTENT = 0.8;

export interface FoundLine extends NoteLine {
  title: string | undefined;
  fileIds: string[];
  mayGoToModel: boolean;
}

/** With no papers, notes on any paper or on none. */
export async function noteLines(turn: Turn, question: string, papers?: Shelved[]): Promise<FoundLine[]> {
  const terms = new Set(keyTermsOf(question));
  if (terms.size === 0) return [];
  const search = { savedOnly: true, limit: MOST_NOTES, ...(papers && { paperIds: idsOf(papers) }) };
  const hits = await searchNotes(turn.services.db, await turn.scope(), withoutAsking(question), search);
  return hits
    .filter(({ excerpt }) => terms.intersection(new Set(termsOf(excerpt))).size / terms.size >= LEAST_SHARE)
    .map(({ kind, excerpt, shelved }) => {
      const files = shelved ? filesToRead(shelved) : [];
      return {
        isOwn: kind !== "saved",
        text: shortened(excerpt, LINE_CHARACTERS),
        title: shelved?.title,
        fileIds: files.map(({ fileId }) => fileId),
        mayGoToModel: withheld(turn, files).length === 0,
      };
    });
}

/** A saved note that only repeats the answer is left out. */
export function linesBeside(lines: FoundLine[], { claims }: Answer): FoundLine[] {
  const said = claims
    .flatMap(({ text, citations }) => [text, ...citations.map(({ quote }) => quote)])
    .map((text) => new Set(termsOf(text)));
  const isSaid = (text: string): boolean => said.some((terms) => overlap(terms, new Set(termsOf(text))) > SAME_CONTENT);
  return lines.filter(({ isOwn, text }) => isOwn || !isSaid(text));
}

export function noteBlocks(turn: Turn, lines: FoundLine[], withTitles: boolean): Block[] {
  return lines.flatMap(({ isOwn, text, title }): Block[] => [
    context(turn.say(isOwn ? askWords.ownNote : askWords.savedNote)),
    { kind: "quote", spans: [withTitles && title ? `${text} (${title})` : text] },
  ]);
}
