import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { detailsOf, type Entry, withoutGaps } from "../../library/bibliography/entry.ts";
import { foldTag, marksOf } from "../../library/marks.ts";
import { type FoundNote, notesInScope } from "../../library/note-search.ts";
import type { Scope } from "../../library/scope.ts";
import { listPapers, type Shelved } from "../../library/shelf.ts";
import { compareWords } from "../../wording/compare.ts";
import { exportWords } from "../../wording/export.ts";
import { type ExportedRun, exportedRun } from "../screen/export.ts";
import { fileName } from "./file-names.ts";

export interface Choice {
  tag?: string | undefined;
  /** A run's name, or empty for the latest. */
  run?: string | undefined;
  /** A run's excluded papers too. */
  all: boolean;
}

export interface Selection {
  /** For files and folders. */
  name: string;
  scope: Scope;
  papers: Shelved[];
  run?: ExportedRun;
  /** The oldest first. */
  notesOn(shelved: Shelved): FoundNote[];
  /** Those on no paper, which go only with a whole library. */
  looseNotes: FoundNote[];
}

async function papersChosen(
  turn: Turn,
  { tag, run: name, all }: Choice,
): Promise<Pick<Selection, "name" | "papers" | "run">> {
  const { db } = turn.services;
  const scope = await turn.scope();
  if (name !== undefined) {
    const run = await exportedRun(db, scope, name);
    if (!run) throw new CarrelError("not_found", exportWords.noSuchRun(turn.commandLine("screen")));
    return { name: `screen-${run.name}`, papers: all ? run.papers : run.included, run };
  }
  const held = await listPapers(db, { ...scope, owners: [scope.home] }, tag ? { tags: foldTag(tag) } : {});
  if (held.length === 0 && tag)
    throw new CarrelError("not_found", compareWords.noSuchTag(tag, turn.commandLine("library")));
  if (held.length === 0) throw new CarrelError("no_papers", exportWords.empty(turn.commandLine("import")));
  const { compare } = new Intl.Collator("en", { numeric: true });
  const papers = held.sort((a, b) => compare(a.title, b.title) || compare(a.paper._id, b.paper._id));
  return { name: tag ? fileName(foldTag(tag)) : "library", papers };
}

/** The place's own library or shelf, and not those that are shared with it. */
export async function select(turn: Turn, choice: Choice): Promise<Selection> {
  const scope = await turn.scope();
  const chosen = await papersChosen(turn, choice);
  const notes = (await notesInScope(turn.services.db, { ...scope, owners: [scope.home] })).reverse();
  const byPaper = Map.groupBy(notes, ({ paperId }) => paperId);
  const notesOn = ({ paper }: Shelved): FoundNote[] =>
    paper.keys.flatMap((key) => byPaper.get(key) ?? []).sort((a, b) => a.writtenAt.getTime() - b.writtenAt.getTime());
  return { ...chosen, scope, notesOn, looseNotes: chosen.run || choice.tag ? [] : (byPaper.get(undefined) ?? []) };
}

/** With the notes that the asker wrote or saved. An import makes a record's notes one's own, so no others go. */
export function entryOf({ scope, notesOn }: Selection, shelved: Shelved): Entry {
  const { tags, starred, status } = marksOf(shelved);
  const notes = notesOn(shelved)
    .filter(({ kind, personId }) => kind !== "unreviewed" && personId === scope.personId)
    .map(({ text, writtenAt, model }) => withoutGaps({ text, writtenAt: writtenAt.toISOString(), model }));
  const details = detailsOf({ ...shelved.paper, title: shelved.title, abstract: shelved.paper.abstract || undefined });
  return withoutGaps({ ...details, tags, starred: starred || undefined, status, notes });
}
