import type { Db } from "mongodb";
import type { Claim } from "../citations/citation.ts";
import { indexTerms } from "../retrieval/bm25.ts";
import { termsOf } from "../retrieval/terms.ts";
import { claimsOf } from "../workflows/note/note.ts";
import { notes, reviews } from "./notes.ts";
import { ownNotes } from "./own-notes.ts";
import { papers } from "./papers.ts";
import type { Scope } from "./scope.ts";
import { papersByKey, type Shelved } from "./shelf.ts";

export { saveOwnNote } from "./own-notes.ts";

export interface FoundNote {
  id: string;
  /** "own" and "edited" are a person's words. "saved" and "unreviewed" are Carrel's. */
  kind: "own" | "edited" | "saved" | "unreviewed";
  /** Who wrote, saved or asked for it. */
  personId: string;
  paperId?: string;
  /** Its paper. If that has guarded files, the note needs the same leave as they do to go to a model. */
  shelved?: Shelved;
  text: string;
  /** The checked claims of a note that Carrel wrote on reading. */
  claims: Claim[];
  /** The files that Carrel wrote it from. */
  fileIds: string[];
  /** What wrote it, unless a person did. */
  model?: string | undefined;
  writtenAt: Date;
}

export interface NoteHit extends FoundNote {
  /** The line that matches best. */
  excerpt: string;
}

/** Of the query's terms. */
const LEAST_SHARE_MATCHED = 0.5;

async function readingNotes(db: Db, scope: Scope, filter: object): Promise<FoundNote[]> {
  const stored = await notes(db)
    .find({ ...filter, owners: { $in: scope.owners } })
    .toArray();
  const verdicts = await reviews(db)
    .find({ personId: scope.personId, noteId: { $in: stored.map(({ _id }) => _id) } })
    .toArray();
  const verdictOn = new Map(verdicts.map((review) => [review.noteId, review]));
  return stored.flatMap(({ _id: id, askedBy, paperId, fileIds, note, writtenAt }): FoundNote[] => {
    const review = verdictOn.get(id);
    if (review?.verdict === "rejected") return [];
    const common = { id, personId: review?.personId ?? askedBy, paperId, fileIds, writtenAt };
    if (review?.edited && (scope.home === scope.library || review.editedIn === scope.home))
      return [{ ...common, kind: "edited", text: review.edited, claims: [] }];
    const claims = claimsOf(note);
    const text = [...new Set(claims.map((claim) => claim.text))].join("\n");
    return [
      {
        ...common,
        kind: review && !review.edited ? "saved" : "unreviewed",
        text,
        claims,
        model: note.model ?? "Carrel",
      },
    ];
  });
}

async function writtenNotes(db: Db, scope: Scope, filter: object): Promise<FoundNote[]> {
  const rows = await ownNotes(db)
    .find({ ...filter, owners: { $in: scope.owners } })
    .toArray();
  return rows.map(({ _id: id, personId, paperId, text, model, writtenAt }) => {
    return { id, kind: model ? "saved" : "own", personId, paperId, text, model, claims: [], fileIds: [], writtenAt };
  });
}

/** As `listNotes`, without looking up their papers: a `paperId` may be any of a paper's keys. */
export async function notesInScope(db: Db, scope: Scope, paperIds?: string[]): Promise<FoundNote[]> {
  const filter = paperIds ? { paperId: { $in: await papers(db).distinct("keys", { keys: { $in: paperIds } }) } } : {};
  const found = await Promise.all([writtenNotes(db, scope, filter), readingNotes(db, scope, filter)]);
  return found.flat().sort((a, b) => b.writtenAt.getTime() - a.writtenAt.getTime());
}

async function withPapers<Found extends FoundNote>(db: Db, scope: Scope, found: Found[]): Promise<Found[]> {
  const seen = await papersByKey(db, scope, [...new Set(found.flatMap(({ paperId }) => paperId ?? []))]);
  const byKey = new Map(seen.flatMap((shelved) => shelved.paper.keys.map((key) => [key, shelved])));
  return found.flatMap((note) => {
    if (!note.paperId) return [note];
    const shelved = byKey.get(note.paperId);
    return shelved ? [{ ...note, paperId: shelved.paper._id, shelved }] : [];
  });
}

const feedsAnswers = (scope: Scope, { kind, personId }: FoundNote): boolean =>
  kind !== "unreviewed" && personId === scope.personId;

/** Every note that this scope may see, on these papers or on any, the latest first. */
export async function listNotes(db: Db, scope: Scope, paperIds?: string[]): Promise<FoundNote[]> {
  return withPapers(db, scope, await notesInScope(db, scope, paperIds));
}

export interface NoteSearch {
  paperIds?: string[];
  limit?: number;
  /** Only notes that may feed an answer. */
  savedOnly?: boolean;
}

/** Notes by their words, the best first. Notes that the asker rejected are left out. */
export async function searchNotes(db: Db, scope: Scope, query: string, search: NoteSearch = {}): Promise<NoteHit[]> {
  const { paperIds, limit = 5, savedOnly = false } = search;
  const all = (await notesInScope(db, scope, paperIds)).filter((note) => !savedOnly || feedsAnswers(scope, note));
  const wanted = [...new Set(termsOf(query))];
  const terms = all.map(({ text }) => termsOf(text));
  const index = indexTerms(terms);
  const scores = index.scores(new Map(wanted.map((term) => [term, 1])));
  const matched = (present: string[] = []): number => wanted.filter((term) => present.includes(term)).length;
  const lineShare = (line: string): number => matched(termsOf(line)) / wanted.length;
  const hits = all
    .map((note, at) => ({ note, score: scores[at] ?? 0, share: matched(terms[at]) / wanted.length }))
    .filter(({ share }) => share >= LEAST_SHARE_MATCHED)
    .sort((a, b) => b.score - a.score)
    .values()
    .map(({ note }) => {
      const [excerpt = ""] = note.text.split("\n").toSorted((a, b) => lineShare(b) - lineShare(a));
      return { ...note, excerpt };
    })
    // Every paper has an unreviewed note, and most of them have some word of any query.
    .filter(({ kind, excerpt }) => kind !== "unreviewed" || lineShare(excerpt) > LEAST_SHARE_MATCHED)
    .take(limit)
    .toArray();
  return withPapers(db, scope, hits);
}
