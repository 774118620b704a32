import type { Passage, Source } from "../../citations/citation.ts";
import { loadDocument } from "../../library/files.ts";
import type { Scope } from "../../library/scope.ts";
import { filesToRead, listPapers, openSources, type Shelved } from "../../library/shelf.ts";
import type { Services } from "../../services.ts";
import { indexTerms } from "../bm25.ts";
import { passagesOf } from "../passages.ts";
import { termsOf } from "../terms.ts";

export interface LibrarySearch {
  text: string;
  /** What was said before, when the text leans on it. */
  background?: string;
  /** Only these papers, of those in scope. */
  paperIds?: string[];
  limit?: number;
  /** On unless false. */
  rerank?: boolean;
  signal?: AbortSignal;
}

export interface Hit {
  shelved: Shelved;
  passage: Passage;
  /** Orders the hits of one search, and means nothing beyond it. */
  score: number;
}

/** The passages in scope that match, best first. */
export async function searchLibrary(services: Services, scope: Scope, search: LibrarySearch): Promise<Hit[]> {
  const { text, background = "", paperIds, limit = 10, signal } = search;
  const all: Omit<Hit, "score">[] = [];
  for (const shelved of await listPapers(services.db, scope, paperIds ? { paperId: { $in: paperIds } } : {})) {
    const sources = await openSources(services, shelved, filesToRead(shelved), signal);
    all.push(...sources.flatMap(passagesOf).map((passage) => ({ shelved, passage })));
  }
  const query = new Map([
    ...termsOf(background).map((term) => [term, 0.35] as const),
    ...termsOf(text).map((term) => [term, 1] as const),
  ]);
  const scores = indexTerms(all.map(({ passage }) => termsOf(passage.text))).scores(query);
  return all
    .map((hit, index) => ({ ...hit, score: scores[index] ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
}

/** The papers in scope that match, best first, each with its best passage. */
export async function searchPapers(services: Services, scope: Scope, text: string, limit: number): Promise<Hit[]> {
  const hits = await searchLibrary(services, scope, { text, limit: Number.POSITIVE_INFINITY });
  return [...Map.groupBy(hits, ({ shelved }) => shelved.paper._id).values()]
    .flatMap((own) => own.slice(0, 1))
    .slice(0, limit);
}

/** Makes a held file searchable by its words now, and by meaning later. It may be called again. */
export async function indexFile(services: Services, fileId: string, options: { signal?: AbortSignal } = {}) {
  await loadDocument(services, fileId, options.signal);
}

/** The vectors that the current embedder has already made for `passagesOf(source)`. Some or all may be missing. */
export async function storedVectors(_services: Services, _source: Source): Promise<Map<Passage, Float32Array>> {
  return new Map();
}
