import { isDeepStrictEqual } from "node:util";
import type { Db } from "mongodb";
import { combine, Duplicates } from "../../library/bibliography/duplicates.ts";
import { type Details, detailsOf } from "../../library/bibliography/entry.ts";
import type { Correction, HeldFile } from "../../library/holdings.ts";
import { type Marks, marksOf } from "../../library/marks.ts";
import type { Scope } from "../../library/scope.ts";
import { listPapers, type Shelved } from "../../library/shelf.ts";

/** A paper that the import's library or shelf holds. */
export interface Known extends Marks {
  paperId: string;
  keys: string[];
  /** As its owner sees them. */
  details: Details;
  /** Where they came from: a scholarly service, someone's bibliography, or the parser's reading of a first page. */
  from: "catalogue" | "record" | "parser";
  correction: Correction;
  files: HeldFile[];
  addedAt: Date;
}

function knownOf(shelved: Shelved): Known {
  const { paper, files, holdings } = shelved;
  const from = paper.catalogued ? "catalogue" : paper.importedBy === undefined ? "parser" : "record";
  const { correction = {}, addedAt = new Date() } = holdings[0] ?? {};
  return {
    paperId: paper._id,
    keys: paper.keys,
    details: detailsOf(paper),
    from,
    correction,
    files,
    addedAt,
    ...marksOf(shelved),
  };
}

/** Only the place's own papers: one on a shared shelf is no duplicate, and must not be changed from here. */
export async function loadKnown(db: Db, scope: Scope, paperIds?: string[]): Promise<Known[]> {
  const held = await listPapers(db, { ...scope, owners: [scope.home] }, paperIds ? { paperId: { $in: paperIds } } : {});
  return held.map(knownOf).sort((a, b) => (a.paperId < b.paperId ? -1 : 1));
}

export function indexOf(known: Known[]): Duplicates<Known> {
  const duplicates = new Duplicates<Known>();
  for (const one of known) duplicates.add(one);
  return duplicates;
}

export const hasFullText = ({ files }: Pick<Known, "files">): boolean => files.some(({ role }) => role === "paper");

/** Makes a paper show these details. They go in its holding, since the paper's own record may be shared. */
export function show(known: Known, details: Details): void {
  const changed = Object.entries(details).filter(
    ([field, value]) => !isDeepStrictEqual(value, known.details[field as keyof Details]),
  );
  known.correction = { ...known.correction, ...Object.fromEntries(changed) };
  known.details = details;
}

/** Adds what another account of the paper says. It outweighs the parser, and never the owner's own corrections. */
export function learn(known: Known, other: Details): void {
  const isGuessed = known.from === "parser";
  show(known, isGuessed ? { ...combine(other, known.details), ...known.correction } : combine(known.details, other));
}
