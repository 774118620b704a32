import pLimit from "p-limit";
import type { Passage } from "../../src/citations/citation.ts";
import { loadDocument } from "../../src/library/files.ts";
import type { Scope } from "../../src/library/scope.ts";
import { filesToRead, keysIn, listPapers, type Shelved } from "../../src/library/shelf.ts";
import { passagesOf } from "../../src/retrieval/passages.ts";
import { searchPassages } from "../../src/retrieval/search.ts";
import type { Api } from "./api.ts";

/** Each search opens the papers' text, so it reaches only this many of the latest. */
const MOST_OPENED = 200;
const OPENED_AT_ONCE = 4;

export interface Found {
  papers: Shelved[];
  passages: Passage[];
  /** How many papers the scope has, and how many of them had their text searched. */
  searched: { papers: number; texts: number };
}

const folded = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function named(all: Shelved[], query: string): Shelved[] {
  const keys = [query, ...keysIn(query)];
  const wanted = folded(query).match(/[\p{L}\p{N}]+/gu) ?? [];
  return all.filter(({ paper, title }) => {
    if (paper.keys.some((key) => keys.includes(key))) return true;
    const names = folded([title, ...paper.authors].join(" "));
    return wanted.length > 0 && wanted.every((word) => names.includes(word));
  });
}

async function passagesIn(api: Api, shelved: Shelved): Promise<Passage[]> {
  const opened = filesToRead(shelved).map(async ({ fileId, role, url }) => {
    const document = await loadDocument(api, fileId, api.stopping);
    return passagesOf({ paperId: shelved.paper._id, fileId, title: shelved.title, role, url, document });
  });
  return (await Promise.all(opened)).flat();
}

/** Papers by identifier or by words of their title and authors, and passages by their text, best first. */
export async function searchLibrary(api: Api, scope: Scope, query: string, limit: number): Promise<Found> {
  const all = await listPapers(api.db, scope);
  const texts = await pLimit(OPENED_AT_ONCE).map(all.slice(0, MOST_OPENED), (shelved) => passagesIn(api, shelved));
  return {
    papers: named(all, query).slice(0, limit),
    passages: (await searchPassages(texts.flat(), { text: query })).slice(0, limit),
    searched: { papers: all.length, texts: texts.length },
  };
}
