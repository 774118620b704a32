import type { Db } from "mongodb";
import type { Passage } from "../../src/citations/citation.ts";
import { holdings } from "../../src/library/holdings.ts";
import { papers } from "../../src/library/papers.ts";
import type { Scope } from "../../src/library/scope.ts";
import { keysIn, listPapers, type Shelved } from "../../src/library/shelf.ts";
import type { Api } from "./api.ts";

export interface Found {
  papers: Shelved[];
  passages: Passage[];
  /** How many papers the scope has, and how many of them had their text searched. */
  searched: { papers: number; texts: number };
}

const folded = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Reads only the names of the scope's papers, and whole records only of those that match. */
async function named(db: Db, scope: Scope, query: string, limit: number) {
  const held = await holdings(db)
    .find({ owner: { $in: scope.owners } }, { projection: { paperId: 1, correction: 1, "files.name": 1 } })
    .toArray();
  const records = await papers(db)
    .find({ _id: { $in: held.map(({ paperId }) => paperId) } }, { projection: { title: 1, authors: 1, keys: 1 } })
    .toArray();
  const recordOf = new Map(records.map((record) => [record._id, record]));
  const keys = [query, ...keysIn(query)];
  const wanted = folded(query).match(/[\p{L}\p{N}]+/gu) ?? [];
  const matching = held.filter(({ paperId, correction, files }) => {
    const paper = { ...recordOf.get(paperId), ...correction };
    if (paper.keys?.some((key) => keys.includes(key))) return true;
    const names = folded([paper.title || files[0]?.name, ...(paper.authors ?? [])].join(" "));
    return wanted.length > 0 && wanted.every((word) => names.includes(word));
  });
  const found = await listPapers(db, scope, { paperId: { $in: matching.map(({ paperId }) => paperId) } }, limit);
  return { found, total: records.length };
}

/** Papers by identifier or by words of their title and authors, and passages by their text, best first. */
export async function searchLibrary(api: Api, scope: Scope, query: string, limit: number): Promise<Found> {
  const [{ found, total }, { hits, papersSearched }] = await Promise.all([
    named(api.db, scope, query, limit),
    api.inbox.search(scope, { text: query, limit, signal: api.stopping }),
  ]);
  return {
    papers: found,
    passages: hits.map(({ passage }) => passage),
    searched: { papers: total, texts: papersSearched },
  };
}
