import { type Block, code, heading, italic, list, notice, type Span } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Citation, Passage } from "../../citations/citation.ts";
import { citeSpan } from "../../citations/cite.ts";
import { placeSpans, quoted, shortened } from "../../citations/render.ts";
import { CarrelError } from "../../errors.ts";
import { searchNotes } from "../../library/note-search.ts";
import { queryLibrary } from "../../library/query.ts";
import { paperResult, uploadsAmong } from "../../library/query-card.ts";
import { keysIn, papersByKey, type Shelved } from "../../library/shelf.ts";
import { type Hit, searchPapers } from "../../retrieval/index/library-search.ts";
import { doWithout, embeddingText, UNRELATED } from "../../retrieval/search.ts";
import { sentencesOf } from "../../retrieval/sentences.ts";
import { termsOf } from "../../retrieval/terms.ts";
import { searchWords } from "../../wording/library.ts";
import { titleSpan } from "../../workflows/read/paper-card.ts";
import { citationJson } from "../../workflows/review/post-note.ts";
import { noteEntry, noteResult, uploadsBehind } from "./noting.ts";

const MOST_PAPERS = 5;
const MOST_NOTES = 3;
const EXCERPT_CHARACTERS = 200;

interface Match {
  shelved: Shelved;
  citation?: Citation;
}

function bestSentence(passage: Passage, query: string): Citation | undefined {
  const wanted = new Set(termsOf(query));
  const [best] = sentencesOf(passage.text)
    .map((span) => ({
      ...span,
      shared: wanted.intersection(new Set(termsOf(passage.text.slice(span.start, span.end)))),
    }))
    .sort((a, b) => b.shared.size - a.shared.size);
  return best && citeSpan(passage, best.start, best.end);
}

/** Some paper is always the nearest. One that lacks a word of the search has to convince the reranker. */
async function onlyRelevant({ services, signal }: Turn, text: string, hits: Hit[]): Promise<Hit[]> {
  const texts = hits.map(({ passage }) => embeddingText(passage));
  const reranker = hits.length > 0 ? await services.encoders.reranker() : undefined;
  const scores = await reranker?.score(text, texts, { signal }).catch(doWithout);
  const wanted = new Set(termsOf(text));
  return hits.filter(
    (_, at) => (scores?.[at] ?? UNRELATED) >= UNRELATED || wanted.isSubsetOf(new Set(termsOf(texts[at] ?? ""))),
  );
}

/** Papers that an identifier or an author names come first, then the best by their text, then by their record. */
async function findPapers(turn: Turn, text: string): Promise<Match[]> {
  const { services } = turn;
  const scope = await turn.scope();
  const [identified, byAuthor, hits, byRecord] = await Promise.all([
    papersByKey(services.db, scope, [text, ...keysIn(text)]),
    queryLibrary(services, scope, { author: text }),
    searchPapers(services, scope, text, MOST_PAPERS).then((best) => onlyRelevant(turn, text, best)),
    queryLibrary(services, scope, { topic: text }),
  ]);
  const passages = new Map(hits.map(({ shelved, passage }) => [shelved.paper._id, passage]));
  const ordered = [...identified, ...byAuthor.papers, ...hits.map(({ shelved }) => shelved), ...byRecord.papers];
  return [...new Map(ordered.map((shelved) => [shelved.paper._id, shelved])).values()]
    .slice(0, MOST_PAPERS)
    .map((shelved) => {
      const passage = passages.get(shelved.paper._id);
      return { shelved, citation: passage && bestSentence(passage, text) };
    });
}

function matchEntry({ request: { language } }: Turn, { shelved, citation }: Match): Span[] {
  const evidence = citation ? [": ", italic(quoted(citation, language)), " ", ...placeSpans(citation, language)] : [];
  return [titleSpan(shelved), " ", code(shelved.paper._id), ...evidence];
}

export async function search(turn: Turn, text: string): Promise<unknown> {
  if (text === "") throw new CarrelError("usage", searchWords.howTo(turn.commandLine("library")));
  const [matches, notes] = await Promise.all([
    findPapers(turn, text),
    searchNotes(turn.services.db, await turn.scope(), text, { limit: MOST_NOTES }),
  ]);
  const result = {
    papers: matches.map(({ shelved, citation }) => ({
      ...paperResult(shelved),
      citation: citation && citationJson(citation),
    })),
    notes: notes.map(noteResult),
  };
  const noted = await Promise.all(
    notes.map((note) => noteEntry(turn, note, shortened(note.excerpt, EXCERPT_CHARACTERS))),
  );
  const blocks: Block[] = [
    ...(matches.length > 0
      ? [heading(turn.say(searchWords.papers)), list(matches.map((one) => matchEntry(turn, one)))]
      : []),
    ...(notes.length > 0 ? [heading(turn.say(searchWords.notes)), list(noted)] : []),
  ];
  if (blocks.length === 0) return turn.reply({ ...notice(turn.say(searchWords.nothing)), result });
  const fileIds = [...uploadsAmong(matches.map(({ shelved }) => shelved)), ...uploadsBehind(notes)];
  return turn.reply({ blocks, result }, { fileIds });
}
